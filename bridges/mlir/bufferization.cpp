// Between tensors and memrefs, everything is a copy.

#include "bridges/mlir/importer.h"

namespace plumb::internal {

void importBufferization(Importer& importer) {
  mlir::Operation* op = importer.op;
  llvm::StringRef name = op->getName().stripDialect();
  bool copiesOperand =
      op->getNumOperands() > 0 && mlir::isa<mlir::ShapedType>(op->getOperand(0).getType());
  if (name == "alloc_tensor" && !copiesOperand) {
    auto type = mlir::cast<mlir::RankedTensorType>(op->getResult(0).getType());
    importer.define(importer.allocate(importer.resultType(),
                                      importer.mixed(type.getShape(), op->getOperands()),
                                      importer.resultName()));
  } else if (name == "to_tensor" && op->hasAttr("writable")) {
    importer.unsupported("a buffer that bufferization may overwrite");
  } else if (mlir::Operation* inner =
                 name == "to_buffer" ? op->getOperand(0).getDefiningOp() : nullptr;
             inner != nullptr && inner->getName().getStringRef() == "bufferization.to_tensor" &&
             inner->getBlock() == op->getBlock() &&
             inner->getOperand(0).getType() == op->getResult(0).getType()) {
    // The two are documented to cancel.
    importer.define(importer.memrefOf(inner->getOperand(0)));
  } else if (name == "alloc_tensor" || name == "clone" || name == "to_tensor" ||
             name == "to_buffer") {
    if (name == "to_buffer" && !op->hasAttr("read_only") &&
        llvm::any_of(op->getUsers(), [](mlir::Operation* user) {
          return user->getName().getStringRef().ends_with("store");
        }))
      importer.unsupported("a buffer that is then changed");
    importer.define(importer.copyOf(importer.memrefOf(op->getOperand(0))));
    if (op->hasAttr("read_only"))
      importer.readOnly.insert(importer.bufferOf(importer.memrefOf(op->getResult(0))));
  } else if (name == "materialize_in_destination") {
    Importer::MemRef source = importer.memrefOf(op->getOperand(0));
    Importer::MemRef destination = importer.memrefOf(op->getOperand(1));
    importer.assumeSameSizes(source.sizes, destination.sizes);
    if (op->getNumResults() == 0)
      importer.copy(source, destination);
    else
      importer.define(source);
  } else if (name != "dealloc_tensor") {
    importer.unsupported();
  }
}

} // namespace plumb::internal
