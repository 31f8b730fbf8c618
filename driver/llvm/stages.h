#pragma once

#include "bridges/llvm/import/modules.h"

namespace plumb::internal {

/// Makes steps of the stages that a module goes through. Each member throws UserError.
class LlvmStages {
public:
  explicit LlvmStages(Trace& trace) : trace(trace) {
    for (const std::string& assumption : llvmAssumptions())
      if (std::ranges::count(trace.assumptions, assumption) == 0)
        trace.assumptions.push_back(assumption);
  }

  void start(const std::shared_ptr<const LlvmModule>& module);
  [[nodiscard]] bool hasStarted() const { return whole != nullptr; }
  /// Adds a step for each function that the pass changed; with `keepsUnchanged`, for the others
  /// too. Unless the module `isWhole`, what it lacks is taken to be as it was.
  void add(const std::string& pass, const std::shared_ptr<const LlvmModule>& module, bool isWhole,
           bool keepsUnchanged = false);
  /// Adds one step, that changes nothing, for each function that has had none.
  void finish(const std::string& pass);

private:
  struct Stage {
    std::shared_ptr<const LlvmModule> module;
    std::string fingerprint;
    bool hasStep = false;
  };

  /// The function's stage, with the bodies of the callees that `after` has lost.
  std::shared_ptr<const LlvmModule> withInlinedCallees(const std::string& name,
                                                       const LlvmModule& after) const;

  Trace& trace;
  std::map<std::string, Stage> functions;
  /// The last dump of the whole module.
  std::shared_ptr<const LlvmModule> whole;
};

} // namespace plumb::internal
