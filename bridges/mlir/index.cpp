#include "bridges/mlir/importer.h"

#include <mlir/Dialect/Index/IR/IndexAttrs.h>

namespace plumb::internal {

void importIndex(Importer& importer) {
  mlir::Operation* op = importer.op;
  llvm::StringRef name = op->getName().getStringRef().split('.').second;
  if (name == "constant" || name == "bool.constant") {
    importer.define(
        constant(u64, op->getAttrOfType<mlir::IntegerAttr>("value").getValue().getZExtValue()));
  } else if (name == "sizeof") {
    importer.define(constant(u64, importer.indexBits));
  } else if (name == "casts" || name == "castu") {
    importer.define(name == "casts" ? asSigned(importer.operand(0)) : importer.operand(0));
  } else if (name == "cmp") {
    auto predicate = op->getAttrOfType<mlir::index::IndexCmpPredicateAttr>("pred").getValue();
    importer.define(
        compareIntegers(stringifyEnum(predicate), importer.operand(0), importer.operand(1)));
  } else if (!importIntegerOp(importer, name)) {
    importer.unsupported();
  }
}

} // namespace plumb::internal
