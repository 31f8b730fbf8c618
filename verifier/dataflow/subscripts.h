#pragma once

#include "verifier/smt/terms.h"

namespace plumb::internal::dataflow {

/// A guess at `q` and `r` such that `index` is `q * stride + r`. That equation always holds, and
/// the caller finds out whether `r` is less than a stride. For example, `(y + 1) * n + x` and `n`
/// give `y + 1` and `x`.
std::pair<Term, Term> splitAtStride(Term index, Term stride);

} // namespace plumb::internal::dataflow
