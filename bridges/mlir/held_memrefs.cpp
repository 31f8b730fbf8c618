// A memref of memrefs is a variable for each element, as long as only loads and stores use it.

#include "bridges/mlir/variables.h"

#include <mlir/Dialect/MemRef/IR/MemRef.h>

namespace plumb::internal {
namespace {

namespace memref = mlir::memref;

bool holdsMemRefs(mlir::Type type) {
  auto outer = mlir::dyn_cast<mlir::MemRefType>(type);
  return outer && mlir::isa<mlir::BaseMemRefType>(outer.getElementType());
}

void allocate(Importer& importer) {
  constexpr int64_t mostElements = 64;
  mlir::Value holder = importer.op->getResult(0);
  auto type = mlir::cast<mlir::MemRefType>(holder.getType());
  bool isOnlyAccessed = llvm::all_of(holder.getUses(), [](mlir::OpOperand& use) {
    return mlir::isa<memref::LoadOp>(use.getOwner()) ||
           (mlir::isa<memref::StoreOp>(use.getOwner()) && use.getOperandNumber() == 1);
  });
  if (!isOnlyAccessed || !type.hasStaticShape() || type.getNumElements() > mostElements ||
      !type.getLayout().isIdentity() || type.getMemorySpace() ||
      !mlir::isa<mlir::MemRefType>(type.getElementType()))
    importer.unsupported("memrefs inside, and other uses than loads and stores");
  // What it holds may be freed in another block than the one that allocated it.
  if (!importer.tracksLiveness) throw Importer::ConditionalFree();
  std::vector<std::shared_ptr<Variable>>& elements = importer.heldMemRefs[holder] = {};
  for (int64_t i = 0; i < type.getNumElements(); ++i)
    elements.push_back(
        std::make_shared<Variable>(importer, type.getElementType(), importer.resultName()));
}

Variable& elementAt(Importer& importer, mlir::Value holder, mlir::ValueRange indices) {
  if (!importer.heldMemRefs.contains(holder))
    importer.unsupported("memrefs inside memory that its function did not allocate");
  int64_t place = 0;
  for (auto [size, i] : llvm::zip(mlir::cast<mlir::MemRefType>(holder.getType()).getShape(),
                                  importer.pointOf(indices))) {
    if (!isWithin(i, number(size)).isInt(1))
      importer.unsupported("memrefs inside, and a subscript that is not a constant in bounds");
    place = place * size + i.asInt().value_or(0);
  }
  return *importer.heldMemRefs[holder][place];
}

} // namespace

bool importHeldMemRefOp(Importer& importer) {
  mlir::Operation* op = importer.op;
  if (mlir::isa<memref::AllocaOp>(op) && holdsMemRefs(op->getResult(0).getType())) {
    allocate(importer);
  } else if (auto load = mlir::dyn_cast<memref::LoadOp>(op);
             load && holdsMemRefs(load.getMemRefType())) {
    Variable& element = elementAt(importer, load.getMemref(), load.getIndices());
    importer.define(element.readIfWritten());
    if (!importer.sharing.isInLoop()) element.forgetReads();
  } else if (auto store = mlir::dyn_cast<memref::StoreOp>(op);
             store && holdsMemRefs(store.getMemRefType())) {
    Variable& element = elementAt(importer, store.getMemref(), store.getIndices());
    // What is held is known by the op that allocates it, which must not run again meanwhile.
    for (const Expr& buffer : importer.memrefOf(store.getValue()).pointer.buffers)
      if (mlir::Block* owner = importer.holders[importer.baseOf(buffer).first].owner;
          owner != nullptr && importer.sharing.isInLoop() &&
          owner->findAncestorOpInBlock(*store.getMemref().getDefiningOp()) == nullptr)
        importer.unsupported("memory that a loop allocates, and keeps for a later trip");
    element.mayBecome(importer.memrefOf(store.getValue()));
    element.write(importer.memrefOf(store.getValue()));
  } else {
    return false;
  }
  return true;
}

} // namespace plumb::internal
