#pragma once

#include "verifier/bounded/shapes.h"

namespace plumb::internal {

/// Of those that could be a coordinate.
int64_t largestConstantIn(const Function& function);

/// Shapes worth trying, roughly from small to large: sizes and origins on both sides of the
/// constants in the two programs. They may not meet the programs' requirements.
std::vector<Shape> wishesFor(const Shapes& shapes, const Function& before, const Function& after);

} // namespace plumb::internal
