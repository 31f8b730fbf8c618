// Clang's code for a kernel is brought into the form of the code that Plumb emits for CUDA:
// variables become values, `?:` a select, and built-in functions the intrinsics that mean the same.
// No optimiser runs, since one could hide undefined behaviour.

#include "bridges/llvm/opencl.h"

#include "bridges/llvm/launches.h"
#include "ir/abi.h"
#include "ir/error.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace plumb::internal {
namespace {

namespace Intrinsic = llvm::Intrinsic;
namespace pm = llvm::PatternMatch;
using llvm::BasicBlock;
using llvm::dyn_cast;
using llvm::Instruction;
using llvm::StringRef;
using llvm::Value;

/// CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE.
constexpr int bothFences = 3;

void replace(Instruction& old, Value* value) {
  old.replaceAllUsesWith(value);
  old.eraseFromParent();
}

void hint(Value* value, StringRef name) {
  auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || instruction->hasMetadata(abi::nameHint)) return;
  llvm::LLVMContext& context = value->getContext();
  instruction->setMetadata(abi::nameHint,
                           llvm::MDNode::get(context, llvm::MDString::get(context, name)));
}

/// The printer's `v12_x` is `x`; its temporaries have no name.
StringRef printedName(const Value& variable) { return variable.getName().split('_').second; }

void promoteVariables(llvm::Function& function) {
  std::vector<llvm::AllocaInst*> named;
  std::vector<llvm::AllocaInst*> temporaries;
  for (Instruction& instruction : function.getEntryBlock())
    if (auto* slot = dyn_cast<llvm::AllocaInst>(&instruction);
        slot != nullptr && llvm::isAllocaPromotable(slot))
      (printedName(*slot).empty() || slot->getAllocatedType()->isPointerTy() ? temporaries : named)
          .push_back(slot);
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(temporaries, dominators);
  auto isStore = [](const llvm::User* user) { return llvm::isa<llvm::StoreInst>(user); };
  for (llvm::AllocaInst* slot : named) {
    if (llvm::count_if(slot->users(), isStore) != 1) continue;
    Value* value = llvm::find_if(slot->users(), isStore)->getOperand(0);
    // A bool is kept in a byte, and a name would hide that it is one.
    if (!slot->getAllocatedType()->isIntegerTy(8)) hint(value, printedName(*slot));
  }
  llvm::PromoteMemToReg(named, dominators);
}

/// Clang's kernel only hands its arguments on, to a function that has the body.
llvm::Function& bodyOf(llvm::Function& kernel) {
  promoteVariables(kernel);
  auto* call = dyn_cast<llvm::CallInst>(&kernel.getEntryBlock().front());
  llvm::Function* body = call != nullptr ? call->getCalledFunction() : nullptr;
  if (body == nullptr || body->isDeclaration() || !body->hasOneUse() ||
      !llvm::isa<llvm::ReturnInst>(call->getNextNode()) ||
      !llvm::equal(call->args(), llvm::make_pointer_range(kernel.args())))
    cannotLift(kernel.getEntryBlock().front(), "does not call the kernel's body");
  body->takeName(&kernel);
  body->setCallingConv(kernel.getCallingConv());
  kernel.eraseFromParent();
  return *body;
}

Value* placeInLaunch(llvm::IRBuilder<>& builder, llvm::CallInst& call, bool isOfBlock) {
  const auto* axis = dyn_cast<llvm::ConstantInt>(call.getArgOperand(0));
  if (axis == nullptr || axis->uge(3)) cannotLift(call);
  Value* index =
      builder.CreateIntrinsic(launchRegisters.at(axis->getZExtValue() + (isOfBlock ? 0 : 3)), {});
  hint(index, concat(isOfBlock ? "block." : "thread.", "xyz"[axis->getZExtValue()]));
  return builder.CreateSExt(index, call.getType());
}

/// `type` is the mangled type of the first argument.
Value* builtIn(llvm::CallInst& call, StringRef name, char type) {
  llvm::IRBuilder<> builder(&call);
  std::vector<Value*> arguments(call.arg_begin(), call.arg_end());
  Value* a = arguments.at(0);
  bool isFloat = StringRef("fd").contains(type);
  bool isSigned = StringRef("csil").contains(type);
  if (!isFloat && !isSigned && !StringRef("htjm").contains(type)) cannotLift(call);
  if (name == "get_group_id" || name == "get_local_id")
    return placeInLaunch(builder, call, name == "get_group_id");
  if (name == "barrier" && pm::match(a, pm::m_SpecificInt(bothFences)))
    return builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, {},
                                   {builder.getInt32(0)});
  if (name == "convert_float" || name == "convert_double")
    return isFloat    ? builder.CreateFPCast(a, call.getType())
           : isSigned ? builder.CreateSIToFP(a, call.getType())
                      : builder.CreateUIToFP(a, call.getType());
  if (isFloat && name.starts_with("convert_") && name.ends_with("_sat"))
    return builder.CreateIntrinsic(
        call.getType(),
        name.starts_with("convert_u") ? Intrinsic::fptoui_sat : Intrinsic::fptosi_sat, {a});
  if (name == "abs")
    return isSigned ? builder.CreateBinaryIntrinsic(Intrinsic::abs, a, builder.getFalse()) : a;
  Intrinsic::ID same = isFloat ? Intrinsic::lookupIntrinsicID("llvm." + name.str())
                               : llvm::StringSwitch<Intrinsic::ID>(name)
                                     .Case("min", isSigned ? Intrinsic::smin : Intrinsic::umin)
                                     .Case("max", isSigned ? Intrinsic::smax : Intrinsic::umax)
                                     .Default(Intrinsic::not_intrinsic);
  if (same == Intrinsic::not_intrinsic || !Intrinsic::isOverloaded(same)) cannotLift(call);
  return builder.Insert(llvm::CallInst::Create(
      Intrinsic::getOrInsertDeclaration(call.getModule(), same, {call.getType()}), arguments));
}

void replaceBuiltIn(llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  StringRef rest = callee != nullptr && callee->isDeclaration() ? callee->getName() : "";
  size_t length = 0;
  if (!rest.consume_front("_Z") || rest.consumeInteger(10, length) || length >= rest.size() ||
      call.arg_empty())
    cannotLift(call);
  Value* same = builtIn(call, rest.take_front(length), rest[length]);
  if (std::string name = hintedName(call); !name.empty()) hint(same, name);
  replace(call, same);
}

/// An array becomes bytes, which live from where its address is taken.
void replaceArray(llvm::AllocaInst& array) {
  auto* start = array.hasOneUse() ? dyn_cast<llvm::GetElementPtrInst>(array.user_back()) : nullptr;
  if (start == nullptr || !start->hasAllZeroIndices()) cannotLift(array);
  llvm::IRBuilder<> builder(&array);
  llvm::AllocaInst* bytes = builder.CreateAlloca(
      builder.getInt8Ty(),
      builder.getInt64(array.getAllocationSize(array.getDataLayout()).value()));
  bytes->setAlignment(array.getAlign());
  hint(bytes, printedName(array).split('_').second);
  builder.SetInsertPoint(start);
  builder.CreateLifetimeStart(bytes);
  replace(*start, bytes);
  array.eraseFromParent();
}

/// An address is in bounds if the access that follows it is, and that is checked.
void dropInBounds(llvm::GetElementPtrInst& address) {
  auto* access = address.hasOneUse() ? llvm::cast<Instruction>(address.user_back()) : nullptr;
  if (access != nullptr && llvm::getLoadStorePointerOperand(access) == &address &&
      access->getParent() == address.getParent())
    address.setNoWrapFlags(llvm::GEPNoWrapFlags::none());
}

/// Whether the select gives, for a NaN, what its other arm would.
bool onlyGuardsNaN(Value* condition, Value* ifNaN, Value* otherwise) {
  Value* x = nullptr;
  if (!pm::match(condition,
                 pm::m_SpecificFCmp(llvm::CmpInst::FCMP_UNE, pm::m_Value(x), pm::m_Deferred(x))))
    return false;
  auto isOfX = [&](Value* value, std::initializer_list<Intrinsic::ID> functions) {
    const auto* call = dyn_cast<llvm::IntrinsicInst>(value);
    return call != nullptr && llvm::is_contained(functions, call->getIntrinsicID()) &&
           call->getArgOperand(0) == x;
  };
  if (ifNaN == x) return isOfX(otherwise, {Intrinsic::floor, Intrinsic::ceil});
  if (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(otherwise))
    otherwise = llvm::cast<Instruction>(otherwise)->getOperand(0);
  return pm::match(ifNaN, pm::m_ZeroInt()) &&
         isOfX(otherwise, {Intrinsic::fptosi_sat, Intrinsic::fptoui_sat});
}

/// Moves an arm of `?:` in front of its branch. Its loads are then made only if `isTaken`.
void hoistArm(BasicBlock& arm, llvm::BranchInst& branch) {
  llvm::IRBuilder<> builder(&branch);
  for (Instruction& instruction : llvm::make_early_inc_range(arm)) {
    auto* load = dyn_cast<llvm::LoadInst>(&instruction);
    if (instruction.isTerminator()) break;
    if (instruction.mayHaveSideEffects() || (load == nullptr && instruction.mayReadFromMemory()))
      cannotLift(instruction, "has an effect inside '?:'");
    if (load == nullptr) {
      instruction.moveBefore(branch.getIterator());
      continue;
    }
    Value* isTaken = branch.getSuccessor(0) == &arm ? branch.getCondition()
                                                    : builder.CreateNot(branch.getCondition());
    auto oneLane = [](llvm::Type* type) { return llvm::FixedVectorType::get(type, 1); };
    Value* lane = builder.CreateMaskedLoad(
        oneLane(load->getType()), load->getPointerOperand(), load->getAlign(),
        builder.CreateBitCast(isTaken, oneLane(isTaken->getType())));
    replace(*load, builder.CreateBitCast(lane, load->getType()));
  }
}

/// Does nothing unless the block starts by joining the two arms of a `?:`.
void replaceConditional(BasicBlock& join) {
  auto* phi = dyn_cast<llvm::PHINode>(&join.front());
  BasicBlock* then = nullptr;
  BasicBlock* otherwise = nullptr;
  llvm::BranchInst* branch =
      phi != nullptr ? llvm::GetIfCondition(&join, then, otherwise) : nullptr;
  if (branch == nullptr || branch->getParent() == then || branch->getParent() == otherwise) return;
  hoistArm(*then, *branch);
  hoistArm(*otherwise, *branch);
  llvm::IRBuilder<> builder(branch);
  for (llvm::PHINode& each : llvm::make_early_inc_range(join.phis())) {
    Value* a = each.getIncomingValueForBlock(then);
    Value* b = each.getIncomingValueForBlock(otherwise);
    replace(each, onlyGuardsNaN(branch->getCondition(), a, b)
                      ? b
                      : builder.CreateSelect(branch->getCondition(), a, b));
  }
  builder.CreateBr(&join);
  branch->eraseFromParent();
  llvm::DeleteDeadBlocks({then, otherwise});
  llvm::MergeBlockIntoPredecessor(&join);
}

void prepare(llvm::Function& kernel) {
  promoteVariables(kernel);
  for (Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(kernel))) {
    instruction.setMetadata(llvm::LLVMContext::MD_loop, nullptr);
    if (auto* call = dyn_cast<llvm::CallInst>(&instruction)) replaceBuiltIn(*call);
  }
  std::vector<llvm::AllocaInst*> arrays;
  for (Instruction& instruction : llvm::instructions(kernel)) {
    if (auto* array = dyn_cast<llvm::AllocaInst>(&instruction)) arrays.push_back(array);
    if (auto* address = dyn_cast<llvm::GetElementPtrInst>(&instruction)) dropInBounds(*address);
  }
  for (llvm::AllocaInst* array : arrays) replaceArray(*array);
  // An inner `?:` ends before the one around it does.
  for (BasicBlock& block : llvm::make_early_inc_range(kernel)) replaceConditional(block);
  for (BasicBlock& block : kernel)
    for (llvm::PHINode& counter : block.phis())
      hint(&counter, printedName(counter).split('.').first);
  llvm::SplitAllCriticalEdges(kernel);
  // Of these, only `restrict` is the text's own. The launch is checked to keep that promise.
  kernel.setAttributes({});
}

} // namespace

std::vector<std::string> openClCompilerCommand() {
  return {"clang-22",
          "-x",
          "cl",
          "-cl-std=CL1.2",
          "--target=spir64",
          "-cl-fp32-correctly-rounded-divide-sqrt",
          "-O0",
          "-w",
          "-fno-discard-value-names",
          "-emit-llvm",
          "-c",
          "-o",
          "-",
          "-"};
}

std::unique_ptr<llvm::Module> readOpenClKernels(const std::string& bitcode,
                                                llvm::LLVMContext& context) {
  auto parsed = llvm::parseBitcodeFile({bitcode, "kernels"}, context);
  if (!parsed)
    throw Unsupported("Clang's code for the kernels cannot be read: " +
                      llvm::toString(parsed.takeError()));
  std::unique_ptr<llvm::Module> module = std::move(*parsed);
  std::vector<llvm::Function*> kernels;
  for (llvm::Function& function : *module)
    if (function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL) kernels.push_back(&function);
  for (llvm::Function* kernel : kernels) prepare(bodyOf(*kernel));
  for (llvm::Function& function : llvm::make_early_inc_range(*module))
    if (function.isDeclaration() && function.use_empty()) function.eraseFromParent();
  return module;
}

} // namespace plumb::internal
