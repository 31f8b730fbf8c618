#pragma once

#include "verifier/smt/scalars.h"

namespace plumb::internal::product {

/// Rewrites terms so that those which a vectorizer makes of one another are the same term. It sorts
/// the operands of nested `min`, `max`, `and`, `or` and `xor`, multiplies sums out, takes what the
/// arms of a choice share out of it, says masks with division, undoes tricks with shifts and `or`,
/// and takes the signs out of a product of floats.
class NormalForm {
public:
  NormalForm(Terms& terms, Scalars& scalars) : terms(terms), scalars(scalars) {}
  Term of(Term term);

private:
  Term multipliedOut(Term product);
  Term sorted(Term term);
  Term masked(Term term);
  Term scaledAsInteger(Term product);
  Term withSignsOut(Term term);

  Terms& terms;
  Scalars& scalars;
  TermMap<Term> forms;
};

} // namespace plumb::internal::product
