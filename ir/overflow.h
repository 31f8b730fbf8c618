#pragma once

#include "ir/expr.h"

namespace plumb::internal {

/// Whether the product of two signed integers does not fit their type. It is found by dividing.
Expr productOverflows(const Expr& a, const Expr& b);
/// If `test` is such an expression, the two factors. A prover is better off without the division.
std::optional<std::pair<Expr, Expr>> factorsTestedBy(const Expr& test);

/// Whether the sum or the difference of two integers does not fit their type.
Expr sumOverflows(Op op, const Expr& a, const Expr& b);
/// If `test` is such an expression of signed integers, that sum or difference.
Expr sumTestedBy(const Expr& test);

} // namespace plumb::internal
