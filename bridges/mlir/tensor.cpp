// A tensor is storage that nothing changes while it is in use. An op that changes one makes a copy,
// unless it is the last to use it.

#include "bridges/mlir/importer.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/Tensor/IR/Tensor.h>

namespace plumb::internal {
namespace {

namespace tensor = mlir::tensor;
using MemRef = Importer::MemRef;

Expr yieldAt(Importer& importer, mlir::Block& body, const Point& at) {
  return std::get<Expr>(
      importer.importBlock(body, std::vector<Importer::Meaning>(at.begin(), at.end()))[0]);
}

/// Copies `part` into `whole`, from `corner` on.
void place(Importer& importer, const MemRef& part, const MemRef& whole, const Point& corner) {
  importer.forEachPoint(part.sizes, [&](const Point& at) {
    Point there;
    for (size_t d = 0; d < at.size(); ++d) there.push_back(plus(at[d], corner[d]));
    importer.store(whole, there, importer.named(importer.element(part, at)));
  });
}

MemRef padded(Importer& importer, tensor::PadOp op) {
  MemRef source = importer.memrefOf(op.getSource());
  Point low = importer.mixed(op.getStaticLow(), op.getLow());
  Point sizes = importer.mixed(op.getStaticHigh(), op.getHigh());
  for (size_t d = 0; d < sizes.size(); ++d) {
    importer.assume(atMost(number(0), minimum(low[d], sizes[d])), FaultKind::Undefined,
                    "has negative padding");
    sizes[d] = plus(plus(low[d], source.sizes[d]), sizes[d]);
  }
  mlir::Block& padding = op.getRegion().front();
  MemRef result = importer.allocate(importer.resultType(), sizes, importer.resultName());
  importer.forEachPoint(sizes, [&](const Point& at) {
    Block fill =
        importer.nested([&] { importer.store(result, at, yieldAt(importer, padding, at)); });
    // The region runs only for the padding, which matters if it can be undefined.
    Expr isInside = boolean(true);
    for (size_t d = 0; d < at.size(); ++d)
      isInside = both(isInside, isWithin(at[d] - low[d], source.sizes[d]));
    if (padding.getOperations().size() > 1) fill = {If{negation(isInside), std::move(fill)}};
    llvm::append_range(importer.body, fill);
  });
  place(importer, source, result, low);
  return result;
}

MemRef concatenated(Importer& importer, tensor::ConcatOp op) {
  size_t along = op.getDim();
  Point sizes = importer.memrefOf(op.getInputs()[0]).sizes;
  sizes[along] = number(0);
  for (mlir::Value input : op.getInputs())
    sizes[along] = plus(sizes[along], importer.memrefOf(input).sizes[along]);
  MemRef result = importer.allocate(importer.resultType(), sizes, importer.resultName());
  Point corner(sizes.size(), number(0));
  for (mlir::Value input : op.getInputs()) {
    MemRef part = importer.memrefOf(input);
    sizes[along] = part.sizes[along];
    importer.assumeSameSizes(part.sizes, sizes);
    place(importer, part, result, corner);
    corner[along] = plus(corner[along], part.sizes[along]);
  }
  return result;
}

MemRef fromElements(Importer& importer, tensor::FromElementsOp op) {
  MemRef result = importer.allocate(importer.resultType(), pointOf(op.getType().getShape()),
                                    importer.resultName());
  unsigned next = 0;
  for (const std::vector<int64_t>& at : pointsOf(importer, op.getType().getShape()))
    importer.store(result, pointOf(at), importer.operand(next++));
  return result;
}

/// Calls `move` with each element of the slices that a gather gives or a scatter takes, and with
/// its place in the whole tensor.
void forEachIndexed(Importer& importer, const Point& slices, mlir::Value indexed, size_t rank,
                    llvm::ArrayRef<int64_t> dimensions, LoopKind kind,
                    const std::function<void(const Point&, const Point&)>& move) {
  MemRef indices = importer.memrefOf(indexed);
  size_t leading = indices.sizes.size() - 1;
  bool keepsUnits = slices.size() == leading + rank;
  auto visit = [&](const Point& at) {
    Point place;
    auto next = at.begin() + long(leading);
    for (size_t d = 0; d < rank; ++d) {
      const auto* given = llvm::find(dimensions, int64_t(d));
      if (given == dimensions.end()) {
        place.push_back(*next++);
        continue;
      }
      Point entry(at.begin(), at.begin() + long(leading));
      entry.push_back(number(given - dimensions.begin()));
      place.push_back(cast(i64, asSigned(importer.named(importer.element(indices, entry)))));
      next += keepsUnits ? 1 : 0;
    }
    move(at, place);
  };
  importer.forEachPoint(slices, visit, kind);
}

MemRef gathered(Importer& importer, tensor::GatherOp op) {
  if (!op.getType().hasStaticShape()) importer.unsupported("sizes that are given at run time");
  MemRef source = importer.memrefOf(op.getSource());
  MemRef result =
      importer.allocate(source.element(), pointOf(op.getType().getShape()), importer.resultName());
  if (op.getUnique()) importer.caveats.freedoms.insert("gathers at indices said to be unique");
  forEachIndexed(importer, result.sizes, op.getIndices(), source.sizes.size(), op.getGatherDims(),
                 LoopKind::Serial, [&](const Point& at, const Point& place) {
                   importer.store(result, at, importer.named(importer.element(source, place)));
                 });
  return result;
}

/// Its indices must be unique, so two stores to one element are a race.
MemRef scattered(Importer& importer, tensor::ScatterOp op) {
  MemRef source = importer.memrefOf(op.getSource());
  MemRef result = importer.writable(op.getDestMutable());
  forEachIndexed(importer, source.sizes, op.getIndices(), result.sizes.size(), op.getScatterDims(),
                 LoopKind::Parallel, [&](const Point& at, const Point& place) {
                   // A read makes it a race even if the two store the same value.
                   importer.named(importer.element(result, place));
                   importer.store(result, place, importer.named(importer.element(source, at)));
                 });
  return result;
}

} // namespace

void importTensor(Importer& importer) {
  if (importShapeOp(importer)) return;
  if (auto op = mlir::dyn_cast<tensor::ExtractOp>(importer.op))
    return importer.define(
        importer.element(importer.memrefOf(op.getTensor()), importer.pointOf(op.getIndices())));
  if (auto op = mlir::dyn_cast<tensor::ParallelInsertSliceOp>(importer.op))
    return importer.copy(importer.inserted.at(op),
                         sliceOf(importer, importer.memrefOf(op.getDest()), op.getDroppedDims()));
  auto sizesFrom = [&](auto op, mlir::ValueRange dynamic) {
    return importer.mixed(op.getType().getShape(), dynamic);
  };
  MemRef result =
      llvm::TypeSwitch<mlir::Operation*, MemRef>(importer.op)
          .Case([&](tensor::EmptyOp op) {
            return importer.allocate(importer.resultType(), sizesFrom(op, op.getDynamicSizes()),
                                     importer.resultName());
          })
          .Case([&](tensor::GenerateOp op) {
            return importer.generate(
                importer.resultType(), sizesFrom(op, op.getDynamicExtents()),
                [&](const Point& at) { return yieldAt(importer, op.getBody().front(), at); });
          })
          .Case([&](tensor::SplatOp op) {
            return importer.generate(importer.resultType(), sizesFrom(op, op.getDynamicSizes()),
                                     [&](const Point&) { return importer.operand(0); });
          })
          .Case([&](tensor::FromElementsOp op) { return fromElements(importer, op); })
          .Case([&](tensor::BitcastOp op) {
            MemRef source = importer.memrefOf(op.getSource());
            return importer.generate(importer.resultType(), source.sizes, [&](const Point& at) {
              return reinterpret(importer, importer.resultType(), importer.element(source, at));
            });
          })
          .Case([&](tensor::GatherOp op) { return gathered(importer, op); })
          .Case([&](tensor::ScatterOp op) { return scattered(importer, op); })
          .Case([&](tensor::PadOp op) { return padded(importer, op); })
          .Case([&](tensor::ConcatOp op) { return concatenated(importer, op); })
          .Case([&](tensor::ExtractSliceOp op) {
            return sliceOf(importer, importer.memrefOf(op.getSource()), op.getDroppedDims());
          })
          .Case([&](tensor::InsertOp op) {
            MemRef changed = importer.writable(op.getDestMutable());
            importer.store(changed, importer.pointOf(op.getIndices()),
                           importer.valueOf(op.getScalar()));
            return changed;
          })
          .Case([&](tensor::InsertSliceOp op) {
            MemRef changed = importer.writable(op.getDestMutable());
            importer.copy(importer.memrefOf(op.getSource()),
                          sliceOf(importer, changed, op.getDroppedDims()));
            return changed;
          })
          .Default([&](mlir::Operation*) -> MemRef { importer.unsupported(); });
  importer.assumeType(result, importer.op->getResult(0).getType());
  importer.define(result);
}

} // namespace plumb::internal
