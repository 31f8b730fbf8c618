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

/// How many of the calls are observed even if the run is then undefined.
size_t callsThatCount(const Outcome& run);

/// Runs both sides of a step on concrete arguments.
class Comparison {
public:
  struct Result {
    /// BEFORE ran to its end, and AFTER was owed to do the same.
    bool applies = false;
    std::optional<Difference> difference;
    /// Why the run says nothing, if one side could not be interpreted.
    std::string obstacle;
    /// If BEFORE went out of bounds: how far into the arguments it had gone.
    std::vector<Outcome::Reach> reach = {};
    /// With a difference: whether float arithmetic may have been inexact on either side.
    bool rounded = false;
  };

  Comparison(Prover& prover, Shapes& shapes, const Step& step);

  Result run(const Trial& trial, int64_t maxWork);
  /// The addresses that `run` gives storage unless the trial has others.
  [[nodiscard]] std::map<int, uint64_t> sharedAddresses() const;

  const Function& before;
  const Function& after;
  FloatFreedom floats;
  PassContract contract;
  /// Whether what is left in the arguments is ignored, as it must be for a slice.
  bool comparesOnlyResults = false;
  /// Two values then differ only if just one is NaN, which no lack of accuracy explains.
  bool comparesOnlyNaNs = false;
  /// Set once a run neither agreed nor refuted the step, though BEFORE was defined: why not.
  std::string inconclusive;
  /// Set if BEFORE is an algorithm.
  std::optional<Requirements> requirements;
  /// Of all runs so far.
  int64_t work = 0;

private:
  Outcome interpret(const Function& function, const Inputs& inputs, RunOptions running);
  Outcome interpretAfter(const Inputs& inputs, const Outcome& expected, RunOptions running);
  Result compare(const Trial& trial, int64_t maxWork);
  Result judge(const Trial& trial, const Outcome& expected, const Outcome& actual);
  Result judgeRefusal(const Trial& trial, const Outcome& expected, const Outcome& actual);
  Result excuse(const Difference& difference, const char* freedom);

  const SolverOptions& options;
  Shapes& shapes;
};

} // namespace plumb::internal
