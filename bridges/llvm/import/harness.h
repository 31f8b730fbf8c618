#pragma once

#include "ir/interp/interpreter.h"
#include "ir/trace.h"

namespace plumb::internal {

/// A module whose `main` calls both sides of a step of LLVM's on these inputs, and prints each
/// value that differs. Throws Unsupported.
std::string llvmHarness(const Step& step, const Inputs& inputs);

} // namespace plumb::internal
