#include "ir/overflow.h"

#include "ir/build.h"

namespace plumb::internal {

Expr productOverflows(const Expr& a, const Expr& b) {
  Type type = a.type();
  Type wrapping = type.withKind(Type::UInt);
  Expr product = cast(type, cast(wrapping, a) * cast(wrapping, b));
  Expr negatesLeast = both(equal(a, constant(type, -1)), equal(b, constant(type, type.min())));
  return both(notEqual(a, constant(type, 0)),
              either(notEqual(apply(Op::TruncDiv, {product, a}), b), negatesLeast));
}

std::optional<std::pair<Expr, Expr>> factorsTestedBy(const Expr& test) {
  if (!test.is(Op::And) || !test[0].is(Op::Ne) || !test[1].is(Op::Or) || !test[1][0].is(Op::Ne) ||
      !test[1][0][0].is(Op::TruncDiv))
    return std::nullopt;
  const Expr& a = test[0][0];
  const Expr& b = test[1][0][1];
  if (a.type() != b.type() || !a.type().isSigned() || a.type().isVector()) return std::nullopt;
  // A cast of a constant that was put in later is not folded, so both forms are tried.
  Expr product = test[1][0][0][0];
  auto isCastOf = [](const Expr& operand, const Expr& factor) {
    return operand.type() == factor.type().withKind(Type::UInt) &&
           (operand.is(Op::Cast) ? operand[0] == factor : operand == cast(operand.type(), factor));
  };
  Expr model = productOverflows(a, b);
  bool matches = product.is(Op::Cast) && product[0].is(Op::Mul) && isCastOf(product[0][0], a) &&
                 isCastOf(product[0][1], b) && test[1][0][0][1] == a && test[0] == model[0] &&
                 test[1][1] == model[1][1];
  return matches ? std::optional(std::pair(a, b)) : std::nullopt;
}

Expr wrapsAround(Op op, const Expr& a, const Expr& b) {
  Type type = a.type();
  Type bits = type.withKind(Type::UInt);
  Expr zero = constant(type, 0);
  Expr wrapped = cast(type, apply(op, {cast(bits, a), cast(bits, b)}));
  if (op == Op::Mul) return both(notEqual(a, zero), notEqual(wrapped / a, b));
  if (op == Op::Add) return notEqual(less(b, zero), less(wrapped, a));
  return type.isSigned() ? notEqual(less(zero, b), less(wrapped, a)) : less(a, b);
}

Expr operationTestedBy(const Expr& test) {
  auto ifTested = [&](Op op, const Expr& a, const Expr& b) {
    bool fits = a.type() == b.type() && (a.type() == u64 || (a.type() == i64 && op != Op::Mul));
    return fits && wrapsAround(op, a, b) == test ? apply(op, {a, b}) : Expr();
  };
  if (test.is(Op::And) && test[0].is(Op::Ne) && test[1].is(Op::Ne))
    return ifTested(Op::Mul, test[0][0], test[1][1]);
  if (!test.is(Op::Ne) || !test[0].is(Op::Lt) || !test[1].is(Op::Lt)) return {};
  Expr sum = ifTested(Op::Add, test[1][1], test[0][0]);
  return sum ? sum : ifTested(Op::Sub, test[1][1], test[0][1]);
}

} // namespace plumb::internal
