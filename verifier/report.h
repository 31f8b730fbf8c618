#pragma once

#include "ir/interp/interpreter.h"
#include "verifier/proof_log.h"

namespace plumb::internal {

/// From best to worst. docs/verdicts.md says what each means.
enum class Verdict : uint8_t { Proved, Bounded, Unknown, Refuted };
const char* nameOf(Verdict verdict);

/// As JSON can hold it: bytes that are not UTF-8 are replaced.
std::string jsonText(const std::string& text);

/// Some lines of one side of a step, as `plumb lower` prints it, or as its own compiler does.
struct Excerpt {
  int line = 0;
  std::string text;
};

struct Counterexample {
  FaultKind kind = FaultKind::Value;
  std::string message;
  std::string expected, actual;
  Excerpt before, after;
  /// The parameters that `inputs` is for. Both are empty for a fault found without running.
  std::vector<Parameter> parameters;
  Inputs inputs;
  bool replayed = false;
  Spelling spelling = Spelling::Plumb;

  struct Scalar {
    std::string name;
    Type type;
    uint64_t bits = 0;
  };
  /// The scalar arguments, and the buffers' origins, extents and strides.
  [[nodiscard]] std::vector<Scalar> scalars() const;
  /// One argument, on a line.
  [[nodiscard]] std::string describeInput(size_t number) const;
};

struct StepReport {
  std::string pass, function;
  bool changed = false;
  Verdict verdict = Verdict::Unknown;
  std::string method;
  /// Why the verdict is not `proved`, unless it is `refuted`.
  std::string reason;
  /// For `bounded`: the sizes at which the step holds for all data.
  std::vector<std::string> sizes;
  std::vector<std::string> warnings;
  std::optional<Counterexample> counterexample;
  int queries = 0;
  double seconds = 0;
  /// Only if they were asked for; and how many more there were.
  std::vector<Obligation> obligations = {};
  int omittedObligations = 0;
  /// What the user might try, if the step is not proved.
  std::string advice = {};
};

struct Report {
  static constexpr int format = 1;

  /// They end with the first refuted step.
  std::vector<StepReport> steps;
  std::vector<std::string> assumptions;
  double seconds = 0;
  /// As in the trace.
  std::string compilerFailure = {};

  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] std::string json() const;
};

} // namespace plumb::internal
