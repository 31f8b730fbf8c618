#include "bridges/llvm/import/inlining.h"

#include "bridges/llvm/import/text_alone.h"
#include "ir/error.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace plumb::internal {
namespace {

using llvm::Attribute;
using llvm::dyn_cast;

bool canInline(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  return callee != nullptr && !callee->isDeclaration() && !callee->isInterposable() && !callee->isVarArg() &&
         callee->getCallingConv() == call.getCallingConv() && !call.hasOperandBundles() && !call.isMustTailCall() &&
         llvm::none_of(callee->args(), [](const llvm::Argument& each) { return each.hasPassPointeeByValueCopyAttr(); }) &&
         !callee->hasFnAttribute(Attribute::StrictFP) && !callee->nullPointerIsDefined() &&
         !callee->hasFnAttribute("denormal-fp-math") && !callee->hasFnAttribute("denormal-fp-math-f32");
}

/// Those on arguments and the result. The samples of a counterexample hold no poison.
bool hasPromises(llvm::AttributeList attributes) {
  for (unsigned place : attributes.indexes())
    for (Attribute attribute : attributes.getAttributes(place))
      if (place != llvm::AttributeList::FunctionIndex && !attribute.isStringAttribute() &&
          !llvm::is_contained({Attribute::NoUndef, Attribute::ZExt, Attribute::SExt, Attribute::Captures,
                               Attribute::ReadOnly, Attribute::WriteOnly, Attribute::ReadNone},
                              attribute.getKindAsEnum()))
        return true;
  return false;
}

} // namespace

std::set<std::string> calleesOf(const llvm::Function& function) {
  std::set<std::string> names;
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    if (const auto* call = dyn_cast<llvm::CallInst>(&instruction);
        call != nullptr && call->getCalledFunction() != nullptr && hasBody(*call->getCalledFunction()))
      names.insert(call->getCalledFunction()->getName().str());
  return names;
}

InlinedCopy::InlinedCopy(llvm::Function& function, const std::set<std::string>& kept) {
  constexpr unsigned mostInstructions = 20'000, mostCalls = 500;
  llvm::ValueToValueMapTy copies;
  copy.reset(llvm::CloneFunction(&function, copies));
  for (const llvm::Instruction& each : llvm::instructions(function))
    origins[llvm::cast<llvm::Instruction>(copies[&each])] = &each;
  for (unsigned calls = 0;; ++calls) {
    auto all = llvm::instructions(*copy);
    auto next = llvm::find_if(all, [&](const llvm::Instruction& each) {
      const auto* call = dyn_cast<llvm::CallInst>(&each);
      return call != nullptr && canInline(*call) && !kept.contains(call->getCalledFunction()->getName().str());
    });
    if (next == all.end()) return;
    if (calls > mostCalls || copy->getInstructionCount() > mostInstructions)
      throw Unsupported("the calls that the step removes are recursive, or too many to inline");
    replace(llvm::cast<llvm::CallInst>(*next));
  }
}

void InlinedCopy::replace(llvm::CallInst& call) {
  const llvm::Function& callee = *call.getCalledFunction();
  losesPromises |= hasPromises(call.getAttributes()) || hasPromises(callee.getAttributes());
  llvm::ValueToValueMapTy copies;
  for (auto [parameter, argument] : llvm::zip(callee.args(), call.args())) copies[&parameter] = argument;
  llvm::BasicBlock* start = call.getParent();
  llvm::BasicBlock* rest = start->splitBasicBlock(&call, callee.getName() + ".exit");
  llvm::SmallVector<llvm::BasicBlock*> blocks;
  for (const llvm::BasicBlock& block : callee) {
    copies[&block] = blocks.emplace_back(llvm::CloneBasicBlock(&block, copies, ".i", copy.get()));
    for (auto [own, origin] : llvm::zip(*blocks.back(), block)) origins[&own] = &origin;
  }
  llvm::remapInstructionsInBlocks(blocks, copies);
  start->getTerminator()->setSuccessor(0, blocks[0]);

  llvm::IRBuilder<> builder(&call);
  llvm::PHINode* result = call.use_empty() ? nullptr : builder.CreatePHI(call.getType(), 1);
  if (result != nullptr) call.replaceAllUsesWith(result);
  for (llvm::Instruction& each : llvm::make_early_inc_range(*blocks[0])) {
    auto* slot = dyn_cast<llvm::AllocaInst>(&each);
    if (slot == nullptr || !llvm::isa<llvm::Constant>(slot->getArraySize())) continue;
    slot->moveBefore(copy->getEntryBlock().begin());
    if (llvm::any_of(slot->users(), llvm::IsaPred<llvm::LifetimeIntrinsic>)) continue;
    llvm::IRBuilder<>(start->getTerminator()).CreateLifetimeStart(slot);
    builder.CreateLifetimeEnd(slot);
  }
  for (llvm::BasicBlock* block : blocks) {
    for (llvm::Instruction& each : *block) {
      // These held of one call of the body, and of its own stack.
      for (unsigned kind : {llvm::LLVMContext::MD_alias_scope, llvm::LLVMContext::MD_noalias}) {
        losesPromises |= each.hasMetadata(kind);
        each.setMetadata(kind, nullptr);
      }
      if (auto* inner = dyn_cast<llvm::CallInst>(&each); inner != nullptr && !call.isTailCall()) inner->setTailCall(false);
    }
    auto* end = dyn_cast<llvm::ReturnInst>(block->getTerminator());
    if (end == nullptr) continue;
    if (result != nullptr) result->addIncoming(end->getReturnValue(), block);
    origins.erase(end);
    end->eraseFromParent();
    llvm::IRBuilder<>(block).CreateBr(rest);
  }
  origins.erase(&call);
  call.eraseFromParent();
}

} // namespace plumb::internal
