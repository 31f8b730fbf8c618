// Between tensors and memrefs, everything is imported as a copy; see Sharing.

#include "bridges/mlir/importer.h"

namespace plumb::internal {
namespace {

using MemRef = Importer::MemRef;

/// Returns the copy's buffer.
Expr defineAsCopy(Importer& importer) {
  importer.define(importer.copyOf(importer.memrefOf(importer.op->getOperand(0))));
  return importer.bufferOf(importer.memrefOf(importer.op->getResult(0)));
}

void defineAsShared(Importer& importer, bool needsSource) {
  Expr copy = defineAsCopy(importer);
  if (importer.sharesByChoice)
    return importer.define(chooseMemRef(importer, importer.openChoice(),
                                        importer.memrefOf(importer.op->getOperand(0)),
                                        importer.memrefOf(importer.op->getResult(0))));
  for (const Expr& source : importer.memrefOf(importer.op->getOperand(0)).pointer.buffers) {
    Expr base = importer.baseOf(source).first;
    importer.sharing.share(base, copy, needsSource);
    if (globalTag(base) ||
        (importer.imported.outline->hasSharedState &&
         importer.function.parameter(base) != nullptr && !importer.op->hasAttr("restrict")))
      importer.sharing.share(importer.outside, copy, false);
  }
  // Unless it is `restrict`, any argument may be another name for one that it was made of.
  ExprSet arguments;
  for (const Parameter& parameter : importer.function.parameters)
    if (parameter.isWritten()) arguments.insert(parameter.symbol);
  if (!importer.op->hasAttr("restrict") &&
      importer.mayPointInto(importer.memrefOf(importer.op->getOperand(0)), arguments))
    for (const Expr& argument : arguments) importer.sharing.share(argument, copy, needsSource);
}

void noteRestricted(Importer& importer, const Expr& base) {
  if (!importer.restricted.insert(base).second)
    importer.caveats.promises.insert("makes two 'restrict' tensors of one buffer");
  else if (importer.function.parameter(base) != nullptr &&
           !importer.restricted.insert(importer.outside).second)
    importer.caveats.promises.insert("makes 'restrict' tensors of arguments that may overlap");
}

void toBuffer(Importer& importer) {
  mlir::Operation* op = importer.op;
  if (mlir::Operation* inner = op->getOperand(0).getDefiningOp();
      inner != nullptr && inner->getName().getStringRef() == "bufferization.to_tensor" &&
      inner->getBlock() == op->getBlock() &&
      inner->getOperand(0).getType() == op->getResult(0).getType()) {
    // The two are documented to cancel.
    importer.define(importer.memrefOf(inner->getOperand(0)));
    return;
  }
  Expr copy = defineAsCopy(importer);
  (op->hasAttr("read_only") ? importer.readOnly : importer.borrowed).insert(copy);
  auto type = mlir::dyn_cast<mlir::MemRefType>(op->getResult(0).getType());
  importer.ofTensors[copy] = !type || !type.getLayout().isIdentity();
}

} // namespace

void importBufferization(Importer& importer) {
  mlir::Operation* op = importer.op;
  llvm::StringRef name = op->getName().stripDialect();
  if (name == "alloc_tensor") {
    auto type = mlir::cast<mlir::RankedTensorType>(op->getResult(0).getType());
    if (op->getNumOperands() > 0 && mlir::isa<mlir::ShapedType>(op->getOperand(0).getType()))
      defineAsCopy(importer);
    else
      importer.define(importer.allocate(importer.resultType(),
                                        importer.mixed(type.getShape(), op->getOperands()),
                                        importer.resultName()));
  } else if (name == "to_tensor") {
    if (op->hasAttr("writable")) importer.unsupported("a buffer that bufferization may overwrite");
    for (const Expr& source : importer.memrefOf(op->getOperand(0)).pointer.buffers)
      if (op->hasAttr("restrict")) noteRestricted(importer, importer.baseOf(source).first);
    defineAsShared(importer, true);
  } else if (name == "clone") {
    defineAsShared(importer, false);
    noteOnHeap(importer, importer.memrefOf(op->getResult(0)));
  } else if (name == "to_buffer") {
    toBuffer(importer);
  } else if (name == "materialize_in_destination") {
    MemRef source = importer.memrefOf(op->getOperand(0));
    MemRef destination = importer.memrefOf(op->getOperand(1));
    importer.assumeSameSizes(source.sizes, destination.sizes);
    if (op->getNumResults() == 0)
      importer.copy(source, destination);
    else
      importer.define(source);
  } else if (name == "dealloc_tensor") {
    if (!importer.sharing.spoil(importer.bufferOf(importer.memrefOf(op->getOperand(0)))))
      importer.unsupported("a tensor that a later trip reads");
  } else {
    importer.unsupported();
  }
}

} // namespace plumb::internal
