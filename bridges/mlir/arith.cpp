#include "bridges/mlir/importer.h"
#include "ir/semantics.h"

#include <llvm/ADT/StringSwitch.h>
#include <mlir/Dialect/Arith/IR/Arith.h>

namespace plumb::internal {
namespace {

namespace arith = mlir::arith;

Expr isNaN(const Expr& e) { return notEqual(e, e); }
Expr isNegative(const Expr& e) { return less(asSigned(e), constant(asSigned(e).type(), 0)); }
Expr poisonIf(const Expr& condition, const Expr& value) {
  return apply(Op::PoisonIf, {condition, value});
}

/// Whether `result`, which wrapped if it had to, is not what the op gives on unbounded integers.
Expr overflows(llvm::StringRef name, bool isSigned, const Expr& a, const Expr& b,
               const Expr& result) {
  auto signedAs = [&](const Expr& e) { return isSigned ? asSigned(e) : e; };
  if (name == "trunci") return notEqual(cast(a.type(), signedAs(result)), a);
  if (name == "shli") return notEqual(apply(Op::Shr, {signedAs(result), signedAs(b)}), signedAs(a));
  if (name == "muli") {
    Expr differs = notEqual(
        apply(isSigned ? Op::TruncDiv : Op::Div, {signedAs(result), signedAs(a)}), signedAs(b));
    Expr negatesLeast = both(equal(a, constant(a.type(), -1)),
                             equal(b, constant(a.type(), asSigned(a).type().min())));
    return both(notEqual(a, constant(a.type(), 0)),
                isSigned ? either(differs, negatesLeast) : differs);
  }
  bool adds = name == "addi";
  if (!isSigned) return adds ? less(result, a) : less(a, b);
  return both(apply(adds ? Op::Eq : Op::Ne, {isNegative(a), isNegative(b)}),
              notEqual(isNegative(result), isNegative(a)));
}

/// Poisons the result that was just defined, wherever one of the op's flags is broken.
void applyFlags(Importer& importer, llvm::StringRef name) {
  mlir::Operation* op = importer.op;
  Expr a = importer.operand(0);
  Expr b = importer.operand(op->getNumOperands() - 1);
  Expr result = importer.valueOf(op->getResult(0));
  Expr flagged = result;
  if (auto flags = op->getAttrOfType<arith::IntegerOverflowFlagsAttr>("overflowFlags"))
    for (auto flag : {arith::IntegerOverflowFlags::nsw, arith::IntegerOverflowFlags::nuw})
      if (bitEnumContainsAll(flags.getValue(), flag))
        flagged = poisonIf(overflows(name, flag == arith::IntegerOverflowFlags::nsw, a, b, result),
                           flagged);
  if (op->hasAttr("isExact"))
    flagged = poisonIf(
        notEqual(name.starts_with("shr") ? apply(Op::Shl, {result, b}) : result * b, a), flagged);
  if (flagged != result) importer.define(flagged);
}

Expr compareFloats(llvm::StringRef predicate, const Expr& a, const Expr& b) {
  // Even a constant predicate passes on an operand's poison.
  if (predicate == "true" || predicate == "false")
    return poisonIf(both(isNaN(a + b), boolean(false)), boolean(predicate == "true"));
  Expr unordered = either(isNaN(a), isNaN(b));
  if (predicate == "ord" || predicate == "uno")
    return predicate == "ord" ? negation(unordered) : unordered;
  llvm::StringRef relation = predicate.drop_front();
  Expr ordered = relation == "ne"
                     ? either(less(a, b), less(b, a))
                     : compareIntegers(relation == "eq" ? "eq" : "u" + relation.str(), a, b);
  return predicate[0] == 'u' ? either(unordered, ordered) : ordered;
}

/// NaN wins, and -0 is less than +0.
Expr extreme(bool greatest, const Expr& a, const Expr& b) {
  Type bits = a.type().withKind(Type::UInt);
  Expr tie =
      bitcast(a.type(), apply(greatest ? Op::And : Op::Or, {bitcast(bits, a), bitcast(bits, b)}));
  return select(either(isNaN(a), isNaN(b)), a + b,
                select(equal(a, b), tie, greatest ? maximum(a, b) : minimum(a, b)));
}

/// Poison unless the value, rounded toward zero, fits.
Expr toInteger(Type type, const Expr& a) {
  Expr whole = select(less(a, constant(a.type(), 0)), apply(Op::Ceil, {a}), apply(Op::Floor, {a}));
  Expr fits = both(atMost(constant(a.type(), type.min()), whole),
                   less(whole, constant(a.type(), type.max() + 1)));
  return poisonIf(negation(fits), cast(type, a));
}

Expr constantOf(Importer& importer) {
  Type type = importer.resultType();
  mlir::Attribute value = mlir::cast<arith::ConstantOp>(importer.op).getValue();
  if (auto number = mlir::dyn_cast<mlir::IntegerAttr>(value))
    return constantBits(type, number.getValue().getZExtValue());
  if (auto number = mlir::dyn_cast<mlir::FloatAttr>(value))
    return constantBits(type, fromRaw(type, number.getValue().bitcastToAPInt().getZExtValue()));
  importer.unsupported("this kind of value");
}

/// Null if the op is not one of these.
Expr valueOf(Importer& importer, llvm::StringRef name) {
  Type type = importer.resultType();
  Expr a = importer.operand(0);
  Expr b = importer.operand(importer.op->getNumOperands() - 1);
  auto floatOp = llvm::StringSwitch<std::optional<Op>>(name)
                     .Case("addf", Op::Add)
                     .Case("subf", Op::Sub)
                     .Case("mulf", Op::Mul)
                     .Case("divf", Op::Div)
                     .Default(std::nullopt);
  if (floatOp) return apply(*floatOp, {a, b});
  if (name == "negf") return apply(Op::Neg, {a});
  if (name == "maximumf" || name == "minimumf") return extreme(name == "maximumf", a, b);
  if (name == "select") return select(cast(boolType, a), importer.operand(1), b);
  if (llvm::is_contained({"extui", "trunci", "index_castui", "uitofp", "extf", "truncf"}, name))
    return cast(type, a);
  if (llvm::is_contained({"extsi", "index_cast", "sitofp"}, name)) return cast(type, asSigned(a));
  if (name == "fptosi" || name == "fptoui")
    return toInteger(type.withKind(name == "fptosi" ? Type::Int : Type::UInt), a);
  if (name == "bitcast") return type == a.type() ? a : bitcast(type, a);
  if (auto compare = mlir::dyn_cast<arith::CmpIOp>(importer.op))
    return compareIntegers(stringifyEnum(compare.getPredicate()), a, b);
  if (auto compare = mlir::dyn_cast<arith::CmpFOp>(importer.op))
    return compareFloats(stringifyEnum(compare.getPredicate()), a, b);
  return {};
}

} // namespace

void importArith(Importer& importer) {
  mlir::Operation* op = importer.op;
  llvm::StringRef name = op->getName().stripDialect();
  if (name == "constant") {
    importer.define(constantOf(importer));
    return;
  }
  auto fast = op->getAttrOfType<arith::FastMathFlagsAttr>("fastmath");
  if (fast && fast.getValue() != arith::FastMathFlags::none) importer.unsupported("fastmath flags");
  if (op->hasAttr("roundingmode")) importer.unsupported("a rounding mode");
  if (Expr value = valueOf(importer, name))
    importer.define(value);
  else if (!name.ends_with("i") || !importIntegerOp(importer, name.drop_back()))
    importer.unsupported();
  applyFlags(importer, name);
}

} // namespace plumb::internal
