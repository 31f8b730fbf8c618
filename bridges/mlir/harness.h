#pragma once

#include "ir/interp/interpreter.h"

namespace plumb::internal {

/// 1 if the function has no such parameter.
int64_t vscaleIn(std::span<const Parameter> parameters, const Inputs& inputs);

/// A module whose `main` calls an imported function, named as `importMlir` names it, once for each
/// of `runs`, all with one `vscale`. Given one side, it prints each result and each element of each
/// memref, as `NAME = VALUE`. Given two, it prints where they differ. Throws Unsupported.
std::string mlirHarness(std::span<const Function* const> sides, const std::string& name,
                        std::span<const Inputs> runs);

} // namespace plumb::internal
