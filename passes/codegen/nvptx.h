#pragma once

#include "ir/stmt.h"
#include "passes/bugs.h"

namespace llvm {
class Module;
} // namespace llvm

namespace plumb::internal {

/// Adds the kernel, which must have the form of ir/kernel.h, to a module for NVIDIA's GPUs.
void emitNvptx(const Kernel& kernel, llvm::Module& module, const Bugs& bugs);

/// NVPTX has no `exp` or `log`, so this writes them out in double-precision arithmetic.
void expandMathFunctions(llvm::Module& module);

} // namespace plumb::internal
