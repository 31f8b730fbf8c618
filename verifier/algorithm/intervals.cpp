#include "verifier/algorithm/intervals.h"

#include "ir/walk.h"

#include <algorithm>

namespace plumb::internal {
namespace {

TermInterval spanning(Term a, Term b) { return {minimum(a, b), maximum(a, b)}; }

Term largestMagnitude(const TermInterval& i) { return maximum(i.max, i.min * -1); }

} // namespace

TermInterval hull(const TermInterval& a, const TermInterval& b) {
  return {minimum(a.min, b.min), maximum(a.max, b.max)};
}

void Intervals::setRanges(ExprMap<TermInterval> variables) {
  ranges = std::move(variables);
  done.clear();
}

Symbolic Intervals::access(const Expr& e) { return sound(terms.fresh("data", e.type())); }

bool Intervals::varies(const Expr& e) const {
  return e.readsMemory() ||
         std::ranges::any_of(ranges, [&](const auto& range) { return mentions(e, range.first); });
}

TermInterval Intervals::of(const Expr& e) {
  if (auto found = done.find(e); found != done.end()) return found->second;
  TermInterval result = varies(e) ? compute(e) : TermInterval{evaluate(e).value, evaluate(e).value};
  return done[e] = result;
}

bool Intervals::isExact(const Expr& e) const {
  if (e.is(Op::Var) || !varies(e)) return true;
  if (e.is(Op::Add) || e.is(Op::Sub)) {
    bool sharesAVariable = std::ranges::any_of(ranges, [&](const auto& range) {
      return mentions(e[0], range.first) && mentions(e[1], range.first);
    });
    return !sharesAVariable && isExact(e[0]) && isExact(e[1]);
  }
  if (!e.is(Op::Mul) && !e.is(Op::Div) && !e.is(Op::Min) && !e.is(Op::Max)) return false;
  return varies(e[1]) ? !e.is(Op::Div) && !varies(e[0]) && isExact(e[1]) : isExact(e[0]);
}

TermInterval Intervals::ofAnyValues(const Expr& e) {
  auto [min, max] = values.of(e);
  return {terms.number(min), terms.number(max)};
}

std::optional<std::array<Term, 2>> Intervals::atEnds(const Expr& e) {
  if (e.type() == i32) return std::array{of(e).min, of(e).max};
  if (!varies(e)) return std::array{evaluate(e).value, evaluate(e).value};
  constexpr std::array ordering{Op::Cast, Op::Floor, Op::Ceil, Op::Neg, Op::Add,
                                Op::Sub,  Op::Mul,   Op::Div,  Op::Min, Op::Max};
  if ((!e.type().isFloat() && e.type() != i64) || std::ranges::count(ordering, e.op()) == 0)
    return std::nullopt;
  if (e.operands().size() == 2 && varies(e[1]) && (varies(e[0]) || e.is(Op::Div)))
    return std::nullopt;
  auto a = atEnds(e[0]);
  auto b = e.operands().size() == 2 ? atEnds(e[1]) : a;
  if (!a || !b) return std::nullopt;
  auto at = [&](size_t end) {
    return prover.scalars.apply(e.op(), e.type(), e[0].type(), a->at(end), b->at(end));
  };
  return std::array{at(0), at(1)};
}

TermInterval Intervals::compute(const Expr& e) {
  if (auto ends = e.is(Op::Cast) ? atEnds(e[0]) : std::nullopt)
    return spanning(prover.scalars.convert(i32, e[0].type(), ends->at(0)),
                    prover.scalars.convert(i32, e[0].type(), ends->at(1)));
  if (e.is(Op::Var)) return ranges.at(e);
  if (e.is(Op::Select)) return hull(of(e[1]), of(e[2]));
  if (e.is(Op::Cast) && e[0].is(Op::Abs) && e[0][0].type() == i32)
    return {terms.number(0), largestMagnitude(of(e[0][0]))};
  if (e.isAccess() || e.operands().size() != 2 || e[0].type() != i32) return ofAnyValues(e);

  TermInterval a = of(e[0]);
  TermInterval b = of(e[1]);
  switch (e.op()) {
  case Op::Add: return {a.min + b.min, a.max + b.max};
  case Op::Sub: return {a.min - b.max, a.max - b.min};
  case Op::Mul:
    return hull(spanning(a.min * b.min, a.max * b.min), spanning(a.min * b.max, a.max * b.max));
  case Op::Div:
    return varies(e[1]) ? TermInterval{largestMagnitude(a) * -1, largestMagnitude(a)}
                        : spanning(a.min / b.min, a.max / b.min);
  case Op::Mod: return {terms.number(0), maximum(largestMagnitude(b) - 1, terms.number(0))};
  case Op::Min: return {minimum(a.min, b.min), minimum(a.max, b.max)};
  case Op::Max: return {maximum(a.min, b.min), maximum(a.max, b.max)};
  case Op::Shl:
    if (int64_t amount = e[1].asInt().value_or(-1); amount >= 0 && amount < 31)
      return {a.min * (Wide{1} << amount), a.max * (Wide{1} << amount)};
    return ofAnyValues(e);
  case Op::Shr:
    if (int64_t amount = e[1].asInt().value_or(-1); amount >= 0 && amount < 31)
      return {a.min / (Wide{1} << amount), a.max / (Wide{1} << amount)};
    [[fallthrough]];
  default: return ofAnyValues(e);
  }
}

} // namespace plumb::internal
