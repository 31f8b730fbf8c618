#pragma once

#include "ir/function.h"

namespace llvm {
class Module;
} // namespace llvm

namespace plumb::internal {

/// Reads emitted LLVM IR (see ir/abi.h) back as a function with the name and the parameters of
/// `signature`. `kernels` has the CUDA or the OpenCL kernels, if there are any. Throws Unsupported
/// for anything whose meaning it cannot state in full.
Function liftLlvm(const llvm::Module& module, const llvm::Module* kernels,
                  const Function& signature);

} // namespace plumb::internal
