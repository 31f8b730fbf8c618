// A view moves a memref's pointer, and a subview moves its offset.

#include "bridges/mlir/importer.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>

#include <algorithm>

namespace plumb::internal {
namespace {

namespace memref = mlir::memref;
using MemRef = Importer::MemRef;

constexpr uint64_t largestAlignment = 1 << 20;

Expr isWithin(const Expr& value, const Expr& end) {
  return both(atMost(constant(i64, 0), value), less(value, end));
}

/// Each dynamic entry of `entries` is the next of `operands`.
std::vector<Expr> mixed(Importer& importer, llvm::ArrayRef<int64_t> entries,
                        mlir::ValueRange operands) {
  std::vector<Expr> result;
  auto next = operands.begin();
  for (int64_t entry : entries)
    result.push_back(mlir::ShapedType::isDynamic(entry) ? asSigned(importer.valueOf(*next++))
                                                        : constant(i64, entry));
  return result;
}

std::vector<Expr> sizesOf(Importer& importer, mlir::MemRefType type, mlir::ValueRange operands) {
  if (!type.getLayout().isIdentity()) importer.unsupported("a layout");
  std::vector<Expr> sizes = mixed(importer, type.getShape(), operands);
  for (const Expr& size : sizes)
    if (!size.is(Op::Const))
      importer.assume(atMost(constant(i64, 0), size), FaultKind::Undefined, "has a negative size");
  return sizes;
}

Expr element(Importer& importer, mlir::Value source, mlir::ValueRange indices) {
  if (importer.op->hasAttr("alignment")) importer.unsupported("an alignment");
  const MemRef& place = importer.memrefOf(source);
  Expr index = place.offset;
  for (size_t d = 0; d < indices.size(); ++d) {
    Expr coordinate = asSigned(importer.valueOf(indices[d]));
    importer.assume(isWithin(coordinate, place.sizes[d]), FaultKind::Bounds, "is out of bounds");
    index = index + coordinate * place.strides[d];
  }
  return load(place.buffer.type(), place.buffer, index);
}

template <class Allocation> void allocate(Importer& importer, Allocation op) {
  Expr buffer = Expr::buffer(importer.resultName(), importer.typeOf(op.getType().getElementType()));
  std::vector<Expr> sizes = sizesOf(importer, op.getType(), op.getDynamicSizes());
  uint64_t alignment = std::max<uint64_t>(op.getAlignment().value_or(1), buffer.type().bytes());
  if (!std::has_single_bit(alignment) || alignment > largestAlignment)
    importer.unsupported("this alignment");
  importer.body.emplace_back(Allocate{buffer, sizes, int(alignment)});
  importer.define(MemRef::contiguous(buffer, sizes));
}

void deallocate(Importer& importer, memref::DeallocOp op) {
  if (!op.getMemref().getDefiningOp<memref::AllocOp>())
    importer.unsupported("an operand that is not a memref.alloc");
  importer.body.emplace_back(Free{importer.memrefOf(op.getMemref()).buffer});
}

void view(Importer& importer, memref::ViewOp op) {
  View view{Expr::buffer(importer.resultName(), importer.typeOf(op.getType().getElementType())),
            importer.memrefOf(op.getSource()).buffer,
            asSigned(importer.valueOf(op.getByteShift()))};
  importer.body.emplace_back(view);
  importer.define(MemRef::contiguous(view.buffer, sizesOf(importer, op.getType(), op.getSizes())));
}

void subview(Importer& importer, memref::SubViewOp op) {
  const MemRef& source = importer.memrefOf(op.getSource());
  std::vector<Expr> offsets = mixed(importer, op.getStaticOffsets(), op.getOffsets());
  std::vector<Expr> sizes = mixed(importer, op.getStaticSizes(), op.getSizes());
  std::vector<Expr> steps = mixed(importer, op.getStaticStrides(), op.getStrides());
  llvm::SmallBitVector dropped = op.getDroppedDims();
  MemRef result{source.buffer, source.offset, {}, {}};
  for (unsigned d = 0; d < offsets.size(); ++d) {
    Expr inside = both(isWithin(offsets[d], source.sizes[d]),
                       isWithin(offsets[d] + (sizes[d] - 1) * steps[d], source.sizes[d]));
    importer.assume(
        either(sizes[d].isInt(0) ? boolean(true) : equal(sizes[d], constant(i64, 0)), inside),
        FaultKind::Bounds, "is out of bounds");
    result.offset = result.offset + offsets[d] * source.strides[d];
    if (dropped[d]) continue;
    result.sizes.push_back(sizes[d]);
    result.strides.push_back(steps[d] * source.strides[d]);
  }
  importer.define(result);
}

void reinterpret(Importer& importer, memref::ReinterpretCastOp op) {
  importer.define(MemRef{importer.memrefOf(op.getSource()).buffer,
                         mixed(importer, op.getStaticOffsets(), op.getOffsets())[0],
                         mixed(importer, op.getStaticSizes(), op.getSizes()),
                         mixed(importer, op.getStaticStrides(), op.getStrides())});
}

void castMemRef(Importer& importer, memref::CastOp op) {
  auto type = mlir::dyn_cast<mlir::MemRefType>(op.getType());
  if (!type || !type.isStrided()) importer.unsupported("a result that is not strided");
  MemRef source = importer.memrefOf(op.getSource());
  auto expect = [&](const Expr& actual, int64_t declared) {
    if (!mlir::ShapedType::isDynamic(declared))
      importer.assume(equal(actual, constant(i64, declared)), FaultKind::Undefined,
                      "claims a wrong shape");
  };
  auto [strides, offset] = type.getStridesAndOffset();
  expect(source.offset, offset);
  for (size_t d = 0; d < strides.size(); ++d) {
    expect(source.sizes[d], type.getShape()[d]);
    expect(source.strides[d], strides[d]);
  }
  importer.define(source);
}

void dimension(Importer& importer, memref::DimOp op) {
  const std::vector<Expr>& sizes = importer.memrefOf(op.getSource()).sizes;
  Expr which = asSigned(importer.valueOf(op.getIndex()));
  importer.assume(isWithin(which, constant(i64, Wide(sizes.size()))), FaultKind::Undefined,
                  "asks for a dimension that does not exist");
  Expr size = constant(i64, 0);
  for (size_t d = 0; d < sizes.size(); ++d)
    size = select(equal(which, constant(i64, Wide(d))), sizes[d], size);
  importer.define(size);
}

void metadata(Importer& importer, memref::ExtractStridedMetadataOp op) {
  MemRef source = importer.memrefOf(op.getSource());
  importer.define(MemRef::contiguous(source.buffer, {}));
  unsigned result = 1;
  importer.define(source.offset, result++);
  for (const Expr& size : source.sizes) importer.define(size, result++);
  for (const Expr& stride : source.strides) importer.define(stride, result++);
}

} // namespace

void importMemRef(Importer& importer) {
  llvm::TypeSwitch<mlir::Operation*>(importer.op)
      .Case<memref::AllocOp, memref::AllocaOp>([&](auto op) { allocate(importer, op); })
      .Case([&](memref::DeallocOp op) { deallocate(importer, op); })
      .Case([&](memref::LoadOp op) {
        importer.define(element(importer, op.getMemref(), op.getIndices()));
      })
      .Case([&](memref::StoreOp op) {
        importer.body.emplace_back(Store{element(importer, op.getMemref(), op.getIndices()),
                                         importer.valueOf(op.getValue())});
      })
      .Case([&](memref::ViewOp op) { view(importer, op); })
      .Case([&](memref::SubViewOp op) { subview(importer, op); })
      .Case([&](memref::ReinterpretCastOp op) { reinterpret(importer, op); })
      .Case([&](memref::CastOp op) { castMemRef(importer, op); })
      .Case([&](memref::DimOp op) { dimension(importer, op); })
      .Case([&](memref::ExtractStridedMetadataOp op) { metadata(importer, op); })
      .Case([&](memref::ExtractAlignedPointerAsIndexOp op) {
        importer.define(apply(Op::Address, {importer.memrefOf(op.getSource()).buffer}));
      })
      .Default([&](mlir::Operation*) { importer.unsupported(); });
}

} // namespace plumb::internal
