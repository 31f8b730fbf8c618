#pragma once

#include "passes/codegen/codegen.h"

namespace llvm {
class PassInstrumentationCallbacks;
class TargetMachine;
} // namespace llvm

/// From emitted code to machine code. All of this is LLVM's work.
namespace plumb::internal {

/// `cpu` is one of LLVM's names for this architecture, or `native`. Throws UserError.
std::unique_ptr<llvm::TargetMachine> hostMachine(const std::string& cpu = "native");
/// Puts the kernels' programs into the host's module, and readies that for `optimise`.
void prepareForHost(EmittedModule& emitted, llvm::TargetMachine& machine);
void optimise(llvm::Module& module, llvm::TargetMachine& machine,
              llvm::PassInstrumentationCallbacks* callbacks = nullptr);

enum class Artifact : uint8_t { Llvm, Assembly, Object, Ptx };
std::string compile(EmittedModule emitted, Artifact artifact, const std::string& cpu = "native");

} // namespace plumb::internal
