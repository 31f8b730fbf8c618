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

/// Bufferization may put anything in the buffer of a `writable` tensor.
void giveUp(Importer& importer, const MemRef& source) {
  ++importer.caveats.writableTensors;
  Expr isCopy = importer.sharesByChoice ? negation(importer.openChoice()) : boolean(true);
  importer.forEachPoint(source.sizes, [&](const Point& at) {
    importer.store(source, at, poisonIf(boolean(true), constant(source.element(), 0)), isCopy);
  });
}

void defineAsShared(Importer& importer, bool needsSource) {
  Expr copy = defineAsCopy(importer);
  if (importer.op->hasAttr("writable"))
    giveUp(importer, importer.memrefOf(importer.op->getOperand(0)));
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

/// Whether the two are views of one allocation.
Expr haveOneBase(Importer& importer, const MemRef& a, const MemRef& b) {
  Expr same = boolean(false);
  for (auto [i, first] : llvm::enumerate(a.pointer.buffers))
    for (auto [k, second] : llvm::enumerate(b.pointer.buffers))
      if (importer.baseOf(first).first == importer.baseOf(second).first) {
        Expr isSo = both(a.pointer.isAt(i), b.pointer.isAt(k));
        same = same.isInt(0) ? isSo : either(same, isSo);
      }
  return same;
}

/// Frees each memref that is owned, once, unless it is retained. Then that one is owned.
void deallocate(Importer& importer) {
  mlir::Operation* op = importer.op;
  size_t count = (op->getNumOperands() - op->getNumResults()) / 2;
  auto memref = [&](size_t i) { return importer.memrefOf(op->getOperand(i)); };
  auto isOwned = [&](size_t i) { return cast(boolType, importer.operand(count + i)); };
  auto orElse = [](const Expr& a, const Expr& b) {
    return a.isInt(0) ? b : b.isInt(0) ? a : either(a, b);
  };
  std::vector<Expr> passedOn(op->getNumResults(), boolean(false));
  for (size_t i = 0; i < count; ++i) {
    if (isOwned(i).isInt(0)) continue;
    MemRef given = memref(i);
    auto isAlso = [&](size_t other, size_t owner) {
      Expr same = haveOneBase(importer, given, memref(other));
      return same.isInt(0) ? same : both(same, isOwned(owner));
    };
    // Arguments and clones may be one allocation, though they are two buffers here.
    for (auto [k, buffer] : llvm::enumerate(given.pointer.buffers))
      if (importer.function.parameter(importer.baseOf(buffer).first) != nullptr &&
          op->getNumOperands() > 2)
        importer.assume(negation(both(isOwned(i), given.pointer.isAt(k))), FaultKind::Unsupported,
                        "owns memory that its function did not allocate");
    if (importer.sharesByChoice) importer.unsupported("memory that a clone may share");
    Expr isKept = boolean(false);
    for (auto [r, result] : llvm::enumerate(passedOn)) {
      isKept = orElse(isKept, haveOneBase(importer, given, memref(2 * count + r)));
      result = orElse(result, isAlso(2 * count + r, i));
    }
    for (size_t earlier = 0; earlier < i; ++earlier)
      isKept = orElse(isKept, isAlso(earlier, earlier));
    if (isKept.isInt(1)) continue;
    if (Expr frees = isKept.isInt(0) ? isOwned(i) : both(isOwned(i), negation(isKept));
        frees.isInt(1))
      freeMemory(importer, given);
    else if (!importer.tracksLiveness)
      throw Importer::ConditionalFree();
    else
      importer.body.emplace_back(If{frees, importer.nested([&] { freeMemory(importer, given); })});
  }
  for (auto [r, result] : llvm::enumerate(passedOn)) importer.define(result, r);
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
  } else if (name == "dealloc") {
    deallocate(importer);
  } else if (name == "dealloc_tensor") {
    if (!importer.sharing.spoil(importer.bufferOf(importer.memrefOf(op->getOperand(0)))))
      importer.unsupported("a tensor that a later trip reads");
  } else {
    importer.unsupported();
  }
}

} // namespace plumb::internal
