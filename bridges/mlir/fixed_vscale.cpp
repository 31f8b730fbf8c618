#include "bridges/mlir/extraction.h"
#include "ir/limits.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/LLVMIR/LLVMDialect.h>
#include <mlir/Dialect/Vector/IR/VectorOps.h>

namespace plumb::internal {
namespace {

namespace LLVM = mlir::LLVM;
namespace vector = mlir::vector;

/// Those of `counts` that are for a scalable axis of the type, times `vscale`.
llvm::SmallVector<int64_t> scaled(llvm::ArrayRef<int64_t> counts, mlir::VectorType type,
                                  int64_t vscale) {
  llvm::SmallVector<int64_t> all(counts);
  for (auto [count, isScalable] : llvm::zip(all, type.getScalableDims()))
    count *= isScalable ? vscale : 1;
  return all;
}

/// Rewrites what counts in units of `vscale`, but for types.
void fixCounts(mlir::Operation* current, int64_t vscale) {
  mlir::IRRewriter rewriter(current);
  auto start = [&](uint64_t position, mlir::Value part) {
    return scaled(int64_t(position), mlir::cast<mlir::VectorType>(part.getType()), vscale);
  };
  llvm::TypeSwitch<mlir::Operation*>(current)
      .Case<vector::VectorScaleOp, LLVM::vscale>([&](mlir::Operation* op) {
        rewriter.replaceOpWithNewOp<mlir::arith::ConstantOp>(
            op, rewriter.getIntegerAttr(op->getResult(0).getType(), vscale));
      })
      .Case([&](vector::ConstantMaskOp op) {
        op.setMaskDimSizes(scaled(op.getMaskDimSizes(), op.getVectorType(), vscale));
      })
      .Case([&](vector::ExtractStridedSliceOp op) {
        op.setSizesAttr(rewriter.getI64ArrayAttr(scaled(
            op.getType().getShape().take_front(op.getSizes().size()), op.getType(), vscale)));
      })
      .Case([&](vector::ScalableExtractOp op) {
        rewriter.replaceOpWithNewOp<LLVM::vector_extract>(op, op.getType(), op.getSource(),
                                                          start(op.getPos(), op)[0]);
      })
      .Case([&](vector::ScalableInsertOp op) {
        rewriter.replaceOpWithNewOp<LLVM::vector_insert>(
            op, op.getDest(), op.getValueToStore(), start(op.getPos(), op.getValueToStore())[0]);
      })
      .Case([&](LLVM::vector_extract op) { op.setPos(start(op.getPos(), op)[0]); })
      .Case([&](LLVM::vector_insert op) { op.setPos(start(op.getPos(), op.getSrcvec())[0]); })
      .Case([&](LLVM::ShuffleVectorOp op) {
        auto type = mlir::cast<mlir::VectorType>(op.getType());
        if (type.isScalable())
          op.setMask(llvm::SmallVector<int32_t>(type.getNumElements() * vscale, op.getMask()[0]));
      });
}

} // namespace

bool fixVscale(mlir::Operation* scope, int64_t vscale) {
  bool depends = false;
  scope->getContext()->loadDialect<mlir::arith::ArithDialect, LLVM::LLVMDialect>();
  scope->walk([&](mlir::Operation* op) {
    depends |= mlir::isa<vector::VectorScaleOp, LLVM::vscale>(op);
    fixCounts(op, vscale);
  });
  int64_t mostLanes = 0;
  auto fixed = [&](mlir::VectorType type) {
    depends |= type.isScalable();
    type = mlir::VectorType::get(scaled(type.getShape(), type, vscale), type.getElementType());
    mostLanes = std::max(mostLanes, type.getNumElements());
    return type;
  };
  mlir::AttrTypeReplacer replacer;
  replacer.addReplacement([&](mlir::VectorType type) -> mlir::Type { return fixed(type); });
  replacer.addReplacement([&](mlir::SplatElementsAttr all) -> mlir::Attribute {
    auto type = mlir::dyn_cast<mlir::VectorType>(all.getType());
    return type ? all.resizeSplat(fixed(type)) : all;
  });
  replacer.recursivelyReplaceElementsIn(scope, true, false, true);
  if (mostLanes > limits::elementsWrittenOut) throw Unsupported("a vector is too long to compile");
  return depends;
}

} // namespace plumb::internal
