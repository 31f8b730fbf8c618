#pragma once

#include "cli/check_flags.h"
#include "driver/watchdog.h"
#include "ir/stopwatch.h"

#include <chrono>

namespace plumb::internal {

ExitStatus statusOf(Verdict verdict, const std::string& compilerFailure, Verdict required);

/// The flags that `check` and `equiv` share, and what both do with a trace.
class Verdicts {
public:
  explicit Verdicts(CommandLine& line);
  /// Throws UserError for a flag's bad value. The time limit starts here.
  void validate();
  /// Verifies the trace, which was made from `source`, and prints the report.
  [[nodiscard]] ExitStatus give(const Trace& trace, const CheckRequest& request);

  VerifierFlags flags;
  Deadline deadline;

private:
  /// Prints it, and keeps its status.
  void announce(Report& report);
  ExitStatus giveUp();
  void writeReproducer(const CheckRequest& request, const Step& step,
                       const Counterexample& example) const;
  Flag<std::string> reproducer, savedAs, html;
  VerifyOptions options;
  Stopwatch stopwatch;
  /// For the watchdog: what is known so far; and the status, once the report is printed.
  Report partial;
  std::optional<ExitStatus> status;
  bool hasWrittenFiles = false;
  std::optional<Watchdog> watchdog;
};

} // namespace plumb::internal
