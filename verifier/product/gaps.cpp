#include "verifier/product/gaps.h"

#include <algorithm>

namespace plumb::internal::product {

std::optional<Gap> Gap::of(Term claim) {
  Term inside = !claim;
  Gap gap{{}, -TermNode::unbounded, TermNode::unbounded};
  for (Term part : inside.is(TermKind::And) ? inside->operands : std::vector{inside}) {
    bool isNegated = part.is(TermKind::Not);
    Term test = isNegated ? part[0] : part;
    if (!test.is(TermKind::AtMostZero) && (isNegated || !test.is(TermKind::IsZero)))
      return std::nullopt;
    Wide bound = test[0].is(TermKind::Sum) ? -test[0]->value : 0;
    Term sum = test[0] + bound;
    if (gap.sum.exists() && gap.sum != sum) return std::nullopt;
    gap.sum = sum;
    if (!isNegated) gap.max = std::min(gap.max, bound);
    if (isNegated || test.is(TermKind::IsZero))
      gap.min = std::max(gap.min, bound + (isNegated ? 1 : 0));
  }
  if (gap.sum->min <= -TermNode::unbounded || gap.sum->max >= TermNode::unbounded)
    return std::nullopt;
  return gap;
}

Term Gap::claim() const {
  Terms& terms = *sum->owner;
  return less(sum, terms.number(min)) || less(terms.number(max), sum);
}

} // namespace plumb::internal::product
