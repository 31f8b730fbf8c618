#include "bridges/llvm/import/shrinking.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace plumb::internal {
namespace {

using llvm::Instruction;
using Edit = std::function<void()>;

void addReplacements(Instruction& instruction, std::vector<Edit>& edits) {
  llvm::Type* type = instruction.getType();
  std::vector<llvm::Value*> others;
  if (type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy())
    others.push_back(llvm::Constant::getNullValue(type));
  if (type->isIntOrIntVectorTy()) others.push_back(llvm::ConstantInt::get(type, 1));
  llvm::copy_if(instruction.operand_values(), std::back_inserter(others), [&](llvm::Value* input) {
    return input->getType() == type && input != &instruction && !llvm::isa<llvm::UndefValue>(input);
  });
  for (llvm::Value* other : others)
    edits.emplace_back([&instruction, other] {
      instruction.replaceAllUsesWith(other);
      instruction.eraseFromParent();
    });
}

/// Without it, a load of an alloca might be undefined, and then any result would do.
bool mayInitialize(const Instruction& instruction) {
  const llvm::Value* target = llvm::isa<llvm::StoreInst>(instruction) ? instruction.getOperand(1)
                              : llvm::isa<llvm::MemIntrinsic>(instruction)
                                  ? instruction.getOperand(0)
                                  : nullptr;
  return llvm::isa_and_nonnull<llvm::AllocaInst>(target) &&
         llvm::any_of(target->users(), llvm::IsaPred<llvm::LoadInst, llvm::GetElementPtrInst>);
}

/// Those that take the most away come first.
std::vector<Edit> editsOf(llvm::Module& module) {
  std::vector<Edit> edits{[] {}};
  for (llvm::Function& function : module)
    if (!function.isDeclaration()) edits.emplace_back([&] { function.deleteBody(); });
  std::vector<Instruction*> all;
  for (llvm::Function& function : module)
    llvm::append_range(all, llvm::make_pointer_range(llvm::instructions(function)));
  for (Instruction* each : all)
    if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(each);
        branch != nullptr && branch->isConditional())
      for (bool isTaken : {false, true})
        edits.emplace_back([=] {
          branch->setCondition(llvm::ConstantInt::getBool(branch->getContext(), isTaken));
          llvm::ConstantFoldTerminator(branch->getParent());
        });
  for (Instruction* each : all)
    if (!each->isTerminator() && each->use_empty() && !mayInitialize(*each))
      edits.emplace_back([=] { each->eraseFromParent(); });
  for (Instruction* each : llvm::reverse(all))
    if (!each->isTerminator() && !each->use_empty()) addReplacements(*each, edits);
  for (Instruction* each : all) {
    if (each->isTerminator() && each->getParent()->getSinglePredecessor() != nullptr)
      edits.emplace_back([=] { llvm::MergeBlockIntoPredecessor(each->getParent()); });
    if (each->hasPoisonGeneratingFlags())
      edits.emplace_back([=] { each->dropPoisonGeneratingFlags(); });
    if (each->hasMetadata()) edits.emplace_back([=] { each->dropUnknownNonDebugMetadata(); });
  }
  for (llvm::Function& function : module)
    if (function.getAttributes().hasFnAttrs())
      edits.emplace_back([&] {
        function.setAttributes(function.getAttributes().removeFnAttributes(module.getContext()));
      });
  return edits;
}

void removeUnused(llvm::Module& module) {
  llvm::StripDebugInfo(module);
  for (llvm::NamedMDNode& node : llvm::make_early_inc_range(module.named_metadata()))
    node.eraseFromParent();
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    llvm::EliminateUnreachableBlocks(function);
    llvm::SmallVector<llvm::WeakTrackingVH> all;
    for (Instruction& each : llvm::instructions(function)) all.emplace_back(&each);
    llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(all);
  }
  for (llvm::GlobalObject& global : llvm::make_early_inc_range(module.global_objects()))
    if (global.use_empty() && (global.isDeclaration() || llvm::isa<llvm::GlobalVariable>(global)))
      global.eraseFromParent();
}

/// Empty if there are not so many edits; blank if that one leaves the module invalid.
std::optional<std::string> edited(const std::string& text, size_t number) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(text, error, context);
  std::vector<Edit> edits = module ? editsOf(*module) : std::vector<Edit>();
  if (number >= edits.size()) return std::nullopt;
  edits[number]();
  removeUnused(*module);
  if (llvm::verifyModule(*module)) return "";
  module->setModuleIdentifier("");
  module->setSourceFileName("");
  std::string printed;
  llvm::raw_string_ostream(printed) << *module;
  std::string bare;
  for (llvm::StringRef line : llvm::split(printed, '\n'))
    if (line = line.split("; preds = ").first.rtrim(); !line.empty() && !line.starts_with(';'))
      bare += line.str() + '\n';
  return bare;
}

} // namespace

std::string shrinkLlvm(std::string text, const std::function<bool(const std::string&)>& keep) {
  for (bool shrank = true; std::exchange(shrank, false);)
    for (size_t number = 0; std::optional<std::string> smaller = edited(text, number);) {
      if (smaller->empty() || *smaller == text || !keep(*smaller)) {
        ++number;
        continue;
      }
      text = std::move(*smaller);
      shrank = true;
    }
  return text;
}

} // namespace plumb::internal
