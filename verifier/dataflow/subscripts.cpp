#include "verifier/dataflow/subscripts.h"

#include "verifier/symbolic/prover.h"

#include <algorithm>

namespace plumb::internal::dataflow {
namespace {

constexpr size_t mostMonomials = 256;

/// The numbers of a product's factors, in order.
using Monomial = std::vector<uint32_t>;
using Polynomial = std::map<Monomial, Wide>;

void addProduct(Polynomial& sum, const Polynomial& a, const Polynomial& b) {
  for (const auto& [x, m] : a)
    for (const auto& [y, n] : b) {
      Monomial both;
      std::ranges::merge(x, y, std::back_inserter(both));
      Wide product = 0;
      if (__builtin_mul_overflow(m, n, &product) ||
          __builtin_add_overflow(sum[both], product, &sum[both]) || sum.size() > mostMonomials)
        throw Unproved{"a subscript is too long"};
      if (sum[both] == 0) sum.erase(both);
    }
}

Polynomial multipliedOut(Term term) {
  Polynomial sum;
  if (term.is(TermKind::Mul)) {
    addProduct(sum, multipliedOut(term[0]), multipliedOut(term[1]));
  } else if (term.is(TermKind::Sum) || term.is(TermKind::Const)) {
    if (term->value != 0) sum[{}] = term->value;
    for (size_t i = 0; i < term->operands.size(); ++i)
      addProduct(sum, multipliedOut(term[i]), {{{}, term->coefficients[i]}});
  } else {
    sum[{term->id}] = 1;
  }
  return sum;
}

Term termOf(Terms& terms, const Polynomial& polynomial) {
  Term sum = terms.number(0);
  for (const auto& [factors, coefficient] : polynomial) {
    Term product = terms.number(coefficient);
    for (uint32_t factor : factors) product = product * terms.withId(factor);
    sum = sum + product;
  }
  return sum;
}

} // namespace

std::pair<Term, Term> splitAtStride(Term index, Term stride) {
  Terms& terms = *index->owner;
  Polynomial rest = multipliedOut(index);
  Polynomial divisor = multipliedOut(stride);
  if (divisor.empty()) return {terms.number(0), index};
  const auto& [leading, scale] = *std::ranges::max_element(
      divisor, {}, [](const auto& part) { return std::pair(part.first.size(), part.first); });
  Polynomial quotient;
  for (const auto& [factors, coefficient] : rest) {
    if (!std::ranges::includes(factors, leading) || coefficient / scale == 0) continue;
    Monomial others;
    std::ranges::set_difference(factors, leading, std::back_inserter(others));
    quotient[others] = coefficient / scale;
  }
  addProduct(rest, quotient, multipliedOut(stride * -1));
  return {termOf(terms, quotient), termOf(terms, rest)};
}

} // namespace plumb::internal::dataflow
