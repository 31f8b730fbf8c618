#pragma once

namespace llvm {
class Function;
class GlobalVariable;
} // namespace llvm

namespace plumb::internal {

/// Has each integer instruction whose flags are broken set the byte `flag`, and give another value
/// than the machine would. Poison may be any value, so the function could have done that before.
void makePoisonShow(llvm::Function& function, llvm::GlobalVariable& flag);

} // namespace plumb::internal
