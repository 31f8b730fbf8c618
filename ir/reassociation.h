#pragma once

#include <cstdint>

/// The `bits` of float arithmetic whose rounding the source language leaves open. A run takes the
/// order of the text and of the loops around it, and fuses nothing.
namespace plumb::internal {

/// A sum or product that is the step of a reduction whose order is open.
inline constexpr uint64_t inAnyOrder = 2;
/// Where such a reduction is written out: a later step. Its first operand is the step before.
inline constexpr uint64_t continuesInAnyOrder = 3;
/// A product that may be fused with the sum that uses it.
inline constexpr uint64_t mayBeFused = 4;

} // namespace plumb::internal
