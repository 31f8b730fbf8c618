#pragma once

#include "cli/command.h"
#include "ir/trace.h"
#include "verifier/report.h"

#include <chrono>

namespace plumb::internal {

/// The flags that `check` and `equiv` share, and what both do with a trace.
class Verdicts {
public:
  explicit Verdicts(CommandLine& line);
  /// Throws UserError for a flag's bad value.
  void validate() const;
  [[nodiscard]] std::optional<double> timeLimit() const {
    return timeout > 0 ? std::optional<double>(timeout) : std::nullopt;
  }
  /// Verifies the trace and prints the report.
  [[nodiscard]] ExitStatus give(const Trace& trace) const;

private:
  void writeReproducer(const Step& step, const Counterexample& example) const;
  Flag<bool> json, noCache, alias;
  Flag<double> timeout;
  Flag<int> jobs;
  Flag<std::string> require, dumpSmt, reproducer;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

} // namespace plumb::internal
