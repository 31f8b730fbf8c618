#pragma once

#include "verifier/bounded/comparison.h"

namespace plumb::internal {

/// A trial on which the two sides were seen to differ.
struct Failure {
  Trial trial;
  Difference difference;
};

/// Makes the sizes smaller, and the origins and the data 0, while the fault keeps its kind.
/// Shapes are looked for where `admissible` holds.
Failure shrink(Failure failure, Comparison& comparison, Shapes& shapes, Term admissible);

} // namespace plumb::internal
