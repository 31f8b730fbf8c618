#pragma once

#include "bridges/llvm/import/importer.h"

/// What a function's attributes and flags promise, beyond what its graph holds.
namespace plumb::internal {

/// Says in `step` which promises AFTER may have added, and which BEFORE made that a pass may have
/// used. Throws Unsupported.
void comparePromises(const llvm::Function& old, const LlvmFunction& before,
                     const llvm::Function& now, const LlvmFunction& after, Step& step);

} // namespace plumb::internal
