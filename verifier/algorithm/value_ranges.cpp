#include "verifier/algorithm/value_ranges.h"

#include "ir/semantics.h"

#include <algorithm>
#include <bit>

namespace plumb::internal {
namespace {

using Range = ValueRanges::Range;

constexpr Wide largestFactor = Wide{1} << 40U;

/// The limits of a type that may not overflow are no bounds to compute with.
bool isBounded(Type type, const Range& r) {
  return !type.isExact() || (type.min() < r.min && r.max < type.max());
}

bool isSmall(const Range& r) { return -largestFactor < r.min && r.max < largestFactor; }

std::optional<Range> ofArithmetic(Op op, Type type, const Range& a, const Range& b) {
  bool isShift = b.min == b.max && b.min >= 0 && b.min < type.bits;
  switch (op) {
  case Op::Add: return Range{a.min + b.min, a.max + b.max};
  case Op::Sub: return Range{a.min - b.max, a.max - b.min};
  case Op::Mul: {
    if (!isSmall(a) || !isSmall(b)) return std::nullopt;
    auto [min, max] = std::minmax({a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max});
    return Range{min, max};
  }
  case Op::Div:
    if (b.min == b.max && b.min > 0) return Range{divide(a.min, b.min), divide(a.max, b.min)};
    return a.min >= 0 && b.min >= 0 ? std::optional(Range{0, a.max}) : std::nullopt;
  case Op::Shr:
    return isShift ? std::optional(Range{a.min >> b.min, a.max >> b.min}) : std::nullopt;
  case Op::Shl:
    if (!isShift || a.min < 0 || !isSmall(a)) return std::nullopt;
    return Range{a.min << b.min, a.max << b.min};
  case Op::Or:
  case Op::Xor:
    if (a.min < 0 || b.min < 0) return std::nullopt;
    return Range{0, (Wide{1} << std::bit_width(uint64_t(std::max(a.max, b.max)))) - 1};
  default: return std::nullopt;
  }
}

} // namespace

Range ValueRanges::of(const Expr& e) {
  if (auto found = done.find(e); found != done.end()) return found->second;
  Type type = e.type();
  std::optional<Range> range = type.isBool() ? std::nullopt : ideal(e);
  bool fits = range && type.holds(range->min) && type.holds(range->max);
  return done[e] = fits ? *range : Range{type.min(), type.max()};
}

std::optional<Range> ValueRanges::ideal(const Expr& e) {
  Type type = e.type();
  if (e.is(Op::Const)) return Range{toInteger(type, e.bits()), toInteger(type, e.bits())};
  if (e.is(Op::Cast)) {
    if (e[0].type().isFloat()) return std::nullopt;
    Range source = of(e[0]);
    return isBounded(e[0].type(), source) ? std::optional(source) : std::nullopt;
  }
  if (e.isAccess() || e.operands().size() < 2) return std::nullopt;
  Range a = of(e[e.operands().size() - 2]);
  Range b = of(e.operands().back());
  switch (e.op()) {
  case Op::Min: return Range{std::min(a.min, b.min), std::min(a.max, b.max)};
  case Op::Max: return Range{std::max(a.min, b.min), std::max(a.max, b.max)};
  case Op::Select: return Range{std::min(a.min, b.min), std::max(a.max, b.max)};
  case Op::Mod:
    return Range{0, isBounded(type, b) ? std::max({b.max, -b.min, Wide{1}}) - 1 : type.max()};
  case Op::And:
    if (a.min < 0 && b.min < 0) return std::nullopt;
    return Range{0, std::min(a.min < 0 ? b.max : a.max, b.min < 0 ? a.max : b.max)};
  default:
    return isBounded(type, a) && isBounded(type, b) ? ofArithmetic(e.op(), type, a, b)
                                                    : std::nullopt;
  }
}

} // namespace plumb::internal
