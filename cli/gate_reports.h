#pragma once

#include "driver/gate/gate.h"

namespace plumb::internal {

/// A gate's results, for each kind of reader.
struct GateReports {
  std::vector<CaseResult> results;
  double seconds = 0;
  /// Gives the `plumb check` command that repeats a case.
  std::function<std::string(const GateCase&)> replay;
  /// The baseline's cases that were not found.
  std::vector<std::string> deleted = {};

  [[nodiscard]] CaseFailure::Kind worstFailure() const;
  /// The failures, and a line of totals.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string json() const;
  /// Only what `--baseline` reads, a case to a line, so that it can be kept under version control.
  [[nodiscard]] std::string baseline() const;
  [[nodiscard]] std::string junit() const;
  [[nodiscard]] std::string markdown() const;
};

/// Its verdict, or `refused` or `crashed`.
const char* statusOf(const CaseResult& result);

} // namespace plumb::internal
