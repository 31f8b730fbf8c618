#pragma once

#include <cstdint>

namespace plumb::internal {

/// The `bits` of a float sum or product that is the step of a reduction whose order is open. A run
/// takes the order of the loops around it.
inline constexpr uint64_t inAnyOrder = 2;

} // namespace plumb::internal
