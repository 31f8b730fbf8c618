#pragma once

#include "ir/stmt.h"

/// Symbolic interval arithmetic. A null end is unbounded.
namespace plumb::internal {

/// The values that the `i32` `e` takes as `ranges`' variables range and memory holds anything.
Interval boundsOf(const Expr& e, const ExprMap<Interval>& ranges);
/// The least `min` and the greatest `max` as `var` goes over `range`.
Interval boundsOf(const Interval& interval, const Expr& var, const Interval& range);
Interval hull(const Interval& a, const Interval& b);
/// Grows `box`, which is empty if nothing was added yet.
void addTo(std::optional<Box>& box, const Box& more);
bool isBounded(const Box& box);

enum class Trend : uint8_t { Flat, Rising, Falling, Unknown };
/// How `e` moves as `var` grows. If `roughly`, remainders are taken to be flat.
Trend trendOf(const Expr& e, const Expr& var, bool roughly = false);

} // namespace plumb::internal
