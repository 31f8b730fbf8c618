#pragma once

#include "tests/support/programs.h"

namespace plumb::test {

/// The text of a pipeline over one image, with one schedule. The schedule may be illegal.
std::string randomPipeline(Random& random);

} // namespace plumb::test
