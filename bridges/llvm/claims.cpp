#include "bridges/llvm/claims.h"

#include "bridges/llvm/values.h"
#include "ir/abi.h"
#include "ir/error.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace plumb::internal {
namespace {

using llvm::Attribute;

void checkAttributes(const llvm::Function& function, const Function& signature) {
  // Compiled code refuses an output that overlaps another argument. But a transfer reaches a
  // buffer's elements by way of its handle.
  // For any other function, the claim is checked where its one call is lifted.
  const auto* call =
      function.hasOneUse() ? llvm::dyn_cast<llvm::CallInst>(function.user_back()) : nullptr;
  bool mayBeNoAlias =
      function.getName() == abi::entry
          ? !signature.separateMemories
          : call != nullptr && call->getCalledFunction() == &function && !function.isDeclaration();
  llvm::AttributeList attributes = function.getAttributes();
  for (unsigned place : attributes.indexes())
    for (Attribute attribute : attributes.getAttributes(place)) {
      Attribute::AttrKind kind =
          attribute.isStringAttribute() ? Attribute::None : attribute.getKindAsEnum();
      bool isOfBuffer =
          place > llvm::AttributeList::FirstArgIndex && place != llvm::AttributeList::FunctionIndex;
      // Each launch is checked against it.
      if (attribute.hasAttribute(abi::mostThreads)) continue;
      if (kind == Attribute::NoAlias && place == llvm::AttributeList::ReturnIndex &&
          function.getName() == abi::allocate)
        continue;
      if (!llvm::is_contained({Attribute::NoUnwind, Attribute::NoInline, Attribute::Convergent},
                              kind) &&
          !(kind == Attribute::NoAlias && mayBeNoAlias && isOfBuffer))
        throw Unsupported(concat("in the emitted code, @", function.getName().str(), " has '",
                                 attribute.getAsString(), "', which is not checked"));
    }
}

bool hasUncheckedFlags(const llvm::Instruction& instruction) {
  // A field of a closure is in bounds.
  if (const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
      address != nullptr && address->getSourceElementType()->isStructTy())
    return false;
  return instruction.hasPoisonGeneratingFlags() &&
         !llvm::is_contained(
             {llvm::Instruction::Add, llvm::Instruction::Sub, llvm::Instruction::Mul},
             instruction.getOpcode());
}

/// The alignment of a masked access is lifted.
bool hasUncheckedAttributes(const llvm::CallInst& call) {
  llvm::AttributeList attributes = call.getAttributes();
  for (unsigned place : attributes.indexes())
    for (Attribute attribute : attributes.getAttributes(place))
      if (!attribute.hasAttribute(Attribute::Alignment) || call.getAccessType() == nullptr)
        return true;
  return call.isTailCall() || call.hasOperandBundles();
}

} // namespace

void refuseUncheckedClaims(const llvm::Module& module, const Function& signature) {
  for (const llvm::Function& function : module) {
    if (!function.isIntrinsic()) checkAttributes(function, signature);
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> metadata;
      instruction.getAllMetadata(metadata);
      if (metadata.size() > (instruction.hasMetadata(abi::nameHint) ? 1U : 0U) ||
          hasUncheckedFlags(instruction) || (call != nullptr && hasUncheckedAttributes(*call)))
        cannotLift(instruction, "has metadata, a flag or an attribute that is not checked");
    }
  }
}

} // namespace plumb::internal
