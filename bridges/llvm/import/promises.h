#pragma once

#include "bridges/llvm/import/importer.h"

/// What a function's attributes and flags promise, beyond what its graph holds.
namespace plumb::internal {

/// All that a caller must know in order to call it.
std::string interfaceOf(const llvm::Function& function);

/// An attribute of the call that has a meaning, but that the importer does not read; or empty.
std::string unreadAttributeOf(const llvm::CallInst& call);

/// Says in `step` which promises AFTER may have added, and which BEFORE made that a pass may have
/// used. Throws Unsupported.
void comparePromises(const llvm::Function& old, const LlvmFunction& before,
                     const llvm::Function& now, const LlvmFunction& after, Step& step);

} // namespace plumb::internal
