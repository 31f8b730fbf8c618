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
  for (const auto& [variable, range] : ranges) bind(variable, terms.fresh("any", i32));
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

TermInterval Intervals::ofAnyValues(const Expr& e) {
  Term value = evaluate(e).value;
  return {terms.number(std::max(value->min, i32.min())),
          terms.number(std::min(value->max, i32.max()))};
}

TermInterval Intervals::compute(const Expr& e) {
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
  case Op::Shr:
    if (int64_t amount = e[1].asInt().value_or(-1); amount >= 0 && amount < 31)
      return {a.min / (Wide{1} << amount), a.max / (Wide{1} << amount)};
    [[fallthrough]];
  default: return ofAnyValues(e);
  }
}

} // namespace plumb::internal
