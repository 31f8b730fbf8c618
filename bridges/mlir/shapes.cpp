// The ops that the memref and tensor dialects share. None of them moves an element.

#include "bridges/mlir/importer.h"

#include <mlir/Interfaces/ViewLikeInterface.h>

#include <numeric>

namespace plumb::internal {
namespace {

using MemRef = Importer::MemRef;

std::vector<std::vector<size_t>> groupsOf(mlir::Operation* op) {
  std::vector<std::vector<size_t>> groups;
  for (auto group :
       op->getAttrOfType<mlir::ArrayAttr>("reassociation").getAsRange<mlir::ArrayAttr>()) {
    groups.emplace_back();
    for (auto dimension : group.getAsRange<mlir::IntegerAttr>())
      groups.back().push_back(dimension.getInt());
  }
  return groups;
}

MemRef expanded(Importer& importer, const MemRef& source) {
  mlir::Operation* op = importer.op;
  Point sizes =
      importer.mixed(op->getAttrOfType<mlir::DenseI64ArrayAttr>("static_output_shape").asArrayRef(),
                     op->getOperands().drop_front());
  MemRef result{source.pointer, source.offset, sizes, Point(sizes.size(), number(1))};
  size_t from = 0;
  for (const std::vector<size_t>& group : groupsOf(op)) {
    Expr covered = number(1);
    for (size_t d : llvm::reverse(group)) {
      result.strides[d] = times(source.strides[from], covered);
      covered = times(covered, sizes[d]);
    }
    importer.assumeSameSizes({covered}, {source.sizes[from++]});
  }
  return result;
}

MemRef collapsed(Importer& importer, const MemRef& source) {
  MemRef result{source.pointer, source.offset, {}, {}};
  for (const std::vector<size_t>& group : groupsOf(importer.op)) {
    // The stride is that of the innermost dimension that has more than one element.
    Expr stride = source.strides[group[0]];
    for (size_t d : group)
      if (!source.sizes[d].isInt(1))
        stride = source.sizes[d].is(Op::Const) || d == group[0]
                     ? source.strides[d]
                     : select(equal(source.sizes[d], number(1)), stride, source.strides[d]);
    bool isPacked = source.whole != MemRef::Part;
    Expr size = number(1);
    for (size_t d : llvm::reverse(group)) {
      if (!isPacked && !source.sizes[d].isInt(1))
        importer.assume(either(atMost(source.sizes[d], number(1)),
                               equal(source.strides[d], times(stride, size))),
                        FaultKind::Undefined, "joins dimensions that are not contiguous");
      size = times(size, source.sizes[d]);
    }
    result.sizes.push_back(size);
    result.strides.push_back(isPacked ? source.strides[group.back()] : stride);
  }
  return result;
}

Expr dimension(Importer& importer, const Point& sizes) {
  Expr which = importer.indexOf(importer.op->getOperand(1));
  Expr exists = isWithin(which, number(std::ssize(sizes)));
  importer.assume(exists, FaultKind::Undefined, "asks for a dimension that does not exist");
  if (exists.isInt(1)) return sizes[*which.asInt()];
  Expr size = number(0);
  for (size_t d = 0; d < sizes.size(); ++d)
    size = select(equal(which, number(int64_t(d))), sizes[d], size);
  return size;
}

} // namespace

MemRef sliceOf(Importer& importer, const MemRef& source, const llvm::SmallBitVector& dropped) {
  auto op = mlir::cast<mlir::OffsetSizeAndStrideOpInterface>(importer.op);
  Point offsets = importer.mixed(op.getStaticOffsets(), op.getOffsets());
  Point sizes = importer.mixed(op.getStaticSizes(), op.getSizes());
  Point steps = importer.mixed(op.getStaticStrides(), op.getStrides());
  MemRef result{source.pointer, source.offset, {}, {}};
  for (unsigned d = 0; d < offsets.size(); ++d) {
    Expr inside = both(
        isWithin(offsets[d], source.sizes[d]),
        isWithin(plus(offsets[d], times(plus(sizes[d], number(-1)), steps[d])), source.sizes[d]));
    if (!sizes[d].is(Op::Const))
      inside = select(less(number(0), sizes[d]), inside, equal(sizes[d], number(0)));
    if (!sizes[d].isInt(0)) importer.assume(inside, FaultKind::Bounds, "is out of bounds");
    result.offset = plus(result.offset, times(offsets[d], source.strides[d]));
    if (dropped[d]) continue;
    result.sizes.push_back(sizes[d]);
    result.strides.push_back(times(steps[d], source.strides[d]));
  }
  return result;
}

bool importShapeOp(Importer& importer) {
  mlir::Operation* op = importer.op;
  llvm::StringRef name = op->getName().stripDialect();
  if (!llvm::is_contained({"dim", "rank", "cast", "expand_shape", "collapse_shape", "reshape"},
                          name))
    return false;
  MemRef source = importer.memrefOf(op->getOperand(0));
  if (name == "dim" || name == "rank") {
    importer.define(name == "dim" ? dimension(importer, source.sizes)
                                  : number(std::ssize(source.sizes)));
    return true;
  }
  bool joins = name == "collapse_shape" || name == "reshape";
  if (joins && source.whole == MemRef::Part &&
      mlir::isa<mlir::TensorType>(op->getOperand(0).getType()))
    source = importer.copyOf(source);
  MemRef result = name == "expand_shape"     ? expanded(importer, source)
                  : name == "collapse_shape" ? collapsed(importer, source)
                                             : source;
  if (name == "reshape") {
    MemRef shape = importer.memrefOf(op->getOperand(1));
    Point sizes;
    for (int64_t d = 0; d < shape.sizes[0].asInt().value_or(0); ++d)
      sizes.push_back(cast(i64, asSigned(importer.named(importer.element(shape, {number(d)})))));
    result = MemRef::contiguous(source.pointer, sizes);
    if (!shape.sizes[0].is(Op::Const)) importer.unsupported("a rank that is chosen at run time");
    auto count = [](const Point& all) {
      return std::accumulate(all.begin(), all.end(), number(1), times);
    };
    importer.assumeSameSizes({count(sizes)}, {count(source.sizes)});
  }
  // A view's layout follows from its source's; only a cast makes a claim about it.
  auto type = mlir::cast<mlir::ShapedType>(op->getResult(0).getType());
  importer.assumeType(result,
                      name == "cast" || !type.hasRank()
                          ? type
                          : mlir::RankedTensorType::get(type.getShape(), type.getElementType()));
  importer.define(result);
  return true;
}

} // namespace plumb::internal
