// A complex number is two floats. Only the ops that have one obvious formula are imported.

#include "bridges/mlir/pointers.h"

namespace plumb::internal {

void importComplex(Importer& importer) {
  using Aggregate = Importer::Aggregate;
  mlir::Operation* op = importer.op;
  llvm::StringRef name = op->getName().stripDialect();
  if (mlir::Attribute flags = op->getAttr("fastmath");
      flags && textOf(flags) != "#arith.fastmath<none>")
    importer.unsupported("fastmath flags");
  auto define = [&](const Expr& real, const Expr& imaginary) {
    importer.define(Aggregate{{importer.named(real), importer.named(imaginary)}});
  };
  if (name == "create") return define(importer.operand(0), importer.operand(1));
  if (name == "constant") {
    const auto* part = op->getAttrOfType<mlir::ArrayAttr>("value").begin();
    return importer.define(aggregateOf(importer, op->getResult(0).getType(), [&](mlir::Type type) {
      return constantOf(importer, *part++, type);
    }));
  }
  if (op->getNumOperands() == 0 || !llvm::all_of(op->getOperandTypes(), isAggregate))
    importer.unsupported();
  auto partsOf = [&](mlir::Value value) {
    return scalarsOf(importer, std::get<Aggregate>(importer.meaningOf(value)));
  };
  Importer::Lanes a = partsOf(op->getOperand(0));
  Importer::Lanes b = partsOf(op->getOperands().back());
  if (!a[0].type().isFloat()) importer.unsupported("integer parts");
  if (name == "re" || name == "im") return importer.define(a[name == "re" ? 0 : 1]);
  if (name == "add") return define(a[0] + b[0], a[1] + b[1]);
  if (name == "sub") return define(a[0] - b[0], a[1] - b[1]);
  if (name == "mul") return define(a[0] * b[0] - a[1] * b[1], a[1] * b[0] + a[0] * b[1]);
  if (name == "neg") return define(apply(Op::Neg, {a[0]}), apply(Op::Neg, {a[1]}));
  if (name == "conj") return define(a[0], apply(Op::Neg, {a[1]}));
  if (name != "eq" && name != "neq") importer.unsupported();
  Expr isEqual = both(equal(a[0], b[0]), equal(a[1], b[1]));
  importer.define(name == "eq" ? isEqual : negation(isEqual));
}

} // namespace plumb::internal
