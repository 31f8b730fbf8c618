#pragma once

#include "ir/trace.h"
#include "verifier/algorithm/requirements.h"
#include "verifier/bounded/shapes.h"
#include "verifier/difference.h"

namespace plumb::internal {

/// Arguments for one run.
struct Trial {
  Shape shape;
  Inputs inputs;
};

/// Whether the calls agree in their callee, and in the types and sizes of their arguments.
bool sameOutline(const Outcome::Called& a, const Outcome::Called& b);

/// Runs both sides of a step on concrete arguments.
class Comparison {
public:
  struct Result {
    /// BEFORE ran to its end, and AFTER was owed to do the same.
    bool applies = false;
    std::optional<Difference> difference;
    /// Why the run says nothing, if one side could not be interpreted.
    std::string obstacle;
  };

  Comparison(Prover& prover, Shapes& shapes, const Step& step);

  Result run(const Trial& trial, int64_t maxWork);
  /// The addresses that `run` gives storage unless the trial has others.
  [[nodiscard]] std::map<int, uint64_t> sharedAddresses() const;

  const Function& before;
  const Function& after;
  FloatFreedom floats;
  PassContract contract;
  /// How the sides differed, if they ever did in a way that `floats` may allow.
  std::string excused;
  /// Set if BEFORE is an algorithm.
  std::optional<Requirements> requirements;
  /// How the sides differed, if they ever did in a run where only AFTER overflowed.
  std::string newOverflow;
  /// Of all runs so far.
  int64_t work = 0;

private:
  Outcome interpret(const Function& function, const Inputs& inputs, int64_t maxWork);
  Result compare(const Trial& trial, int64_t maxWork);

  const SolverOptions& options;
  Shapes& shapes;
};

} // namespace plumb::internal
