#pragma once

#include <memory>
#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace plumb::internal {

/// Turns OpenCL C on its standard input into bitcode, with nothing optimised.
std::vector<std::string> openClCompilerCommand();

/// That bitcode's kernels, in the form that `liftLlvm` reads. Throws Unsupported.
std::unique_ptr<llvm::Module> readOpenClKernels(const std::string& bitcode,
                                                llvm::LLVMContext& context);

} // namespace plumb::internal
