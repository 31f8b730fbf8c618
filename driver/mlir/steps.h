#pragma once

#include "bridges/mlir/conventions.h"
#include "ir/trace.h"

namespace plumb::internal {

/// Adds to a trace the steps from one form of a program to the next, and what they assume. What the
/// first form of a function says of its arguments is assumed of all that are made from it.
class MlirSteps {
public:
  explicit MlirSteps(Trace& trace) : trace(trace) {}

  void add(const std::string& pass, const ImportedFunction& was, const ImportedFunction& is);
  /// For each function of `before`, and for each other change that may matter.
  void add(const std::string& pass, const ImportedModule& before, const ImportedModule& after);

private:
  /// `is` is the C wrapper that lowering has just made for `was`, or null if there is none.
  void addWrapper(const std::string& pass, const ImportedFunction& was, const ImportedFunction* is);
  void addComparable(const std::string& pass, const ImportedFunction& was,
                     const ImportedFunction& is, const Distinctness& assumed);

  Trace& trace;
  std::array<Reimporter, 2> reimporters;
  /// A function's latest text, what is assumed of it, and how it is called once it is lowered.
  struct Latest {
    std::string text;
    Distinctness assumed;
    std::optional<Convention> lowering;
  };
  /// By name.
  std::map<std::string, Latest> latest;
};

} // namespace plumb::internal
