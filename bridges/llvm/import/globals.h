#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace plumb::internal {

/// Whether all but the functions' bodies and attributes is as it was: variables, aliases, assembly,
/// and which functions are defined here. What no other module can need may be gone.
bool keepsGlobals(llvm::Module& before, llvm::Module& after);

} // namespace plumb::internal
