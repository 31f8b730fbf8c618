#pragma once

#include "ir/expr.h"

namespace plumb::internal {

/// Whether the product of two signed integers does not fit their type. It is found by dividing.
Expr productOverflows(const Expr& a, const Expr& b);
/// If `test` is such an expression, the two factors. A prover is better off without the division.
std::optional<std::pair<Expr, Expr>> factorsTestedBy(const Expr& test);

/// Whether a sum, a difference, or an unsigned product does not fit its operands' type.
Expr wrapsAround(Op op, const Expr& a, const Expr& b);
/// If `test` is such an expression on 64 bits, and not just a comparison, the operation that it
/// tests.
Expr operationTestedBy(const Expr& test);

} // namespace plumb::internal
