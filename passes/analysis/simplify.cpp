#include "passes/analysis/simplify.h"

#include "ir/build.h"
#include "ir/semantics.h"
#include "ir/walk.h"
#include "passes/analysis/linear.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace plumb::internal {
namespace {

/// Pruning compares every pair.
constexpr size_t mostOperandsPruned = 24;
constexpr size_t mostRemembered = 1 << 9;

using Operands = llvm::SmallVector<Expr, 8>;

Expr foldConstants(const Expr& e) {
  if (e.type().isVector() || e.is(Op::PoisonIf) || e.is(Op::Fma) || e.operands().empty() ||
      !std::ranges::all_of(e.operands(), [](const Expr& operand) { return operand.is(Op::Const); }))
    return {};
  Computed result = compute(e.op(), e.type(), e[0].type(), e[0].bits(), e.operands().back().bits());
  return result.poison || result.overflow ? e : constantBits(e.type(), result.bits);
}

Expr normalised(const Linear& sum, const Expr& otherwise) {
  return sum.fits() ? sum.toExpr() : otherwise;
}

Expr simplifyDivision(const Expr& e, int64_t divisor) {
  Linear rest = Linear::of(e[0]);
  Linear whole{e.type()};
  if (!rest.fits()) return e;
  for (const auto& [atom, coefficient] : decltype(rest.terms)(rest.terms))
    if (coefficient % divisor == 0) whole.add(atom, rest.take(atom) / divisor);
  whole.constant = e.is(Op::Mod) || rest.terms.empty() ? divide(rest.constant, divisor)
                                                       : rest.constant / divisor;
  rest.constant -= whole.constant * divisor;
  Expr part = rest.toExpr();
  Range range = rangeOf(part);
  bool isRemainder = range.min.value_or(-1) >= 0 && range.max.value_or(divisor) < divisor;
  if (e.is(Op::Mod)) return isRemainder ? part : part % e[1];
  if (!isRemainder) whole.add(part / e[1], 1);
  return normalised(whole, e);
}

void collectOperands(const Expr& e, Op op, Operands& operands) {
  if (!e.is(op) || operands.size() > mostOperandsPruned) {
    operands.push_back(e);
    return;
  }
  collectOperands(e[0], op, operands);
  collectOperands(e[1], op, operands);
}

/// A chain of minima grows by one operand at a time, so most of its pairs were compared before.
bool isAtMost(const Expr& a, const Expr& b) {
  struct Comparison {
    Expr a, b;
    bool holds = false;
  };
  thread_local std::vector<Comparison> known(mostRemembered);
  Comparison& slot = known[(a.get()->stableHash * 3 + b.get()->stableHash) % mostRemembered];
  if (slot.a != a || slot.b != b) slot = {a, b, provablyAtMost(a, b)};
  return slot.holds;
}

Expr simplifyExtreme(const Expr& e) {
  Operands operands;
  collectOperands(e, e.op(), operands);
  if (operands.size() > mostOperandsPruned) return e;
  auto wins = [&](const Expr& a, const Expr& b) {
    return e.is(Op::Min) ? isAtMost(a, b) : isAtMost(b, a);
  };
  Operands kept;
  for (const Expr& operand : operands) {
    if (std::ranges::any_of(kept, [&](const Expr& other) { return wins(other, operand); }))
      continue;
    llvm::erase_if(kept, [&](const Expr& other) { return wins(operand, other); });
    kept.push_back(operand);
  }
  if (kept.size() == operands.size()) return e;
  Expr result = kept[0];
  for (const Expr& operand : std::span(kept).subspan(1)) result = apply(e.op(), {result, operand});
  return result;
}

Expr simplifyComparison(const Expr& e) {
  Range difference = rangeOf(e[0] - e[1]);
  Wide low = difference.min.value_or(-1);
  Wide high = difference.max.value_or(1);
  if (e.is(Op::Lt)) return high < 0 ? boolean(true) : low >= 0 ? boolean(false) : e;
  if (e.is(Op::Le)) return high <= 0 ? boolean(true) : low > 0 ? boolean(false) : e;
  if (low > 0 || high < 0) return boolean(e.is(Op::Ne));
  return low == 0 && high == 0 ? boolean(e.is(Op::Eq)) : e;
}

Expr simplifyLogic(const Expr& e) {
  int64_t neutral = e.is(Op::And) ? 1 : 0;
  for (size_t i = 0; i < 2; ++i) {
    if (e[i].isInt(neutral) || e[0] == e[1]) return e[1 - i];
    if (e[i].isInt(1 - neutral)) return e[i];
  }
  return e;
}

/// Bounds are simplified over and over, and comparing them is most of what lowering costs.
template <Expr (*Simplification)(const Expr&)> Expr remembered(const Expr& e) {
  thread_local std::vector<std::pair<Expr, Expr>> results(mostRemembered);
  auto& [original, simplified] = results[e.get()->place % mostRemembered];
  if (original == e) return simplified;
  simplified = Simplification(e);
  original = e;
  return simplified;
}

Expr simplifyOnce(const Expr& e) {
  if (e.is(Op::Select)) return e[0].isInt(1) || e[1] == e[2] ? e[1] : e[0].isInt(0) ? e[2] : e;
  if (Expr folded = foldConstants(e)) return folded;
  if (e.type() == boolType && (e.is(Op::And) || e.is(Op::Or))) return simplifyLogic(e);
  if (e.readsMemory() || !isLinearType(e[0].type()) || e[0].is(Op::Buffer)) return e;
  switch (e.op()) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul: return normalised(Linear::of(e), e);
  case Op::Div:
  case Op::Mod: {
    int64_t divisor = e[1].asInt().value_or(0);
    return divisor > 0 ? simplifyDivision(e, divisor) : e;
  }
  case Op::Min:
  case Op::Max: return simplifyExtreme(e);
  case Op::Eq:
  case Op::Ne:
  case Op::Lt:
  case Op::Le: return simplifyComparison(e);
  default: return e;
  }
}

Expr simplifyAll(const Expr& e) {
  // What is forgotten would be done again for each use, which only a small tree can afford.
  constexpr uint32_t smallTree = 2000;
  return e.get()->treeSize < smallTree ? simplifyNode(mapOperands(e, simplify))
                                       : rewrite(e, simplifyNode);
}

} // namespace

Expr simplifyNode(const Expr& e) { return e.operands().empty() ? e : remembered<simplifyOnce>(e); }

Expr simplify(const Expr& e) { return e.operands().empty() ? e : remembered<simplifyAll>(e); }

void Surroundings::setValue(const Expr& var, const Expr& value) {
  if (expanded.find(var) != nullptr) expanded.clear();
  values.set(var, value);
}

void Surroundings::bind(const Let& let) {
  setValue(let.var, let.value.readsMemory() ? let.var : let.value);
}

void Surroundings::enter(const For& loop) {
  setValue(loop.var, loop.var);
  ranges.emplace_back(loop.var, Interval{expand(loop.begin), expand(loop.end - 1)});
}

Expr Surroundings::expand(const Expr& e) const {
  if (e.is(Op::Const)) return e;
  if (const Expr* found = expanded.find(e)) return *found;
  if (const Expr* value = e.is(Op::Var) ? values.find(e) : nullptr)
    return expanded.set(e, *value == e ? e : expand(*value));
  return expanded.set(e,
                      simplifyNode(mapOperands(e, [&](const Expr& part) { return expand(part); })));
}

std::optional<Wide> Surroundings::upperBound(const Expr& e) const {
  return internal::upperBound(expand(e), ranges);
}

std::optional<int64_t> Surroundings::constantValue(const Expr& e) const {
  if (!isLinearType(e.type()) || e.readsMemory()) return std::nullopt;
  Expr whole = expand(e);
  std::optional<Wide> high = internal::upperBound(whole);
  if (!high || !e.type().holds(*high) || lowerBound(whole) != high) return std::nullopt;
  return int64_t(*high);
}

} // namespace plumb::internal
