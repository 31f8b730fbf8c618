// The LLVM dialect's ops that move lanes, on vectors whose lanes cannot be written out.

#include "bridges/mlir/long_vectors.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/LLVMIR/LLVMDialect.h>

namespace plumb::internal {
namespace {

namespace LLVM = mlir::LLVM;

/// A scalable shuffle can only repeat the first lane, or give poison.
void splat(Importer& importer, LLVM::ShuffleVectorOp op) {
  if (!llvm::all_equal(op.getMask()) || op.getMask()[0] > 0) importer.unsupported("this mask");
  Expr first = laneOf(importer, asLong(importer, op.getV1()), {number(0)});
  if (op.getMask()[0] < 0) first = poisonIf(boolean(true), first);
  defineLanes(importer, [first](const Point&) { return first; });
}

/// The sum is on unbounded integers.
void maskActiveLanes(Importer& importer) {
  Expr base = cast(u64, importer.operand(0));
  Expr end = cast(u64, importer.operand(1));
  importer.assume(notEqual(end, constant(u64, 0)), FaultKind::Unsupported,
                  "has a count of 0, of which releases of LLVM say different things");
  defineLanes(importer, [=](const Point& at) {
    return both(less(base, end), less(cast(u64, at[0]), end - base));
  });
}

} // namespace

bool importLongLlvmOp(Importer& importer) {
  bool known = true;
  auto unsignedPosition = [&](unsigned i) { return Point{cast(i64, importer.operand(i))}; };
  llvm::TypeSwitch<mlir::Operation*>(importer.op)
      .Case([&](LLVM::vscale) { importer.define(vscaleOf(importer)); })
      .Case(
          [&](LLVM::StepVectorOp) { defineLanes(importer, [](const Point& at) { return at[0]; }); })
      .Case([&](LLVM::GetActiveLaneMaskOp) { maskActiveLanes(importer); })
      .Case([&](LLVM::vector_extract op) {
        extractPart(importer, op.getSrcvec(), int64_t(op.getPos()));
      })
      .Case([&](LLVM::vector_insert op) {
        insertPart(importer, op.getSrcvec(), op.getDstvec(), int64_t(op.getPos()));
      })
      .Case([&](LLVM::vector_interleave2) { interleaveLanes(importer); })
      .Default([&](mlir::Operation*) { known = false; });
  if (known || !hasLongVectors(importer.op)) return known;
  known = true;
  llvm::TypeSwitch<mlir::Operation*>(importer.op)
      .Case([&](LLVM::ExtractElementOp op) {
        extractLanes(importer, op.getVector(), unsignedPosition(1));
      })
      .Case([&](LLVM::InsertElementOp op) {
        insertLanes(importer, op.getValue(), op.getVector(), unsignedPosition(2));
      })
      .Case([&](LLVM::ShuffleVectorOp op) { splat(importer, op); })
      .Case([&](LLVM::vector_deinterleave2 op) {
        Importer::LongVector whole = asLong(importer, op.getVec());
        mlir::Type half = mlir::cast<LLVM::LLVMStructType>(op.getType()).getBody()[0];
        if (!isLong(half)) importer.unsupported("halves that are short");
        importer.define(Importer::Aggregate{
            {byFormula(importer, half, everyOtherLane(importer, whole, 0), whole),
             byFormula(importer, half, everyOtherLane(importer, whole, 1), whole)}});
      })
      .Default([&](mlir::Operation*) { known = false; });
  return known;
}

} // namespace plumb::internal
