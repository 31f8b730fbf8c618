#pragma once

#include "verifier/report.h"

#include "ir/trace.h"

namespace plumb::internal {

/// A harness from bridges/mlir/harness.h in the LLVM dialect, which is all that `mlir-runner`
/// takes. `opt` is the command that runs Plumb's own `mlir-opt`. Throws Unsupported.
std::string lowerForRunner(const std::string& harness, std::vector<std::string> opt);

/// A program for `mlir-runner` that runs both sides of a step on its counterexample, and prints
/// where they differ. Throws Unsupported.
std::string reproducerOf(const Step& step, const Counterexample& example,
                         const std::vector<std::string>& opt);

} // namespace plumb::internal
