#pragma once

#include "bridges/llvm/import/importer.h"

/// What a function's attributes and flags promise, beyond what its graph holds.
namespace plumb::internal {

/// Whether each caller that is right for `old` is right for `now`, once its own step is checked.
bool haveOneInterface(const llvm::Function& old, const llvm::Function& now);
std::string typeOf(const llvm::Function& function);

/// For a call that is not looked into: its callee, and how the arguments are passed. If the callee
/// `isChecked` in steps of its own, those see to its calling convention.
std::string conventionOf(const llvm::CallInst& call, bool isChecked);
/// What it and the `declared` attributes promise that the importer does not read. Those of a callee
/// that is checked are known to hold, and are left out.
std::set<std::string> promisesOf(const llvm::CallInst& call, llvm::AttributeList declared, bool isChecked);

/// An attribute of the call that has a meaning, but that the importer does not read; or empty.
std::string unreadAttributeOf(const llvm::CallInst& call);

/// Says in `step` which promises AFTER may have added, and which BEFORE made that a pass may have
/// used. Throws Unsupported.
void comparePromises(const llvm::Function& old, const LlvmFunction& before,
                     const llvm::Function& now, const LlvmFunction& after, Step& step);

} // namespace plumb::internal
