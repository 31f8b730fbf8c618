#pragma once

#include "driver/gate/cases.h"
#include "driver/gate/outcome.h"

namespace plumb::internal {

/// The cases of earlier gate reports.
class Baseline {
public:
  /// Marks a report in which a refuted step does not end its case.
  static constexpr const char* wholeCases = "whole_cases";

  /// Takes in one report, which may be a shard's. Throws UserError.
  void read(const std::string& file);
  /// By its name, or if the corpus has moved, by its name within the corpus. Null if it is new.
  [[nodiscard]] const CaseOutcome* find(const GateCase& wanted) const;
  /// The names of those that are none of `cases`.
  [[nodiscard]] std::vector<std::string> missingFrom(std::span<const GateCase> cases) const;

private:
  std::map<std::string, CaseOutcome> byName;
  std::multimap<std::string, std::string> namesByRelativeName;
};

} // namespace plumb::internal
