#pragma once

#include "ir/function.h"
#include "passes/bugs.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace plumb::internal {

/// Code as emitted, before LLVM has optimised it.
struct EmittedModule {
  EmittedModule();
  EmittedModule(EmittedModule&&) noexcept;
  ~EmittedModule();

  std::unique_ptr<llvm::LLVMContext> context;
  /// The host's code. It only declares the programs that its kernels are in.
  std::unique_ptr<llvm::Module> module;
  /// The CUDA kernels; null if there are none.
  std::unique_ptr<llvm::Module> nvptx;
  /// The OpenCL kernels; empty if there are none.
  std::string opencl;
};

/// Why `generateCode` cannot take the function, if it cannot.
std::optional<std::string> obstacleToCodegen(const Function& function);
/// ir/abi.h says how the result is called. `name` is that of its public function.
EmittedModule generateCode(const Function& function, const Bugs& bugs = {},
                           const std::string& name = "pipeline");

} // namespace plumb::internal
