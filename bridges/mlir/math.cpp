#include "bridges/mlir/importer.h"

#include "ir/typing.h"

namespace plumb::internal {
namespace {

Expr unary(Op op, const Expr& a) { return apply(op, {a}); }

Expr copySign(const Expr& magnitude, const Expr& sign) {
  Type bits = magnitude.type().withKind(Type::UInt);
  Expr top = constant(bits, Wide{1} << (bits.bits - 1));
  return select(less(bitcast(bits, sign), top), unary(Op::Abs, magnitude),
                unary(Op::Neg, unary(Op::Abs, magnitude)));
}

/// Halves go away from zero, or to the even neighbour.
Expr rounded(const Expr& a, bool toEven) {
  Expr size = unary(Op::Abs, a);
  Expr below = unary(Op::Floor, size);
  Expr twice = (size - below) * 2;
  Expr one = constant(a.type(), 1);
  Expr up = toEven ? either(less(one, twice), both(equal(twice, one), equal(below % 2, one)))
                   : atMost(one, twice);
  return copySign(select(up, below + 1, below), a);
}

Expr countBits(llvm::StringRef name, const Expr& a) {
  Type type = a.type();
  Expr count = constant(type, name == "ctpop" ? 0 : type.bits);
  for (int i = 0; i < type.bits; ++i) {
    int bit = name == "cttz" ? type.bits - 1 - i : i;
    Expr value = apply(Op::And, {apply(Op::Shr, {a, constant(type, bit)}), constant(type, 1)});
    count = name == "ctpop"
                ? count + value
                : select(cast(boolType, value), constant(type, type.bits - 1 - i), count);
  }
  return count;
}

/// A negative power is a quotient, rounded toward zero.
Expr integerPower(Importer& importer, Expr base, const Expr& power) {
  Type type = base.type();
  auto is = [&](const Expr& e, int value) { return equal(e, constant(type, value)); };
  Expr isInverse = compareIntegers("slt", power, constant(type, 0));
  importer.assume(negation(both(isInverse, is(base, 0))), FaultKind::Undefined, "divides by zero");
  Expr vanishes = both(isInverse, negation(either(is(base, 1), is(base, -1))));
  Expr product = constant(type, 1);
  for (int bit = 0; bit < type.bits; ++bit) {
    Expr isSet =
        is(apply(Op::And, {apply(Op::Shr, {power, constant(type, bit)}), constant(type, 1)}), 1);
    product = importer.named(select(isSet, product * base, product));
    base = importer.named(base * base);
  }
  return select(vanishes, constant(type, 0), product);
}

/// A float may not hold the exponent, and then loses at least whether it is odd.
Expr powerByInteger(const Expr& base, const Expr& exponent) {
  Expr size =
      cast(base.type(),
           apply(Op::Pow, {cast(f64, unary(Op::Abs, base)), cast(f64, asSigned(exponent))}));
  return select(cast(boolType, cast({Type::UInt, 1}, exponent)), copySign(size, base), size);
}

} // namespace

Expr applyMath(llvm::StringRef name, const Expr& a, const Expr& b) {
  Type type = a.type();
  if (name == "absi") return unary(Op::Abs, asSigned(a));
  if (name == "ctpop" || name == "ctlz" || name == "cttz") return countBits(name, a);
  if (!type.isFloat()) return {};
  // No library has these on halves.
  if (Expr wide = type.bits == 16 && b.type() == type ? applyMath(name, cast(f32, a), cast(f32, b))
                                                      : Expr();
      wide && isLibraryFunction(wide.op()))
    return cast(type, wide);
  for (auto op = uint8_t(Op::Sqrt); op <= uint8_t(Op::Log); ++op)
    if (name == spelling(Op(op))) return unary(Op(op), a);
  Expr infinity = constant(type, 1) / constant(type, 0);
  if (name == "absf") return unary(Op::Abs, a);
  if (name == "powf") return apply(Op::Pow, {a, b});
  if (name == "fpowi") return powerByInteger(a, b);
  if (name == "atan2") return apply(Op::Atan2, {a, b});
  if (name == "isnormal")
    return both(atMost(constantBits(type, uint64_t{1} << unsigned(type.precision() - 1)),
                       unary(Op::Abs, a)),
                less(unary(Op::Abs, a), infinity));
  if (name == "copysign") return copySign(a, b);
  if (name == "rsqrt") return constant(type, 1) / unary(Op::Sqrt, a);
  if (name == "trunc")
    return select(less(a, constant(type, 0)), unary(Op::Ceil, a), unary(Op::Floor, a));
  if (name == "round" || name == "roundeven") return rounded(a, name == "roundeven");
  if (name == "isnan") return notEqual(a, a);
  if (name == "isinf" || name == "isfinite")
    return apply(name == "isinf" ? Op::Eq : Op::Lt, {unary(Op::Abs, a), infinity});
  return {};
}

void importMath(Importer& importer) {
  mlir::Operation* op = importer.op;
  llvm::StringRef name = op->getName().stripDialect();
  if (op->getNumOperands() == 0) importer.unsupported();
  Expr a = importer.operand(0);
  Expr last = importer.operand(op->getNumOperands() - 1);
  Expr value = applyMath(name == "sincos" ? "sin" : name, a, last);
  if (name == "sincos") importer.define(unary(Op::Cos, a), 1);
  if (name == "copysign") importer.function.rules.keepsNaNBits = true;
  if (name == "fma") value = apply(Op::Fma, {a, importer.operand(1), last});
  if (name == "ipowi") value = integerPower(importer, a, last);
  if (!value) importer.unsupported();
  importer.define(value);
  applyFastMath(importer);
}

} // namespace plumb::internal
