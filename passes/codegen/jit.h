#pragma once

#include "passes/codegen/codegen.h"
#include "plumb/runtime.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace plumb::internal {

/// Emitted code, optimised for this machine and ready to call.
class NativeCode {
public:
  explicit NativeCode(EmittedModule emitted);
  ~NativeCode();

  /// `arguments` are laid out as ir/abi.h says. Returns 0 on success.
  int operator()(const PlumbContext& context, std::span<const uint64_t> arguments) const {
    return entry(&context, arguments.data());
  }

private:
  using Entry = int(const PlumbContext*, const uint64_t*);
  std::unique_ptr<llvm::orc::LLJIT> jit;
  Entry* entry = nullptr;
};

} // namespace plumb::internal
