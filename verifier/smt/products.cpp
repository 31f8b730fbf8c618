// Flat indices are sums of coordinates times strides. A solver that leaves products uninterpreted
// cannot see that two such sums agree part by part, so that case is spelt out for it.

#include "verifier/smt/terms.h"

#include <algorithm>

namespace plumb::internal {
namespace {

constexpr size_t mostProducts = 4;

struct Product {
  Term term;
  Wide coefficient;
};

std::vector<Product> productsIn(Term sum) {
  if (sum.is(TermKind::Mul)) return {{sum, 1}};
  std::vector<Product> products;
  for (size_t i = 0; sum.is(TermKind::Sum) && i < sum->operands.size(); ++i)
    if (sum[i].is(TermKind::Mul)) products.push_back({sum[i], sum->coefficients[i]});
  return products;
}

/// The same sum with one pair `a * s + b * s` written as `(a + b) * s`; itself if it has none.
Term withOneFactorOut(Term sum) {
  std::vector<Product> products = productsIn(sum);
  for (size_t p = 0; p < products.size(); ++p)
    for (size_t q = 0; q < p; ++q)
      for (size_t sides = 0; sides < 4; ++sides) {
        auto [a, m] = products[p];
        auto [b, n] = products[q];
        size_t i = sides / 2;
        size_t j = sides % 2;
        if (a[i] == b[j]) return sum - a * m - b * n + (a[1 - i] * m + b[1 - j] * n) * a[i];
      }
  return sum;
}

} // namespace

Term sameIndex(Term a, Term b) {
  Terms& terms = *a->owner;
  Term difference = a - b;
  for (Term merged = withOneFactorOut(difference); merged != difference;
       merged = withOneFactorOut(difference))
    difference = merged;
  Term equal = isZero(difference);
  std::vector<Product> products = productsIn(difference);
  if (products.size() < 2 || products.size() > mostProducts) return equal;

  for (Term stride : products[0].term->operands) {
    Term rest = difference;
    Term multiple = terms.number(0);
    Term factors = terms.truth(true);
    for (auto [product, coefficient] : products) {
      Term cofactor = terms.number(0);
      Term found = terms.truth(false);
      for (size_t i = 0; i < 2; ++i)
        for (int sign : {1, -1}) {
          Term matches = same(product[i] * sign, stride);
          cofactor = ite(matches, product[1 - i] * sign, cofactor);
          found = found || matches;
        }
      rest = rest - product * coefficient;
      multiple = multiple + cofactor * coefficient;
      factors = factors && found;
    }
    equal = equal || (factors && isZero(multiple) && isZero(rest));
  }
  return equal;
}

} // namespace plumb::internal
