#include "passes/analysis/linear.h"

#include "ir/build.h"

#include <algorithm>

namespace plumb::internal {
namespace {

/// Sums larger than this stay whole, since a shared sum would be taken apart once for each use.
constexpr uint32_t largestSumOpened = 1 << 16;
constexpr Wide largestScale = Wide{1} << 62U;

bool precedes(const Expr& a, const Expr& b) {
  if (a.isSymbol() != b.isSymbol()) return !a.isSymbol();
  if (int order = a.isSymbol() ? a.name().compare(b.name()) : 0; order != 0) return order > 0;
  return a.get()->stableHash < b.get()->stableHash;
}

bool isModest(Wide n) { return -largestScale < n && n < largestScale; }

} // namespace

Linear Linear::of(const Expr& e) {
  Linear linear{e.type()};
  linear.add(e, 1);
  return linear;
}

void Linear::add(const Expr& e, Wide scale) {
  if (isModest(scale) && isModest(constant)) {
    if (std::optional<int64_t> value = e.asInt()) {
      constant += scale * *value;
      return;
    }
    if ((e.is(Op::Add) || e.is(Op::Sub)) &&
        (e.get()->treeSize < largestSumOpened || !e[1].is(e.op()))) {
      add(e[0], scale);
      add(e[1], e.is(Op::Add) ? scale : -scale);
      return;
    }
    for (size_t i = 0; i < 2 && e.is(Op::Mul); ++i)
      if (std::optional<int64_t> factor = e[i].asInt()) {
        add(e[1 - i], scale * *factor);
        return;
      }
  }
  if (auto* found = std::ranges::find(terms, e, &Term::atom); found != terms.end()) {
    found->coefficient += scale;
    if (found->coefficient == 0) terms.erase(found);
    return;
  }
  if (scale == 0) return;
  auto* place =
      std::ranges::find_if(terms, [&](const Term& term) { return precedes(e, term.atom); });
  terms.insert(place, {e, scale});
}

void Linear::add(const Linear& other, Wide scale) {
  constant += other.constant * scale;
  for (const Term& term : other.terms) add(term.atom, term.coefficient * scale);
}

Wide Linear::take(const Expr& atom) {
  auto found = std::ranges::find(terms, atom, &Term::atom);
  if (found == terms.end()) return 0;
  Wide coefficient = found->coefficient;
  terms.erase(found);
  return coefficient;
}

bool Linear::fits() const {
  auto fit = [&](Wide n) { return type.holds(n) && type.holds(-n); };
  return fit(constant) && std::ranges::all_of(terms, fit, &Term::coefficient);
}

Expr Linear::toExpr() const {
  auto scaled = [&](const Expr& atom, Wide n) {
    return n == 1 ? atom : atom * plumb::internal::constant(type, n);
  };
  Expr sum;
  for (const auto& [atom, coefficient] : terms)
    if (coefficient > 0) sum = sum ? sum + scaled(atom, coefficient) : scaled(atom, coefficient);
  Wide rest = constant;
  if (!sum) sum = plumb::internal::constant(type, std::exchange(rest, 0));
  for (const auto& [atom, coefficient] : terms)
    if (coefficient < 0) sum = sum - scaled(atom, -coefficient);
  if (rest == 0) return sum;
  return apply(rest > 0 ? Op::Add : Op::Sub,
               {sum, plumb::internal::constant(type, rest > 0 ? rest : -rest)});
}

} // namespace plumb::internal
