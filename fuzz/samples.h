#pragma once

#include "ir/interp/interpreter.h"
#include "ir/trace.h"

namespace plumb::internal {

/// Runs the stages of a trace that starts from an algorithm, on made-up arguments.
class TraceSamples {
public:
  /// Arguments are chosen by a number below this.
  static constexpr int choices = 12;

  struct Divergence {
    const Step* step = nullptr;
    FaultKind kind = FaultKind::Value;
    std::string message;
  };

  explicit TraceSamples(const Trace& trace) : trace(trace) {}

  /// Finds small arguments that the loops accept, and runs the algorithm. False if it cannot.
  bool choose(int choice);
  /// Of the stage after `step`, from the algorithm.
  std::optional<Divergence> compare(const Step& step);
  /// The first step after which the program runs differently.
  std::optional<Divergence> firstDivergence();
  /// The first element that `actual` gets wrong; it is given the argument and the element.
  [[nodiscard]] std::optional<Divergence>
  firstDifference(const std::function<Value(size_t, size_t)>& actual) const;

  Inputs inputs;
  /// Empty if none were chosen, or a stage could not be run on them.
  std::optional<Outcome> expected;

private:
  [[nodiscard]] const Function& algorithm() const { return *trace.steps[0].before(); }

  const Trace& trace;
};

} // namespace plumb::internal
