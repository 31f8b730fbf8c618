#pragma once

#include "bridges/llvm/import/modules.h"

namespace plumb::internal {

/// Makes steps of the stages that a module goes through. Each member throws UserError.
class LlvmStages {
public:
  explicit LlvmStages(Trace& trace) : trace(trace) {
    for (const std::string& assumption : llvmAssumptions())
      if (std::ranges::count(trace.assumptions, assumption) == 0) trace.assumptions.push_back(assumption);
  }

  void start(const std::shared_ptr<const LlvmModule>& module);
  [[nodiscard]] bool hasStarted() const { return outline.has_value(); }
  /// Adds a step for each function that the pass changed; with `keepsUnchanged`, for the others
  /// too. Unless the module `isWhole`, what it lacks is taken to be as it was.
  void add(const std::string& pass, const std::shared_ptr<const LlvmModule>& module, bool isWhole,
           bool keepsUnchanged = false);
  /// Adds one step, that changes nothing, for each function that has had none.
  void finish(const std::string& pass);

private:
  struct Stage {
    std::shared_ptr<const LlvmModule> module;
    std::string text;
    bool hasStep = false;
  };

  Trace& trace;
  std::map<std::string, Stage> functions;
  std::optional<std::string> outline;
};

} // namespace plumb::internal
