#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

#include <set>

namespace plumb::internal {

/// The names of the functions with bodies that one calls.
std::set<std::string> calleesOf(const llvm::Function& function);

/// A copy of a function in which each call that its module has a body for is replaced by that body,
/// but for the calls of `kept`. LLVM's own inliner is under test, so it is not used.
class InlinedCopy {
public:
  /// Throws Unsupported.
  InlinedCopy(llvm::Function& function, const std::set<std::string>& kept);

  /// Where an instruction of the copy comes from; null for one that only joins the parts.
  [[nodiscard]] const llvm::Instruction* originOf(const llvm::Instruction& instruction) const {
    return origins.lookup(&instruction);
  }

  struct Erase {
    void operator()(llvm::Function* function) const { function->eraseFromParent(); }
  };
  std::unique_ptr<llvm::Function, Erase> copy;
  /// Whether a call made promises, such as `noalias`, that the copy does not.
  bool losesPromises = false;

private:
  void replace(llvm::CallInst& call);

  llvm::DenseMap<const llvm::Instruction*, const llvm::Instruction*> origins;
};

} // namespace plumb::internal
