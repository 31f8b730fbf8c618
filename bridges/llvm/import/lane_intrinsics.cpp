#include "bridges/llvm/import/lane_intrinsics.h"

namespace plumb::internal {
namespace {

namespace id = llvm::Intrinsic;
using Lanes = LlvmImporter::Lanes;

/// Bit `i` of an integer, as 0 or 1.
Expr bitOf(const Expr& a, int i) {
  return apply(Op::And, {apply(Op::Shr, {a, constant(a.type(), i)}), constant(a.type(), 1)});
}

/// `a` with its groups of so many bits in reverse order.
Expr reversed(const Expr& a, int width) {
  Type type = a.type();
  Expr all = constant(type, 0);
  for (int at = 0; at < type.bits; at += width)
    all = all + apply(Op::And,
                      {apply(Op::Shr, {a, constant(type, at)}), constant(type, (1 << width) - 1)}) *
                    constant(type, Wide{1} << (type.bits - width - at));
  return all;
}

Expr counted(id::ID which, const Expr& a) {
  Type type = a.type();
  Expr count = constant(type, which == id::ctpop ? 0 : type.bits);
  for (int i = 0; i < type.bits; ++i) {
    int rest = type.bits - 1 - i;
    if (which == id::ctpop) count = count + bitOf(a, i);
    if (which == id::ctlz)
      count = select(less(a, constant(type, Wide{1} << i)), count, constant(type, rest));
    if (which == id::cttz)
      count = select(equal(bitOf(a, rest), constant(type, 0)), count, constant(type, rest));
  }
  return count;
}

Expr saturating(Op op, bool isSigned, const Expr& a, const Expr& b) {
  Type type = a.type();
  if (!isSigned) return op == Op::Add ? a + minimum(b, apply(Op::Not, {a})) : a - minimum(a, b);
  Type range = withSign(a).type();
  return select(overflows(op, true, a, b),
                select(less(withSign(a), constant(range, 0)), constant(type, range.min()),
                       constant(type, range.max())),
                apply(op, {a, b}));
}

/// The high half of `a` and `b` side by side, shifted left; or the low half, shifted right.
Expr funnelShift(bool isLeft, const Expr& a, const Expr& b, const Expr& amount) {
  Type type = a.type();
  Expr one = constant(type, 1);
  Expr by = amount % type.bits;
  // In two shifts, since one by the whole width would be poison.
  Expr rest = constant(type, type.bits - 1) - by;
  return isLeft ? apply(Op::Shl, {a, by}) + apply(Op::Shr, {apply(Op::Shr, {b, one}), rest})
                : apply(Op::Shl, {apply(Op::Shl, {a, one}), rest}) + apply(Op::Shr, {b, by});
}

} // namespace

Expr floatIntrinsic(id::ID which, const Lanes& in, Type result) {
  const Expr& a = in[0];
  const Expr& b = in.back();
  Type bits{Type::UInt, a.type().bits};
  auto isNegative = [&](const Expr& e) {
    return less(withSign(bitcast(bits, e)), constant(bits.withKind(Type::Int), 0));
  };
  switch (which) {
  case id::copysign:
    return select(isNegative(b), apply(Op::Neg, {apply(Op::Abs, {a})}), apply(Op::Abs, {a}));
  case id::trunc: return select(isNegative(a), apply(Op::Ceil, {a}), apply(Op::Floor, {a}));
  case id::minimum:
  case id::maximum: {
    Expr isLess = select(equal(a, b), isNegative(a), less(a, b));
    return select(both(equal(a, a), equal(b, b)),
                  which == id::minimum ? select(isLess, a, b) : select(isLess, b, a), a + b);
  }
  case id::fptosi_sat: return truncated(result, cast({Type::Int, result.bits}, a));
  case id::fptoui_sat: return truncated(result, cast({Type::UInt, result.bits}, a));
  default: return {};
  }
}

Expr integerIntrinsic(id::ID which, const Lanes& in) {
  const Expr& a = in[0];
  const Expr& b = in[std::min<size_t>(1, in.size() - 1)];
  switch (which) {
  case id::smin: return withoutSign(minimum(withSign(a), withSign(b)));
  case id::smax: return withoutSign(maximum(withSign(a), withSign(b)));
  case id::umin: return minimum(a, b);
  case id::umax: return maximum(a, b);
  case id::abs:
    return poisonWhere(b.isInt(0) ? boolean(false)
                                  : equal(a, constant(a.type(), withSign(a).type().min())),
                       apply(Op::Abs, {withSign(a)}));
  case id::uadd_sat: return saturating(Op::Add, false, a, b);
  case id::usub_sat: return saturating(Op::Sub, false, a, b);
  case id::sadd_sat: return saturating(Op::Add, true, a, b);
  case id::ssub_sat: return saturating(Op::Sub, true, a, b);
  case id::fshl:
  case id::fshr: return a.type().bits > 1 ? funnelShift(which == id::fshl, a, b, in[2]) : Expr();
  case id::expect: return a;
  case id::bswap: return reversed(a, u8.bits);
  case id::bitreverse: return reversed(a, 1);
  case id::ctpop: return counted(which, a);
  case id::ctlz:
  case id::cttz:
    return poisonWhere(b.isInt(0) ? boolean(false) : equal(a, constant(a.type(), 0)),
                       counted(which, a));
  default: return {};
  }
}

Expr reductionStep(id::ID which, const Expr& a, const Expr& b) {
  auto extreme = [&](id::ID scalar) {
    return truncated(a.type(), integerIntrinsic(scalar, {withoutSign(a), withoutSign(b)}));
  };
  switch (which) {
  case id::vector_reduce_fadd: return a + b;
  case id::vector_reduce_fmul: return a * b;
  case id::vector_reduce_add: return truncated(a.type(), withoutSign(a) + withoutSign(b));
  case id::vector_reduce_mul: return truncated(a.type(), withoutSign(a) * withoutSign(b));
  case id::vector_reduce_and: return apply(Op::And, {a, b});
  case id::vector_reduce_or: return apply(Op::Or, {a, b});
  case id::vector_reduce_xor: return apply(Op::Xor, {a, b});
  case id::vector_reduce_smin: return extreme(id::smin);
  case id::vector_reduce_smax: return extreme(id::smax);
  case id::vector_reduce_umin: return extreme(id::umin);
  case id::vector_reduce_umax: return extreme(id::umax);
  default: return {};
  }
}

} // namespace plumb::internal
