#pragma once

#include "ir/expr.h"

/// Builders that work out the result's type. They simplify nothing, except that a cast of a
/// constant is a constant, which is how the text writes one.
namespace plumb::internal {

Expr constantBits(Type type, uint64_t bits);
/// `value` as a `type`, broadcast if that is a vector.
Expr constant(Type type, Wide value);
inline Expr integer(int64_t value) { return constant(i32, value); }
inline Expr boolean(bool value) { return constant(boolType, value ? 1 : 0); }

/// For every operator whose type follows from its operands.
Expr apply(Op op, std::span<const Expr> operands);
inline Expr apply(Op op, std::initializer_list<Expr> operands) {
  return apply(op, std::span(operands));
}
/// `e` with other operands of the same types.
Expr withOperands(const Expr& e, std::span<const Expr> operands);

/// Keeps the lanes of `e`.
Expr cast(Type element, const Expr& e);
Expr bitcast(Type element, const Expr& e);
Expr ramp(const Expr& base, const Expr& stride, int lanes);
/// Returns `e` itself if it already has that many lanes.
Expr broadcast(const Expr& e, int lanes);
Expr read(const Expr& buffer, std::span<const Expr> coordinates, const Expr& mask = boolean(true));
Expr load(Type element, const Expr& buffer, const Expr& index, const Expr& mask = boolean(true),
          int alignment = 0);
Expr withMask(const Expr& access, const Expr& mask);

inline Expr operator+(const Expr& a, const Expr& b) { return apply(Op::Add, {a, b}); }
inline Expr operator-(const Expr& a, const Expr& b) { return apply(Op::Sub, {a, b}); }
inline Expr operator*(const Expr& a, const Expr& b) { return apply(Op::Mul, {a, b}); }
inline Expr operator/(const Expr& a, const Expr& b) { return apply(Op::Div, {a, b}); }
inline Expr operator%(const Expr& a, const Expr& b) { return apply(Op::Mod, {a, b}); }
inline Expr operator+(const Expr& a, int64_t b) { return a + constant(a.type(), b); }
inline Expr operator-(const Expr& a, int64_t b) { return a - constant(a.type(), b); }
inline Expr operator*(const Expr& a, int64_t b) { return a * constant(a.type(), b); }
inline Expr operator/(const Expr& a, int64_t b) { return a / constant(a.type(), b); }
inline Expr operator%(const Expr& a, int64_t b) { return a % constant(a.type(), b); }
inline Expr minimum(const Expr& a, const Expr& b) { return apply(Op::Min, {a, b}); }
inline Expr maximum(const Expr& a, const Expr& b) { return apply(Op::Max, {a, b}); }
inline Expr clamp(const Expr& e, const Expr& low, const Expr& high) {
  return maximum(minimum(e, high), low);
}
inline Expr equal(const Expr& a, const Expr& b) { return apply(Op::Eq, {a, b}); }
inline Expr notEqual(const Expr& a, const Expr& b) { return apply(Op::Ne, {a, b}); }
inline Expr less(const Expr& a, const Expr& b) { return apply(Op::Lt, {a, b}); }
inline Expr atMost(const Expr& a, const Expr& b) { return apply(Op::Le, {a, b}); }
inline Expr negation(const Expr& a) { return apply(Op::Not, {a}); }
inline Expr either(const Expr& a, const Expr& b) { return apply(Op::Or, {a, b}); }
/// `a && b`, leaving out an operand that is the constant true.
Expr both(const Expr& a, const Expr& b);
inline Expr select(const Expr& condition, const Expr& a, const Expr& b) {
  return apply(Op::Select, {condition, a, b});
}

} // namespace plumb::internal
