#pragma once

#include "ir/interp/interpreter.h"

namespace plumb::internal {

/// A module whose `main` calls an imported function, named as `importMlir` names it, once for each
/// of `runs`. Given one side, it prints each result and each element of each memref, as
/// `NAME = VALUE`. Given two, it prints where they differ. Throws Unsupported.
std::string mlirHarness(std::span<const Function* const> sides, const std::string& name,
                        std::span<const Inputs> runs);

/// The passes that take such a module to the LLVM dialect, with no optimisation.
std::string loweringForRunner(const std::string& harness);

} // namespace plumb::internal
