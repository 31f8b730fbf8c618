// A complex number is two floats. Nothing says how accurate a quotient or a function of one is, nor
// what it makes of infinities, so those are computed in `f64` from their definitions.

#include "bridges/mlir/pointers.h"

namespace plumb::internal {
namespace {

using llvm::StringRef;

struct Complex {
  Expr re, im;
};

Expr of(Op op, const Expr& a) { return apply(op, {a}); }
Expr isZero(const Expr& a) { return equal(a, constant(a.type(), 0)); }

Complex product(const Complex& a, const Complex& b) {
  return {a.re * b.re - a.im * b.im, a.im * b.re + a.re * b.im};
}

Expr largerPart(const Complex& z) { return maximum(of(Op::Abs, z.re), of(Op::Abs, z.im)); }
Complex scaledDown(const Complex& z, const Expr& by) { return {z.re / by, z.im / by}; }

Expr modulus(const Complex& z) {
  Complex unit = scaledDown(z, largerPart(z));
  return select(isZero(largerPart(z)), largerPart(z),
                largerPart(z) * of(Op::Sqrt, unit.re * unit.re + unit.im * unit.im));
}

Complex quotient(const Complex& a, const Complex& b) {
  Complex unit = scaledDown(b, largerPart(b));
  return scaledDown(product(scaledDown(a, largerPart(b)), {unit.re, of(Op::Neg, unit.im)}),
                    unit.re * unit.re + unit.im * unit.im);
}

Complex exponential(const Complex& z) {
  return {of(Op::Exp, z.re) * of(Op::Cos, z.im), of(Op::Exp, z.re) * of(Op::Sin, z.im)};
}

Complex logarithm(const Complex& z) {
  return {of(Op::Log, modulus(z)), apply(Op::Atan2, {z.im, z.re})};
}

Complex squareRoot(const Complex& z) {
  Expr larger = of(Op::Sqrt, (of(Op::Abs, z.re) + modulus(z)) / 2);
  Expr smaller = select(isZero(larger), larger, of(Op::Abs, z.im) / (larger * 2));
  Expr isLeft = less(z.re, constant(f64, 0));
  return {select(isLeft, smaller, larger),
          applyMath("copysign", select(isLeft, larger, smaller), z.im)};
}

Complex sine(const Complex& z) {
  return {of(Op::Sin, z.re) * of(Op::Cosh, z.im), of(Op::Cos, z.re) * of(Op::Sinh, z.im)};
}

Complex cosine(const Complex& z) {
  return {of(Op::Cos, z.re) * of(Op::Cosh, z.im),
          of(Op::Neg, of(Op::Sin, z.re) * of(Op::Sinh, z.im))};
}

/// Its parts are null if it is not one of these. A real result has only the first.
Complex approximated(StringRef name, const Complex& a, const Complex& b) {
  if (name == "abs") return {modulus(a), {}};
  if (name == "angle") return {logarithm(a).im, {}};
  if (name == "div") return quotient(a, b);
  if (name == "exp") return exponential(a);
  if (name == "expm1") return {exponential(a).re - 1, exponential(a).im};
  if (name == "log") return logarithm(a);
  if (name == "log1p") return logarithm({a.re + 1, a.im});
  if (name == "pow" || name == "powi") return exponential(product(b, logarithm(a)));
  if (name == "sqrt") return squareRoot(a);
  if (name == "rsqrt") return quotient({constant(f64, 1), constant(f64, 0)}, squareRoot(a));
  if (name == "sign")
    return scaledDown(a, select(isZero(modulus(a)), constant(f64, 1), modulus(a)));
  if (name == "sin") return sine(a);
  if (name == "cos") return cosine(a);
  if (name == "tan") return quotient(sine(a), cosine(a));
  if (name != "tanh") return {};
  Complex swapped = quotient(sine({a.im, a.re}), cosine({a.im, a.re}));
  return {swapped.im, swapped.re};
}

/// False if there is no op of that name.
bool importByName(Importer& importer, StringRef name) {
  mlir::Operation* op = importer.op;
  auto partsOf = [&](mlir::Value value) -> Complex {
    if (value.getType().isInteger()) return {asSigned(importer.valueOf(value)), constant(f64, 0)};
    Importer::Lanes parts =
        scalarsOf(importer, std::get<Importer::Aggregate>(importer.meaningOf(value)));
    return {parts[0], parts[1]};
  };
  Complex a = partsOf(op->getOperand(0));
  Complex b = partsOf(op->getOperands().back());
  Type type = a.re.type();
  if (!type.isFloat()) importer.unsupported("integer parts");
  Expr isEqual = name.ends_with("eq") ? both(equal(a.re, b.re), equal(a.im, b.im)) : Expr();
  Complex result = name == "re"     ? Complex{a.re, {}}
                   : name == "im"   ? Complex{a.im, {}}
                   : name == "eq"   ? Complex{isEqual, {}}
                   : name == "neq"  ? Complex{negation(isEqual), {}}
                   : name == "add"  ? Complex{a.re + b.re, a.im + b.im}
                   : name == "sub"  ? Complex{a.re - b.re, a.im - b.im}
                   : name == "mul"  ? product(a, b)
                   : name == "neg"  ? Complex{of(Op::Neg, a.re), of(Op::Neg, a.im)}
                   : name == "conj" ? Complex{a.re, of(Op::Neg, a.im)}
                                    : Complex();
  if (!result.re) {
    auto widened = [](const Complex& z) { return Complex{cast(f64, z.re), cast(f64, z.im)}; };
    result = approximated(name, widened(a), widened(b));
    if (!result.re) return false;
    result = {cast(type, result.re), result.im ? cast(type, result.im) : Expr()};
    importer.imported.approximates = true;
    // To match these formulas is no proof of accuracy.
    std::string claim = concat("leaves the accuracy of complex.", name.str(), " to a library");
    importer.caveats.guarantees.insert(claim);
    importer.caveats.promises.insert(claim);
  }
  if (result.im)
    importer.define(Importer::Aggregate{{importer.named(result.re), importer.named(result.im)}});
  else
    importer.define(result.re);
  return true;
}

} // namespace

bool importComplexCall(Importer& importer, StringRef callee) {
  mlir::Operation* op = importer.op;
  auto type = op->getNumOperands() > 0 && op->getNumResults() == 1
                  ? mlir::dyn_cast<mlir::ComplexType>(op->getOperand(0).getType())
                  : nullptr;
  if (!type || !llvm::all_equal(op->getOperandTypes()) ||
      !(type.getElementType().isF64() ||
        (type.getElementType().isF32() && callee.consume_back("f"))) ||
      !llvm::is_contained({"cabs", "carg", "cexp", "clog", "cpow", "csqrt", "csin", "ccos", "ctan",
                           "ctanh", "conj"},
                          callee))
    return false;
  bool isReal = callee == "cabs" || callee == "carg";
  if (op->getNumOperands() != (callee == "cpow" ? 2U : 1U) ||
      op->getResult(0).getType() != (isReal ? type.getElementType() : type))
    return false;
  return importByName(importer, callee == "conj"   ? callee
                                : callee == "carg" ? "angle"
                                                   : callee.drop_front());
}

void importComplex(Importer& importer) {
  mlir::Operation* op = importer.op;
  StringRef name = op->getName().stripDialect();
  if (name == "create")
    return importer.define(Importer::Aggregate{{importer.operand(0), importer.operand(1)}});
  if (name == "constant") {
    const auto* part = op->getAttrOfType<mlir::ArrayAttr>("value").begin();
    return importer.define(aggregateOf(importer, op->getResult(0).getType(), [&](mlir::Type type) {
      return constantOf(importer, *part++, type);
    }));
  }
  if (name == "bitcast" || op->getNumOperands() == 0 || !importByName(importer, name))
    importer.unsupported();
  applyFastMath(importer);
}

} // namespace plumb::internal
