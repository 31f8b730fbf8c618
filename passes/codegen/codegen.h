#pragma once

#include "ir/function.h"
#include "passes/bugs.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace plumb::internal {

/// LLVM IR as emitted, before LLVM has optimised it.
struct EmittedModule {
  EmittedModule();
  EmittedModule(EmittedModule&&) noexcept;
  ~EmittedModule();
  [[nodiscard]] std::string text() const;

  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
};

/// Whether the function is flat and has no results, as `generateCode` needs.
bool isReadyForCodegen(const Function& function);

/// ir/abi.h says how the result is called.
EmittedModule generateCode(const Function& function, const Bugs& bugs = {});

} // namespace plumb::internal
