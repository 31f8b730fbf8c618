#pragma once

#include "bridges/mlir/import.h"
#include "ir/trace.h"

namespace plumb::internal {

/// Adds the step from one form of a function to another, and what that step assumes.
void addStep(Trace& trace, const std::string& pass, const ImportedFunction& was,
             const ImportedFunction& is);
/// For each function of `before`.
void addSteps(Trace& trace, const std::string& pass, std::span<const ImportedFunction> before,
              std::span<const ImportedFunction> after);

} // namespace plumb::internal
