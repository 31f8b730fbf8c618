#include "passes/analysis/bounds.h"

#include "ir/build.h"
#include "ir/error.h"
#include "ir/walk.h"
#include "passes/analysis/linear.h"
#include "passes/analysis/simplify.h"

#include <algorithm>

namespace plumb::internal {
namespace {

/// Moving a sum into a minimum's arms can double the work each time.
constexpr int mostDistributions = 16;
/// Each loop that is eliminated can multiply the size of a bound.
constexpr size_t mostParts = 5000;

/// Null if either is.
Expr combine(Op op, const Expr& a, const Expr& b) {
  return a && b ? simplifyNode(apply(op, {a, b})) : Expr();
}
/// For the end of a minimum or maximum that one bounded operand is enough for.
Expr tighter(Op op, const Expr& a, const Expr& b) { return a && b ? combine(op, a, b) : a ? a : b; }
bool isPoint(const Interval& i) { return i.min && i.min == i.max; }

/// Which ends of an interval are asked for. The others come back null, and cost nothing.
struct Ends {
  bool min = true, max = true;
  [[nodiscard]] Ends swapped() const { return {max, min}; }
  [[nodiscard]] Interval of(const Interval& i) const {
    return {min ? i.min : Expr(), max ? i.max : Expr()};
  }
};

using Ranges = llvm::SmallVector<std::pair<Expr, Interval>, 4>;

class Bounder {
public:
  explicit Bounder(const Ranges& ranges) : ranges(ranges) {}

  Interval of(const Expr& e, Ends wanted = {}) {
    if (const Part* found = done.find(e)) {
      const Part& part = *found;
      if (part.ends.min >= wanted.min && part.ends.max >= wanted.max) return wanted.of(part.bounds);
      if (!wanted.min || !wanted.max) return wanted.of(of(e));
    }
    if (!varies(e)) return wanted.of({e, e});
    if (done.size() > mostParts)
      throw LimitError(concat("a region's bound has more than ", mostParts,
                              " parts; use fewer splits and fuses around it"));
    Interval result = wanted.of(compute(e, wanted));
    done.set(e, {result, wanted});
    return result;
  }

private:
  struct Part {
    Interval bounds;
    Ends ends;
  };

  [[nodiscard]] bool varies(const Expr& e) const {
    return e.readsMemory() ||
           std::ranges::any_of(ranges, [&](const auto& range) { return mentions(e, range.first); });
  }

  Interval compute(const Expr& e, Ends wanted) {
    switch (e.op()) {
    case Op::Var: return std::ranges::find(ranges, e, &Ranges::value_type::first)->second;
    case Op::Add:
    case Op::Sub:
    case Op::Mul: {
      Linear sum = Linear::of(e);
      bool isAtom = sum.terms.size() == 1 && sum.terms[0].atom == e;
      return !sum.fits()     ? Interval{}
             : !isAtom       ? ofSum(sum, wanted)
             : e.is(Op::Mul) ? ofProduct(of(e[0]), of(e[1]))
                             : Interval{};
    }
    case Op::Div:
      if (e[1].asInt().value_or(0) > 0) return withFixed(Op::Div, of(e[0], wanted), e[1]);
      return ofQuotient(of(e[0]), of(e[1]));
    case Op::Mod: return ofRemainder(e);
    case Op::Shr:
      if (int64_t amount = e[1].asInt().value_or(-1); amount >= 0 && amount < 31)
        return of(e[0] / (int64_t{1} << amount), wanted);
      return ofConstants(e);
    case Op::Min:
    case Op::Max: {
      Interval a = of(e[0], wanted);
      Interval b = of(e[1], wanted);
      if (e.is(Op::Min)) return {combine(Op::Min, a.min, b.min), tighter(Op::Min, a.max, b.max)};
      return {tighter(Op::Max, a.min, b.min), combine(Op::Max, a.max, b.max)};
    }
    case Op::Select: return hull(of(e[1], wanted), of(e[2], wanted));
    case Op::Cast:
      // How a distance is written: i32(abs(a - b)).
      if (e[0].is(Op::Abs) && e[0][0].type() == i32)
        return {integer(0), of(maximum(e[0][0], integer(0) - e[0][0])).max};
      return ofMonotonic(e);
    case Op::Shl:
      if (int64_t amount = e[1].asInt().value_or(-1); amount >= 0 && amount < 31)
        return of(e[0] * (int64_t{1} << amount), wanted);
      return ofConstants(e);
    default: return ofConstants(e);
    }
  }

  Interval ofSum(const Linear& sum, Ends wanted) {
    // In min(x + 8, n) - x, the two x move together, which adding intervals would forget.
    for (const auto& [atom, coefficient] : sum.terms) {
      if (!(atom.is(Op::Min) || atom.is(Op::Max)) || atom.readsMemory() ||
          distributions >= mostDistributions)
        continue;
      auto isElsewhereToo = [&](const auto& range) {
        return mentions(atom, range.first) &&
               std::ranges::any_of(sum.terms, [&](const Linear::Term& other) {
                 return other.atom != atom && mentions(other.atom, range.first);
               });
      };
      if (std::ranges::none_of(ranges, isElsewhereToo)) continue;
      ++distributions;
      Linear rest = sum;
      rest.take(atom);
      Expr others = rest.toExpr();
      Expr scale = constant(sum.type, coefficient);
      Op op = (coefficient > 0) == atom.is(Op::Min) ? Op::Min : Op::Max;
      return of(apply(op, {simplify(atom[0] * scale + others), simplify(atom[1] * scale + others)}),
                wanted);
    }
    Linear low{sum.type, sum.constant};
    Linear high = low;
    Ends bounded = wanted;
    for (const auto& [atom, coefficient] : sum.terms) {
      Interval part = of(atom, coefficient < 0 ? wanted.swapped() : wanted);
      if (coefficient < 0) std::swap(part.min, part.max);
      bounded = {bounded.min && part.min, bounded.max && part.max};
      if (bounded.min) low.add(part.min, coefficient);
      if (bounded.max) high.add(part.max, coefficient);
    }
    return {bounded.min && low.fits() ? low.toExpr() : Expr(),
            bounded.max && high.fits() ? high.toExpr() : Expr()};
  }

  /// `op` with a fixed right operand is monotonic, one way or the other.
  static Interval withFixed(Op op, const Interval& a, const Expr& b) {
    Expr first = combine(op, a.min, b);
    Expr last = combine(op, a.max, b);
    if (lowerBound(b).value_or(-1) >= 0) return {first, last};
    if (upperBound(b).value_or(1) <= 0) return {last, first};
    return {combine(Op::Min, first, last), combine(Op::Max, first, last)};
  }

  static Interval ofProduct(const Interval& a, const Interval& b) {
    if (isPoint(a)) return withFixed(Op::Mul, b, a.min);
    return b.min && b.max ? hull(withFixed(Op::Mul, a, b.min), withFixed(Op::Mul, a, b.max))
                          : Interval{};
  }

  static Interval ofQuotient(const Interval& a, const Interval& b) {
    if (!isPoint(b)) {
      Expr largest = combine(Op::Max, a.max, combine(Op::Sub, integer(0), a.min));
      return {combine(Op::Sub, integer(0), largest), largest};
    }
    // A fused loop: [0, n * m) / n is [0, m).
    if (a.min && a.min.isInt(0) && a.max && lowerBound(b.min).value_or(-1) >= 0)
      if (Expr count = simplify(a.max + 1); count.is(Op::Mul))
        for (size_t i = 0; i < 2; ++i)
          if (count[i] == b.min) return {a.min, simplify(count[1 - i] - 1)};
    return withFixed(Op::Div, a, b.min);
  }

  Interval ofRemainder(const Expr& e) {
    Interval a = of(e[0]);
    Interval b = of(e[1]);
    if (isPoint(a) && isPoint(b))
      return {combine(Op::Mod, a.min, b.min), combine(Op::Mod, a.min, b.min)};
    Expr largest = combine(Op::Max, b.max, combine(Op::Sub, integer(0), b.min));
    return {integer(0), combine(Op::Max, combine(Op::Sub, largest, integer(1)), integer(0))};
  }

  /// A coordinate that is worked out in floats or in `i64`, by steps that each keep or reverse the
  /// order of one `i32`, is extreme where that one is.
  Interval ofMonotonic(const Expr& e) {
    Expr source = e[0];
    while (source.type().isFloat() || source.type() == i64) {
      bool isBinary = source.is(Op::Add) || source.is(Op::Sub) || source.is(Op::Mul) ||
                      source.is(Op::Div) || source.is(Op::Min) || source.is(Op::Max);
      bool isUnary =
          source.is(Op::Cast) || source.is(Op::Floor) || source.is(Op::Ceil) || source.is(Op::Neg);
      if (isBinary ? varies(source[1]) && (varies(source[0]) || source.is(Op::Div)) : !isUnary)
        return ofConstants(e);
      source = Expr(source[isBinary && varies(source[1]) ? 1 : 0]);
    }
    Interval range = source.type() == i32 ? of(source) : Interval{};
    if (!range.min || !range.max) return ofConstants(e);
    auto at = [&](const Expr& end) {
      return rewrite(e, [&](const Expr& part) { return part == source ? end : part; });
    };
    return {combine(Op::Min, at(range.min), at(range.max)),
            combine(Op::Max, at(range.min), at(range.max))};
  }

  static Interval ofConstants(const Expr& e) {
    auto end = [](std::optional<Wide> value) {
      return value && i32.holds(*value) ? constant(i32, *value) : Expr();
    };
    return {end(lowerBound(e)), end(upperBound(e))};
  }

  const Ranges& ranges;
  ExprMemo<Part> done;
  int distributions = 0;
};

Interval boundsOf(const Expr& e, const Expr& var, const Interval& range, Ends wanted) {
  if (!e.mayMention(var)) return Bounder({}).of(e, wanted);
  if (isPoint(range)) return Bounder({}).of(simplify(substitute(e, var, range.min)), wanted);
  return Bounder({{var, range}}).of(e, wanted);
}

Trend together(Trend a, Trend b) {
  return a == Trend::Flat ? b : b == Trend::Flat || a == b ? a : Trend::Unknown;
}
Trend reversed(Trend t) {
  return t == Trend::Rising ? Trend::Falling : t == Trend::Falling ? Trend::Rising : t;
}

} // namespace

Interval boundsOf(const Expr& e, const ExprMap<Interval>& ranges) {
  // A variable that stands still is better written in, where it can cancel.
  ExprMap<Expr> points;
  Ranges moving;
  for (const auto& [var, range] : ranges) {
    if (!e.mayMention(var)) continue;
    if (isPoint(range))
      points.emplace(var, range.min);
    else
      moving.emplace_back(var, range);
  }
  return Bounder(moving).of(points.empty() ? e : simplify(substitute(e, points)));
}

Interval boundsOf(const Interval& interval, const Expr& var, const Interval& range) {
  if (isPoint(interval)) return boundsOf(interval.min, var, range, {});
  return {interval.min ? boundsOf(interval.min, var, range, {.max = false}).min : Expr(),
          interval.max ? boundsOf(interval.max, var, range, {.min = false}).max : Expr()};
}

Interval hull(const Interval& a, const Interval& b) {
  return a == b ? a : Interval{combine(Op::Min, a.min, b.min), combine(Op::Max, a.max, b.max)};
}

void addTo(std::optional<Box>& box, const Box& more) {
  if (!box) box = more;
  for (size_t d = 0; d < more.size(); ++d) (*box)[d] = hull((*box)[d], more[d]);
}

bool isBounded(const Box& box) {
  return std::ranges::all_of(box, [](const Interval& i) { return i.min && i.max; });
}

Trend trendOf(const Expr& e, const Expr& var, bool roughly) {
  ExprMap<Trend> done;
  std::function<Trend(const Expr&)> of = [&](const Expr& part) {
    if (!mentions(part, var) || (roughly && part.is(Op::Mod))) return Trend::Flat;
    if (part == var) return Trend::Rising;
    if (auto found = done.find(part); found != done.end()) return found->second;
    Trend trend = Trend::Unknown;
    if (part.is(Op::Add) || part.is(Op::Min) || part.is(Op::Max))
      trend = together(of(part[0]), of(part[1]));
    if (part.is(Op::Sub)) trend = together(of(part[0]), reversed(of(part[1])));
    if ((part.is(Op::Mul) || part.is(Op::Div)) && part[1].is(Op::Const))
      trend = part[1].asInt().value_or(0) >= 0 ? of(part[0]) : reversed(of(part[0]));
    return done[part] = part.type() == i32 ? trend : Trend::Unknown;
  };
  return of(e);
}

} // namespace plumb::internal
