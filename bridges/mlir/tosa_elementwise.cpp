// The ops of tosa that compute each element from one element of each operand.

#include "bridges/mlir/tosa.h"

#include <llvm/ADT/StringSwitch.h>
#include <mlir/IR/TypeUtilities.h>

namespace plumb::internal::tosa {
namespace {

using MemRef = Importer::MemRef;
using llvm::StringRef;
using Payload = std::function<Expr(const Importer::Lanes& operands, const Point& at)>;

/// On the first `count` operands. A dimension of size 1 is stretched to the others' size.
void define(Importer& importer, unsigned count, const Payload& payload) {
  std::vector<MemRef> operands;
  for (unsigned i = 0; i < count; ++i) operands.push_back(tensorOf(importer, i));
  Point sizes(operands[0].sizes.size(), number(1));
  for (const MemRef& operand : operands) {
    if (operand.sizes.size() != sizes.size()) importer.unsupported("operands of two ranks");
    for (auto [size, own] : llvm::zip(sizes, operand.sizes)) {
      if (own.isInt(1) || own == size) continue;
      if (size.isInt(1) || (own.is(Op::Const) && !size.is(Op::Const)))
        size = own;
      else if (!size.is(Op::Const))
        size = importer.named(select(equal(size, number(1)), own, size));
    }
  }
  for (const MemRef& operand : operands)
    for (auto [size, own] : llvm::zip(sizes, operand.sizes))
      if (!own.isInt(1) && own != size)
        importer.assume(either(equal(own, size), equal(own, number(1))), FaultKind::Undefined,
                        "has operands whose sizes differ");
  importer.define(importer.generate(importer.resultType(), sizes, [&](const Point& at) {
    Importer::Lanes values;
    for (const MemRef& operand : operands) {
      Point place = at;
      for (auto [i, size, own] : llvm::zip(place, sizes, operand.sizes))
        if (own != size) i = own.isInt(1) ? number(0) : select(equal(own, number(1)), number(0), i);
      values.push_back(elementOf(importer, operand, place));
    }
    return payload(values, at);
  }));
}

bool isSet(const Importer& importer, StringRef attribute) {
  return importer.op->getAttrOfType<mlir::BoolAttr>(attribute).getValue();
}

Expr signExtended(const Expr& e) { return cast(u64, asSigned(e)); }

Expr shiftedRight(const Expr& e, const Expr& amount) {
  return cast(e.type(), apply(Op::Shr, {asSigned(e), asSigned(cast(e.type(), amount))}));
}

/// A wide integer as a narrower one; poison if it does not fit.
Expr narrowed(Type type, const Expr& wide) {
  return withFlags("trunci", {.nsw = true}, wide, wide, cast(type, wide));
}

Expr clipped(Importer& importer, const Expr& e, Wide least, Wide most) {
  return combine(importer, "minsi", combine(importer, "maxsi", e, constant(e.type(), least)),
                 constant(e.type(), most));
}

/// `(value * multiplier) >> shift`, rounded to the nearest.
Expr scaled(Importer& importer, const Expr& value, const Expr& multiplier, const Expr& shift) {
  std::string mode = textOf(importer.op->getAttr("rounding_mode"));
  if (StringRef(mode).contains("INEXACT")) importer.unsupported("inexact rounding");
  auto whole = [](int64_t n) { return constant(u64, n); };
  Expr amount = cast(u64, shift);
  Expr wide = signExtended(value);
  Expr half = apply(Op::Shr, {apply(Op::Shl, {whole(1), amount}), whole(1)});
  Expr sum = wide * signExtended(multiplier) + half;
  if (StringRef(mode).contains("DOUBLE"))
    sum = sum +
          select(less(whole(31), amount),
                 select(compareIntegers("slt", wide, whole(0)), whole(-(1 << 30)), whole(1 << 30)),
                 whole(0));
  // Only a `rescale` has the specification's limits on its operands.
  if (importer.op->getName().stripDialect() != "rescale")
    return cast(u32, shiftedRight(sum, amount));
  Expr isValid = both(both(atMost(whole(2), amount), atMost(amount, whole(62))),
                      compareIntegers("sge", signExtended(multiplier), whole(0)));
  Expr result = poisonIf(negation(isValid), shiftedRight(sum, amount));
  if (multiplier.type().bits < i32.bits) return narrowed(u32, result);
  Expr isSmall =
      both(compareIntegers("sge", wide, whole(0) - half), compareIntegers("slt", wide, half));
  return poisonIf(negation(isSmall), cast(u32, result));
}

void rescale(Importer& importer) {
  Type type = importer.resultType();
  Type wide = tensorOf(importer, 0).element().bits > i32.bits ? u64 : u32;
  auto extended = [&](const Expr& e, Type to, StringRef isUnsigned) {
    return cast(to, isSet(importer, isUnsigned) ? e : asSigned(e));
  };
  Expr inputZero = extended(scalarOf(importer, 3), wide, "input_unsigned");
  Expr outputZero = extended(scalarOf(importer, 4), u32, "output_unsigned");
  Type range = isSet(importer, "output_unsigned") ? type : type.withKind(Type::Int);
  if (!i32.holds(range)) importer.unsupported("this output type");
  define(importer, 1, [&](const Importer::Lanes& x, const Point& at) {
    auto parameter = [&](unsigned i) {
      return isSet(importer, "per_channel") && !at.empty()
                 ? elementOf(importer, tensorOf(importer, i), {at.back()})
                 : scalarOf(importer, i);
    };
    Expr multiplier = parameter(1);
    Expr value = importer.named(scaled(importer, extended(x[0], wide, "input_unsigned") - inputZero,
                                       multiplier, parameter(2)));
    Expr moved = withFlags("addi", {.nsw = true}, value, outputZero, value + outputZero);
    return cast(type, clipped(importer, moved, range.min(), range.max()));
  });
}

Expr product(Importer& importer, const Expr& a, const Expr& b, const Expr& shift) {
  Type type = importer.resultType();
  if (type.isFloat()) return a * b;
  Expr plain = widened(importer, type, a, 0) * widened(importer, type, b, 1);
  if (shift.isInt(0)) return plain;
  if (a.type() != u32) importer.unsupported("a shift, on other operands than i32");
  Expr amount = cast(u64, shift);
  Expr half = apply(Op::Shl, {constant(u64, 1), amount - constant(u64, 1)});
  Expr rounded = narrowed(u32, shiftedRight(signExtended(a) * signExtended(b) + half, amount));
  return shift.is(Op::Const) ? rounded : select(equal(amount, constant(u64, 0)), plain, rounded);
}

Expr converted(Importer& importer, const Expr& e) {
  Type type = importer.resultType();
  mlir::Type to = mlir::getElementTypeOrSelf(importer.op->getResult(0));
  if (type.bits == 1) return notEqual(e, constant(e.type(), 0));
  if (e.type().bits == 1) return cast(type, e);
  if (!e.type().isFloat() || type.isFloat()) return widened(importer, type, e, 0);
  // The IR's own cast saturates.
  Expr whole = applyMath("roundeven", e, e);
  return poisonIf(
      notEqual(e, e),
      cast(type, cast(to.isUnsignedInteger() ? type : type.withKind(Type::Int), whole)));
}

Expr negated(Importer& importer, const Expr& e, const Expr& inputZero, const Expr& outputZero) {
  Type type = e.type();
  if (type.isFloat()) {
    importer.imported.looseAnywhere |= eitherZero;
    return apply(Op::Neg, {e});
  }
  if (type.bits >= i32.bits)
    return withFlags("subi", {.nsw = true}, constant(type, 0), e, constant(type, 0) - e);
  Type range = type.withKind(Type::Int);
  auto wide = [](const Expr& narrow) { return cast(u32, asSigned(narrow)); };
  return cast(type, clipped(importer, wide(inputZero) + wide(outputZero) - wide(e), range.min(),
                            range.max()));
}

Expr shiftedWithRounding(const Expr& a, const Expr& amount) {
  Expr one = constant(a.type(), 1);
  Expr zero = constant(a.type(), 0);
  Expr lastOut = apply(Op::And, {shiftedRight(a, amount - one), one});
  return shiftedRight(a, amount) + select(equal(amount, zero), zero, lastOut);
}

/// The high nine bits choose two entries of the table, and the low seven a place between them.
Expr interpolated(Importer& importer, const Expr& a) {
  constexpr int spacing = 128;
  Expr place = cast(i64, asSigned(a)) - int64_t(i16.min());
  auto entry = [&](int next) {
    return cast(u32,
                asSigned(elementOf(importer, tensorOf(importer, 1), {place / spacing + next})));
  };
  Expr base = entry(0);
  Expr slope = cast(u32, asSigned(narrowed(u16, entry(1) - base)));
  return base * spacing + slope * cast(u32, place % spacing);
}

/// Null unless the op has one operand and no more to say.
Expr unary(Importer& importer, StringRef name, const Expr& a) {
  Type type = a.type();
  Expr one = constant(type, 1);
  if (name == "cast") return converted(importer, a);
  if (name == "abs" && type.isFloat()) return apply(Op::Abs, {a});
  if (name == "abs")
    return poisonIf(equal(a, constant(type, type.withKind(Type::Int).min())),
                    combine(importer, "maxsi", a, constant(type, 0) - a));
  if (name == "bitwise_not" || name == "logical_not")
    return apply(Op::Xor, {a, constant(type, -1)});
  if (name == "clz") return applyMath("ctlz", a, a);
  if (!type.isFloat()) importer.unsupported("integers");
  if (name == "reciprocal") return one / a;
  if (name == "sigmoid") return one / (apply(Op::Exp, {apply(Op::Neg, {a})}) + one);
  return applyMath(name, a, a);
}

Expr binary(Importer& importer, StringRef name, const Expr& a, const Expr& b) {
  bool isFloat = a.type().isFloat();
  bool isSigned = !mlir::getElementTypeOrSelf(importer.op->getOperand(0)).isUnsignedInteger();
  if (name == "add" || name == "sub") {
    Expr result = name == "add" ? a + b : a - b;
    return withFlags(name.str() + "i", {.nsw = !isFloat && isSigned}, a, b, result);
  }
  if (name == "maximum" || name == "minimum")
    return combine(importer, extremeOf(importer, name == "maximum", a.type()), a, b);
  if (name == "pow") {
    if (!isFloat) importer.unsupported("integers");
    return apply(Op::Pow, {a, b});
  }
  if (name == "equal") return equal(a, b);
  if (name.starts_with("greater")) {
    std::string relation = name == "greater" ? "gt" : "ge";
    return isFloat ? compareFloats("o" + relation, a, b)
                   : compareIntegers((isSigned ? "s" : "u") + relation, a, b);
  }
  if (isFloat) importer.unsupported("floats");
  if (name == "intdiv") return divided(importer, isSigned ? "divs" : "divu", a, b);
  if (name == "arithmetic_right_shift")
    return isSet(importer, "round") ? shiftedWithRounding(a, b) : shiftedRight(a, b);
  if (name.ends_with("_shift"))
    return apply(name == "logical_left_shift" ? Op::Shl : Op::Shr, {a, b});
  return combine(importer, name.split('_').second, a, b);
}

} // namespace

bool importElementwise(Importer& importer) {
  using Lanes = Importer::Lanes;
  mlir::Operation* op = importer.op;
  StringRef name = op->getName().stripDialect();
  auto on = [&](unsigned count, const std::function<Expr(const Lanes&)>& payload) {
    define(importer, count, [&](const Lanes& x, const Point&) { return payload(x); });
  };
  if (llvm::is_contained({"cast", "abs", "bitwise_not", "logical_not", "clz", "reciprocal",
                          "sigmoid", "ceil", "floor", "exp", "log", "rsqrt", "tanh", "erf", "sin",
                          "cos"},
                         name)) {
    on(1, [&](const Lanes& x) { return unary(importer, name, x[0]); });
  } else if (llvm::is_contained({"add", "sub", "maximum", "minimum", "pow", "equal", "greater",
                                 "greater_equal", "intdiv", "arithmetic_right_shift",
                                 "logical_left_shift", "logical_right_shift", "bitwise_and",
                                 "bitwise_or", "bitwise_xor", "logical_and", "logical_or",
                                 "logical_xor"},
                                name)) {
    on(2, [&](const Lanes& x) { return binary(importer, name, x[0], x[1]); });
  } else if (name == "mul") {
    if (importer.resultType().isFloat()) assumeZero(importer, 2);
    Expr shift = scalarOf(importer, 2);
    on(2, [&](const Lanes& x) { return product(importer, x[0], x[1], shift); });
  } else if (name == "negate") {
    for (unsigned zero : {1, 2})
      if (importer.resultType() != u8) assumeZero(importer, zero);
    std::array zeros{scalarOf(importer, 1), scalarOf(importer, 2)};
    on(1, [&](const Lanes& x) { return negated(importer, x[0], zeros[0], zeros[1]); });
  } else if (name == "select") {
    on(3, [](const Lanes& x) { return select(cast(boolType, x[0]), x[1], x[2]); });
  } else if (name == "clamp") {
    mlir::Type element = mlir::getElementTypeOrSelf(op->getResult(0));
    auto limited = [&](const Expr& e, bool fromBelow) {
      mlir::Attribute limit = op->getAttr(fromBelow ? "min_val" : "max_val");
      return importer.named(combine(importer, extremeOf(importer, fromBelow, e.type()), e,
                                    std::get<Expr>(constantOf(importer, limit, element))));
    };
    // Where NaN is ignored it gives the lower limit, which must then come first.
    bool lowerFirst =
        !StringRef(extremeOf(importer, true, importer.resultType())).ends_with("mumf");
    on(1, [&](const Lanes& x) { return limited(limited(x[0], lowerFirst), !lowerFirst); });
  } else if (name == "table" && tensorOf(importer, 0).element() == u8) {
    on(1, [&](const Lanes& x) {
      return elementOf(importer, tensorOf(importer, 1), {cast(i64, asSigned(x[0])) + 128});
    });
  } else if (name == "table" && tensorOf(importer, 0).element() == u16) {
    on(1, [&](const Lanes& x) { return interpolated(importer, x[0]); });
  } else if (name == "rescale") {
    rescale(importer);
  } else if (name == "apply_scale" && op->getResult(0).getType().isInteger(32)) {
    importer.define(
        scaled(importer, importer.operand(0), importer.operand(1), importer.operand(2)));
  } else {
    return false;
  }
  return true;
}

} // namespace plumb::internal::tosa
