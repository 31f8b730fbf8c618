#pragma once

#include "tests/support/programs.h"

namespace plumb::test {

/// Changes a constant, an operator, a bound, a loop's kind or the order of statements, or drops
/// one. Returns false if what it picked could not be changed.
bool mutateProgram(Function& function, Random& random);
/// Changes only what has no effect on a run.
bool mutateHints(Function& function, Random& random);

} // namespace plumb::test
