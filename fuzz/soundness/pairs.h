#pragma once

#include "fuzz/random.h"

#include <string>

namespace plumb::internal {

/// Two modules that define `@f`. On any arguments, BEFORE ends, is defined, and leaves nothing open
/// but which NaN a float is.
struct ProgramPair {
  /// The idiom that was mutated, or the pass that was run.
  std::string origin;
  std::string before, after;
  /// If there are any, they are yet to be run on `after`, or on `before` if that is empty.
  std::string passes = {};
};

ProgramPair randomPair(Random& random);
/// The same, always with `passes` that are worth running on `before`, and no `after`.
ProgramPair randomProgramAndPasses(Random& random);

} // namespace plumb::internal
