#pragma once

#include "ir/function.h"

namespace llvm {
class Module;
} // namespace llvm

namespace plumb::internal {

/// LLVM's passes rely on attributes, metadata and flags, and lifted code has no place for most of
/// them. Throws Unsupported unless each one in the emitted module is lifted, or is true of any code
/// for a function with this signature.
void refuseUncheckedClaims(const llvm::Module& module, const Function& signature);

} // namespace plumb::internal
