#pragma once

#include "verifier/bounded/shapes.h"

namespace plumb::internal {

/// Of those that could be a coordinate.
int64_t largestConstantIn(const Function& function);

/// Shapes worth trying, roughly from small to large: sizes and origins on both sides of the
/// constants in the two programs. They may not meet the programs' requirements.
std::vector<Shape> candidateShapes(const Shapes& shapes, const Function& before,
                                   const Function& after);

/// Shapes for programs whose sizes are scalar arguments: the scalars in many mixtures, small and
/// huge, with buffers a little longer than the small ones.
std::vector<Shape> mixturesFor(const Shapes& shapes);

/// Shapes in which one loop or another is likely to have about `trips` trips, and the rest `few`.
std::vector<Shape> longRunsFor(const Shapes& shapes, int64_t trips, int64_t few);
/// One extent is long, since a matrix's rows may be another buffer's columns.
std::vector<Shape> loneLongExtentsFor(const Shapes& shapes, int64_t trips);
/// Runs that end at, or just past, a constant that only one side has.
std::vector<Shape> thresholdRunsFor(const Shapes& shapes, const Function& before,
                                    const Function& after);
/// Each scalar, at each constant that something is tested to equal, as in a switch.
std::vector<Shape> casesFor(const Shapes& shapes, const Function& before, const Function& after);

} // namespace plumb::internal
