// What each named linalg op computes, from its documentation. The region that MLIR builds for one
// is not used, since generalizing copies it, so a mistake in it would cancel out.

#include "bridges/mlir/importer.h"

#include <mlir/Dialect/Linalg/IR/Linalg.h>

namespace plumb::internal {
namespace {

using llvm::StringRef;

/// Null if it is not one of these.
Expr unaryFunction(StringRef name, const Expr& a) {
  if (name == "negf") return apply(Op::Neg, {a});
  if (name == "reciprocal") return constant(a.type(), 1) / a;
  if (name == "square") return a * a;
  return a.type().isFloat() ? applyMath(name == "abs" ? "absf" : name, a, a) : Expr();
}

Expr binaryFunction(Importer& importer, StringRef name, const Expr& a, const Expr& b) {
  bool isFloat = a.type().isFloat();
  if (a.type() != b.type()) return {};
  // On `i1`, a sum is "or".
  if (name == "add") return a.type().bits == 1 ? apply(Op::Or, {a, b}) : a + b;
  if (name == "sub") return a - b;
  if (name == "mul") return a * b;
  if (name == "powf") return isFloat ? apply(Op::Pow, {a, b}) : Expr();
  if (name == "div") return isFloat ? a / b : divided(importer, "divs", a, b);
  if (name == "div_unsigned") return isFloat ? Expr() : divided(importer, "divu", a, b);
  if (!name.starts_with("max") && !name.starts_with("min")) return {};
  const char* kind = isFloat ? "imumf" : name.ends_with("_unsigned") ? "u" : "s";
  return combine(importer, name.take_front(3).str() + kind, a, b);
}

bool multipliesAndAdds(StringRef name) {
  return name.contains("conv_") || name.contains("mat") || name.contains("mmt4d") ||
         name == "dot" || name == "contract";
}

} // namespace

std::optional<Expr> namedPayload(Importer& importer, const std::function<Expr(unsigned)>& operand) {
  auto op = mlir::cast<mlir::linalg::LinalgOp>(importer.op);
  StringRef name = op->getName().stripDialect();
  if (name == "generic" || name == "map" || name == "reduce") return std::nullopt;
  if (auto elementwise = mlir::dyn_cast<mlir::linalg::ElementwiseOp>(importer.op))
    name = stringifyElementwiseKind(elementwise.getKind());
  auto inputs = unsigned(op.getNumDpsInputs());
  Type type = importer.typeOf(op->getOperand(inputs).getType());
  auto cast = op->getAttrOfType<mlir::linalg::TypeFnAttr>("cast");
  bool isSigned =
      cast ? cast.getValue() == mlir::linalg::TypeFn::cast_signed : !name.ends_with("_unsigned");
  auto converted = [&](unsigned i) {
    Expr value = operand(i);
    return value.type() == type ? value : convert(type, value, isSigned);
  };

  Expr value;
  if (llvm::is_contained({"fill", "copy", "broadcast", "transpose"}, name)) {
    value = converted(0);
  } else if (multipliesAndAdds(name)) {
    // A quantized op's last two inputs are the zero points.
    Expr a = converted(0);
    Expr b = converted(1);
    Expr product = inputs == 4 ? (a - converted(2)) * (b - converted(3)) : a * b;
    value = binaryFunction(importer, "add", operand(inputs), product);
  } else if (name.starts_with("pooling_")) {
    // The second input only gives the window's shape.
    StringRef function = name.split('_').second.split('_').second;
    Expr element = converted(0);
    value =
        binaryFunction(importer, function == "sum" ? "add" : function, operand(inputs), element);
  } else if (name == "select") {
    Expr condition = operand(0);
    Expr chosen = operand(1);
    value = select(internal::cast(boolType, condition), chosen, operand(2));
  } else if (inputs == 1) {
    value = unaryFunction(name, operand(0));
  } else if (inputs == 2) {
    Expr a = operand(0);
    value = binaryFunction(importer, name, a, operand(1));
  }
  if (!value || value.type() != type) importer.unsupported();
  return value;
}

} // namespace plumb::internal
