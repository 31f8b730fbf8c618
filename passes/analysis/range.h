#pragma once

#include "ir/stmt.h"

/// Constant bounds on integer expressions. They are safe, and tight for sums of minima, maxima
/// and quotients in which the symbolic parts cancel.
namespace plumb::internal {

/// Variables with their symbolic ranges, outermost first; a range may name earlier variables.
using LoopRanges = std::vector<std::pair<Expr, Interval>>;

struct Range {
  std::optional<Wide> min, max;
};

std::optional<Wide> upperBound(const Expr& e, const LoopRanges& loops = {});
std::optional<Wide> lowerBound(const Expr& e, const LoopRanges& loops = {});
inline Range rangeOf(const Expr& e, const LoopRanges& loops = {}) {
  return {lowerBound(e, loops), upperBound(e, loops)};
}
/// For `i32` and `i64`.
bool provablyAtMost(const Expr& a, const Expr& b, const LoopRanges& loops = {});

} // namespace plumb::internal
