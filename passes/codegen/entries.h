#pragma once

#include "ir/function.h"

namespace llvm {
class Function;
} // namespace llvm

namespace plumb::internal {

/// What the public function calls, of runtime/generated_calls.h, and no body does.
inline constexpr const char* checkOverlap = "plumbCheckOverlap";

/// Beside `body`: the public function `name`, which checks and unpacks its arguments, and the
/// packed form of that.
void emitEntries(const Function& function, llvm::Function* body, const std::string& name);

/// A C header that declares the public function.
std::string headerFor(const Function& function, const std::string& name);

} // namespace plumb::internal
