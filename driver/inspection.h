#pragma once

#include "driver/sources.h"
#include "ir/trace.h"
#include "verifier/report.h"

namespace plumb::internal {

/// One side of a step, as `plumb lower` or its own compiler prints it.
struct Snapshot {
  const FrontEnd* language = &pirFrontEnd;
  /// Steps share it.
  std::shared_ptr<const std::string> text = std::make_shared<std::string>();
  /// If its front end cannot read it back by itself, what it was taken to mean is kept:
  /// as `.pir`, with the dump's line for each statement.
  struct Program {
    std::string text;
    std::vector<int> lines = {};
  };
  std::shared_ptr<const Program> program = {};
};

struct InspectedStep {
  std::string pass, function;
  bool changed = false;
  Snapshot before, after;
  /// Empty until it is checked, and after a refuted step.
  std::optional<StepReport> report = {};
  /// Of a counterexample: a line for each argument.
  std::vector<std::string> inputs = {};

  void setReport(StepReport checked);
  [[nodiscard]] const Counterexample* counterexample() const {
    return report && report->counterexample ? &*report->counterexample : nullptr;
  }
  /// Reads the two texts back. Throws UserError, or Unsupported if they cannot be run.
  [[nodiscard]] Step programs() const;
};

/// All that is shown of a check. It holds texts, so that a saved one is as good as a fresh one.
struct Inspection {
  static constexpr int format = 1;

  Source source;
  std::vector<InspectedStep> steps = {};
  std::vector<std::string> assumptions = {};
  std::string compilerFailure = {};
  double seconds = 0;

  /// With no step checked yet.
  /// `dumps` is as in FrontEnd; by default, that of the source's language.
  static Inspection of(Source source, const Trace& trace, const FrontEnd* dumps = nullptr);
  void complete(const Report& report);

  [[nodiscard]] Verdict verdict() const;
  /// The first of the worst steps; if all are proved, the first that changed something.
  [[nodiscard]] size_t mostTellingStep() const;
};

} // namespace plumb::internal
