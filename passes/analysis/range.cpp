#include "passes/analysis/range.h"

#include "ir/build.h"
#include "ir/expr_memo.h"
#include "ir/semantics.h"
#include "passes/analysis/linear.h"
#include "passes/analysis/spot_check.h"

#include <algorithm>
#include <bit>

namespace plumb::internal {
namespace {

using Bound = std::optional<Wide>;

/// Case splits multiply, so each question gets this many steps.
constexpr int stepsPerQuestion = 120;
constexpr Wide largestFactor = Wide{1} << 40U;

Bound larger(Bound a, Bound b) { return a && b ? Bound(std::max(*a, *b)) : std::nullopt; }
Bound smaller(Bound a, Bound b) { return a && b ? std::min(*a, *b) : a ? a : b; }
Bound negated(Bound a) { return a ? Bound(-*a) : std::nullopt; }
bool isSmall(Bound a) { return a && -largestFactor < *a && *a < largestFactor; }
bool isNatural(const Range& r) { return r.min && *r.min >= 0; }

class Ranger {
public:
  explicit Ranger(const LoopRanges& loops) : loops(loops) {}

  /// An upper bound of `sign * e`.
  Bound upper(const Expr& e, int sign) {
    if (isLinearType(e.type())) {
      Linear linear{e.type()};
      linear.add(e, sign);
      return upper(linear);
    }
    Range range = ofAtom(e);
    return sign > 0 ? range.max : negated(range.min);
  }

  Bound upper(Linear sum) {
    if (sum.terms.empty()) return sum.constant;
    if (--steps < 0 || !std::ranges::all_of(
                           sum.terms, [](const Linear::Term& t) { return isSmall(t.coefficient); }))
      return std::nullopt;
    auto find = [&](const auto& test) {
      auto found = std::ranges::find_if(sum.terms, test);
      return found == sum.terms.end() ? Expr() : found->atom;
    };
    // Cases that must all be bounded come before choices of which one will do.
    Expr atom = find([](const Linear::Term& t) {
      return t.atom.is(Op::Select) || t.atom.is(t.coefficient > 0 ? Op::Max : Op::Min);
    });
    bool everyCase = bool(atom);
    if (!atom)
      atom = find([](const Linear::Term& t) { return t.atom.is(Op::Min) || t.atom.is(Op::Max); });
    if (atom) {
      Wide coefficient = sum.take(atom);
      auto arm = [&](size_t fromEnd) {
        Linear part = sum;
        part.add(atom[atom.operands().size() - fromEnd], coefficient);
        return upper(std::move(part));
      };
      Bound first = arm(2);
      if (everyCase) return first ? larger(first, arm(1)) : first;
      return smaller(first, arm(1));
    }
    atom = find([](const Linear::Term& t) {
      return t.atom.is(Op::Div) && t.atom[1].asInt().value_or(0) > 0;
    });
    if (atom) {
      // k * (a / k) lies between a - (k - 1) and a.
      Wide k = atom[1].asInt().value_or(1);
      Wide coefficient = sum.take(atom);
      if (!isSmall(k) || !isSmall(sum.constant)) return std::nullopt;
      Linear scaled{sum.type, coefficient < 0 ? -coefficient * (k - 1) : 0};
      scaled.add(sum, k);
      scaled.add(atom[0], coefficient);
      Bound bound = upper(std::move(scaled));
      return bound ? Bound(divide(*bound, k)) : bound;
    }
    for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop)
      if (Wide coefficient = sum.take(loop->first); coefficient != 0) {
        sum.add(coefficient > 0 ? loop->second.max : loop->second.min, coefficient);
        return upper(std::move(sum));
      }
    Wide total = sum.constant;
    for (const auto& [part, coefficient] : sum.terms) {
      Range range = ofAtom(part);
      Bound end = coefficient > 0 ? range.max : range.min;
      if (!end) return std::nullopt;
      total += coefficient * *end;
    }
    return total;
  }

private:
  /// An operand has steps of its own, so that a long expression loses no bound for its length.
  Range of(const Expr& e) {
    if (const Range* found = operands.find(e)) return *found;
    int outer = steps;
    auto afresh = [&](int sign) {
      steps = stepsPerQuestion;
      return upper(e, sign);
    };
    Range range = isLinearType(e.type()) ? Range{negated(afresh(-1)), afresh(1)} : ofAtom(e);
    steps = outer;
    return operands.set(e, range);
  }

  /// What an operator gives if it neither wraps nor overflows.
  Range ideal(const Expr& e) {
    if (e.is(Op::Const)) return {toInteger(e.type(), e.bits()), toInteger(e.type(), e.bits())};
    if (e.isAccess() || e.operands().empty() || e[0].is(Op::Buffer)) return {};
    if (e.is(Op::Cast)) {
      if (e[0].type().isFloat()) return {};
      return of(e[0]);
    }
    if (e.type().isBool() || e.operands().size() < 2) return {};
    Range a = of(e[e.operands().size() - 2]);
    Range b = of(e.operands().back());
    switch (e.op()) {
    case Op::Mod: {
      Bound divisor = larger(b.max, negated(b.min));
      return {0, divisor ? Bound(std::max<Wide>(*divisor - 1, 0)) : divisor};
    }
    case Op::And:
      if (!isNatural(a) && !isNatural(b)) return {};
      return {0, smaller(isNatural(a) ? a.max : Bound(), isNatural(b) ? b.max : Bound())};
    case Op::Min: return {negated(larger(negated(a.min), negated(b.min))), smaller(a.max, b.max)};
    case Op::Max: return {negated(smaller(negated(a.min), negated(b.min))), larger(a.max, b.max)};
    case Op::Select: return {negated(larger(negated(a.min), negated(b.min))), larger(a.max, b.max)};
    default: return ofArithmetic(e, a, b);
    }
  }

  static Range ofArithmetic(const Expr& e, const Range& a, const Range& b) {
    if (!a.min || !a.max || !b.min || !b.max)
      return (e.is(Op::Mul) || e.is(Op::Div)) && isNatural(a) && isNatural(b) ? Range{0, {}}
                                                                              : Range{};
    auto [low, high, least, most] = std::tuple(*a.min, *a.max, *b.min, *b.max);
    bool shift = least == most && least >= 0 && least < e.type().bits;
    switch (e.op()) {
    case Op::Add: return {low + least, high + most};
    case Op::Sub: return {low - most, high - least};
    case Op::Mul: {
      if (!isSmall(least) || !isSmall(most)) return {};
      auto [min, max] = std::minmax({low * least, low * most, high * least, high * most});
      return {min, max};
    }
    case Op::Div:
      return least == most && least > 0 ? Range{divide(low, least), divide(high, least)}
             : low >= 0 && least >= 0   ? Range{0, high}
                                        : Range{};
    case Op::Shr: return shift ? Range{low >> least, high >> least} : Range{};
    case Op::Shl:
      return shift && low >= 0 && isSmall(high) ? Range{low << least, high << least} : Range{};
    case Op::Or:
    case Op::Xor:
      if (low < 0 || least < 0) return {};
      return {0, (Wide{1} << std::bit_width(uint64_t(std::max(high, most)))) - 1};
    default: return {};
    }
  }

  Range ofAtom(const Expr& e) {
    Type type = e.type();
    Range range = ideal(e);
    bool fits = range.min && range.max && type.holds(*range.min) && type.holds(*range.max);
    bool exact = type.isExact() && !e.is(Op::Shl) && (!e.is(Op::Cast) || type.holds(e[0].type()));
    if (fits || exact) return range;
    // An i32's own range is of no use as a bound, and arithmetic on it would overflow.
    return type.isExact() ? Range{} : Range{type.min(), type.max()};
  }

  const LoopRanges& loops;
  int steps = stepsPerQuestion;
  ExprMemo<Range> operands;
};

} // namespace

std::optional<Wide> upperBound(const Expr& e, const LoopRanges& loops) {
  return Ranger(loops).upper(e, 1);
}

std::optional<Wide> lowerBound(const Expr& e, const LoopRanges& loops) {
  return negated(Ranger(loops).upper(e, -1));
}

bool provablyAtMost(const Expr& a, const Expr& b, const LoopRanges& loops) {
  if (!isLinearType(a.type())) return upperBound(a - b, loops).value_or(1) <= 0;
  if (loops.empty() && exceedsSomewhere(a, b)) return false;
  Linear excess = Linear::of(a);
  excess.add(b, -1);
  return Ranger(loops).upper(std::move(excess)).value_or(1) <= 0;
}

} // namespace plumb::internal
