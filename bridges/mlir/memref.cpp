// A view moves a memref's pointer, and a subview moves its offset.

#include "bridges/mlir/importer.h"

#include "ir/walk.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>

namespace plumb::internal {
namespace {

namespace memref = mlir::memref;
using MemRef = Importer::MemRef;

constexpr uint64_t largestAlignment = 1 << 20;

Expr element(Importer& importer, mlir::Value source, mlir::ValueRange indices) {
  if (importer.op->hasAttr("alignment")) importer.unsupported("an alignment");
  return importer.element(importer.memrefOf(source), importer.pointOf(indices));
}

template <class Allocation> void allocate(Importer& importer, Allocation op) {
  uint64_t alignment = op.getAlignment().value_or(1);
  if (!op.getType().getLayout().isIdentity()) importer.unsupported("a layout");
  if (!std::has_single_bit(alignment) || alignment > largestAlignment)
    importer.unsupported("this alignment");
  importer.define(importer.allocate(importer.resultType(),
                                    importer.mixed(op.getType().getShape(), op.getDynamicSizes()),
                                    importer.resultName(), int(alignment)));
}

void deallocate(Importer& importer, memref::DeallocOp op) {
  Expr buffer = importer.memrefOf(op.getMemref()).buffer;
  if (op.getMemref().getDefiningOp<memref::AllocaOp>() ||
      llvm::none_of(importer.body, [&](const Stmt& stmt) {
        return stmt.as<Allocate>() != nullptr && boundBy(stmt) == buffer;
      }))
    importer.unsupported("memory that its own block did not get from memref.alloc");
  importer.body.emplace_back(Free{buffer});
}

void view(Importer& importer, memref::ViewOp op) {
  View view{Expr::buffer(importer.resultName(), importer.resultType()),
            importer.memrefOf(op.getSource()).buffer, importer.indexOf(op.getByteShift())};
  importer.body.emplace_back(view);
  importer.define(
      MemRef::contiguous(view.buffer, importer.mixed(op.getType().getShape(), op.getSizes())));
}

void metadata(Importer& importer, memref::ExtractStridedMetadataOp op) {
  MemRef source = importer.memrefOf(op.getSource());
  importer.define(MemRef::contiguous(source.buffer, {}));
  unsigned result = 1;
  importer.define(source.offset, result++);
  for (const Expr& size : source.sizes) importer.define(size, result++);
  for (const Expr& stride : source.strides) importer.define(stride, result++);
}

void transpose(Importer& importer, memref::TransposeOp op) {
  MemRef source = importer.memrefOf(op.getIn());
  importer.define(MemRef{source.buffer, source.offset,
                         applyMap(importer, op.getPermutation(), source.sizes),
                         applyMap(importer, op.getPermutation(), source.strides)});
}

void global(Importer& importer, memref::GetGlobalOp op) {
  if (auto found = importer.globals.find(op.getName().str()); found != importer.globals.end())
    return importer.define(found->second);
  auto declared =
      mlir::SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(op, op.getNameAttr());
  if (!declared || !declared.getConstantInitValue())
    importer.unsupported("a global that is not defined here, or not of this kind");
  importer.define(constantOf(importer, declared.getConstantInitValue(), op.getType()));
}

void update(Importer& importer, memref::AtomicRMWOp op) {
  for (mlir::Operation* outer = op; outer != nullptr; outer = outer->getParentOp())
    if (llvm::is_contained({"parallel", "forall", "launch"}, outer->getName().stripDialect()) ||
        importer.callers.size() > 1)
      importer.unsupported("iterations that may run together");
  Expr place = element(importer, op.getMemref(), op.getIndices());
  importer.define(place);
  Expr value = combine(importer, stringifyEnum(op.getKind()), importer.valueOf(op.getResult()),
                       importer.valueOf(op.getValue()));
  importer.body.emplace_back(Store{place, value});
}

} // namespace

void importMemRef(Importer& importer) {
  if (importShapeOp(importer)) return;
  llvm::TypeSwitch<mlir::Operation*>(importer.op)
      .Case<memref::AllocOp, memref::AllocaOp>([&](auto op) { allocate(importer, op); })
      .Case([&](memref::DeallocOp op) { deallocate(importer, op); })
      .Case([&](memref::LoadOp op) {
        importer.define(element(importer, op.getMemref(), op.getIndices()));
      })
      .Case([&](memref::StoreOp op) {
        Expr place = element(importer, op.getMemref(), op.getIndices());
        importer.body.emplace_back(Store{place, importer.valueOf(op.getValue())});
      })
      .Case([&](memref::CopyOp op) {
        importer.copy(importer.memrefOf(op.getSource()), importer.memrefOf(op.getTarget()));
      })
      .Case([&](memref::ViewOp op) { view(importer, op); })
      .Case([&](memref::SubViewOp op) {
        importer.define(sliceOf(importer, importer.memrefOf(op.getSource()), op.getDroppedDims()));
      })
      .Case([&](memref::ReinterpretCastOp op) {
        importer.define(MemRef{importer.memrefOf(op.getSource()).buffer,
                               importer.mixed(op.getStaticOffsets(), op.getOffsets())[0],
                               importer.mixed(op.getStaticSizes(), op.getSizes()),
                               importer.mixed(op.getStaticStrides(), op.getStrides())});
      })
      .Case([&](memref::TransposeOp op) { transpose(importer, op); })
      .Case([&](memref::GetGlobalOp op) { global(importer, op); })
      .Case([&](memref::AtomicRMWOp op) { update(importer, op); })
      .Case(
          [&](memref::MemorySpaceCastOp op) { importer.define(importer.memrefOf(op.getSource())); })
      .Case([&](memref::AllocaScopeOp op) {
        importer.bind(op.getResults(), importer.importBlock(op.getBodyRegion().front()));
      })
      .Case([&](memref::PrefetchOp) {})
      .Case([&](memref::ExtractStridedMetadataOp op) { metadata(importer, op); })
      .Case([&](memref::ExtractAlignedPointerAsIndexOp op) {
        importer.define(apply(Op::Address, {importer.memrefOf(op.getSource()).buffer}));
      })
      .Default([&](mlir::Operation*) { importer.unsupported(); });
}

} // namespace plumb::internal
