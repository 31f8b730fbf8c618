#pragma once

#include "passes/codegen/codegen.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

/// From emitted code to machine code. All of this is LLVM's work, and is trusted.
namespace plumb::internal {

/// `cpu` is one of LLVM's names for this architecture, or `native`. Throws UserError.
std::unique_ptr<llvm::TargetMachine> hostMachine(const std::string& cpu = "native");
/// Puts the kernels' programs into the host's module, and optimises that.
void finishForHost(EmittedModule& emitted, llvm::TargetMachine& machine);

enum class Artifact : uint8_t { Llvm, Assembly, Object, Ptx };
std::string compile(EmittedModule emitted, Artifact artifact, const std::string& cpu = "native");

} // namespace plumb::internal
