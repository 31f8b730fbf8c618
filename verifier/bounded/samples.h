#pragma once

#include "verifier/bounded/shapes.h"

namespace plumb::internal {

enum class Samples : uint8_t {
  Whole,     ///< as Small, but floats are whole numbers, whose sums and products are exact
  Small,     ///< small enough that `i32` arithmetic seldom overflows
  Wild,      ///< any bits, and often the ends of the type
  Sparse,    ///< integers are mostly 0, so that long stretches pass between like values
  Tiny,      ///< as Small, but floats are near 0, where a `tanh` or a softmax is not flat
  MinusZero, ///< as Small, but each float is -0, which only a sum of nothing else gives
  // In these, all integers are alike, so that a sum grows as fast as it can.
  Greatest, ///< as signed
  Least,    ///< as signed
  AllOnes,
};

/// Fills in the data. An element's value depends only on its place in its buffer, counted from
/// the first element, so a shape that shrinks keeps its data.
void fillWithSamples(Inputs& inputs, const std::vector<Parameter>& parameters, const Shapes& shapes,
                     Samples samples, uint64_t seed = 0);

} // namespace plumb::internal
