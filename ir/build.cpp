#include "ir/build.h"

#include "ir/semantics.h"

namespace plumb::internal {

Expr constantBits(Type type, uint64_t bits) { return Expr::make(Op::Const, type, {}, bits); }

Expr constant(Type type, Wide value) {
  // Index arithmetic makes and drops these all the time.
  constexpr int small = 64;
  static const auto& common = *new std::vector<Expr>([] {
    std::vector<Expr> all;
    for (int n = -small; n <= small; ++n) all.push_back(constantBits(i32, fromInteger(i32, n)));
    return all;
  }());
  if (type == i32 && value >= -small && value <= small) return common[size_t(value + small)];
  static const auto& always = *new Expr(constantBits(boolType, 1));
  if (type == boolType && value == 1) return always;
  uint64_t bits = type.isFloat() ? fromFloat(type, double(value)) : fromInteger(type, value);
  return broadcast(constantBits(type.element(), bits), type.lanes);
}

Expr apply(Op op, std::span<const Expr> operands) {
  Type type = operands.back().type();
  if (op == Op::Eq || op == Op::Ne || op == Op::Lt || op == Op::Le)
    type = boolType.withLanes(type.lanes);
  if (op == Op::Abs && type.kind == Type::UInt) return operands[0];
  if (op == Op::Abs && type.isSigned()) type = type.withKind(Type::UInt);
  if (op == Op::Address) type = u64;
  return Expr::make(op, type, operands);
}

Expr withOperands(const Expr& e, std::span<const Expr> operands) {
  if (e.is(Op::Cast)) return cast(e.type(), operands[0]);
  return Expr::make(e.op(), e.type(), operands, e.bits());
}

Expr cast(Type element, const Expr& e) {
  Type type = element.withLanes(e.type().lanes);
  if (type == e.type() && !e.is(Op::Buffer)) return e;
  if (e.is(Op::Const))
    return constantBits(type, compute(Op::Cast, type, e.type(), e.bits(), 0).bits);
  return Expr::make(Op::Cast, type, {e});
}

Expr bitcast(Type element, const Expr& e) {
  return Expr::make(Op::Bitcast, element.withLanes(e.type().lanes), {e});
}

Expr ramp(const Expr& base, const Expr& stride, int lanes) {
  return Expr::make(Op::Ramp, base.type().withLanes(lanes), {base, stride});
}

Expr broadcast(const Expr& e, int lanes) {
  return e.type().lanes == lanes ? e : Expr::make(Op::Broadcast, e.type().withLanes(lanes), {e});
}

Expr read(const Expr& buffer, std::span<const Expr> coordinates, const Expr& mask) {
  std::vector<Expr> operands{buffer, mask};
  operands.insert(operands.end(), coordinates.begin(), coordinates.end());
  return Expr::make(Op::Read, buffer.type(), operands);
}

Expr load(Type element, const Expr& buffer, const Expr& index, const Expr& mask, int alignment) {
  return Expr::make(Op::Load, element.withLanes(index.type().lanes), {buffer, mask, index},
                    alignment == element.bytes() ? 0 : alignment);
}

Expr withMask(const Expr& access, const Expr& mask) {
  std::vector<Expr> operands(access.operands().begin(), access.operands().end());
  operands[1] = mask;
  return withOperands(access, operands);
}

Expr both(const Expr& a, const Expr& b) {
  if (a.isInt(1)) return b;
  return b.isInt(1) ? a : apply(Op::And, {a, b});
}

} // namespace plumb::internal
