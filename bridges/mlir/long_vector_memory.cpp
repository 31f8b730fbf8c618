// The vector ops that load and store, on vectors whose lanes cannot be written out.

#include "bridges/mlir/long_vectors.h"
#include "bridges/mlir/vector.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/Vector/IR/VectorOps.h>

namespace plumb::internal {

namespace vector = mlir::vector;
using LongVector = Importer::LongVector;
using MemRef = Importer::MemRef;

void loadLanes(Importer& importer, const std::function<LaneAccess(const Point&)>& access,
               mlir::Value otherwise) {
  std::optional<LongVector> others;
  if (otherwise) others = asLong(importer, otherwise);
  Type type = importer.resultType();
  Point sizes = vectorSizes(importer, importer.op->getResult(0).getType());
  importer.define(heldIn(importer, importer.generate(type, sizes, [&](const Point& lane) {
    auto [memory, at, isOn] = access(lane);
    return loadOr(importer, memory, at, isOn,
                  others ? laneOf(importer, *others, lane)
                         : poisonIf(boolean(true), constant(type, 0)));
  })));
}

void storeLanes(Importer& importer, mlir::Value vector,
                const std::function<LaneAccess(const Point&)>& access, LoopKind kind) {
  LongVector values = asLong(importer, vector);
  importer.forEachPoint(
      values.sizes,
      [&](const Point& lane) {
        auto [memory, at, isOn] = access(lane);
        // A read makes it a race even if two lanes store the same value.
        if (isConcurrent(kind)) importer.named(importer.element(memory, at, isOn));
        importer.store(memory, at, laneOf(importer, values, lane), isOn);
      },
      kind);
}

bool importLongAccess(Importer& importer, const std::optional<LongVector>& outerMask) {
  if (importer.op->hasAttr("alignment")) importer.unsupported("an alignment");
  std::vector<LongVector> masks;
  if (outerMask) masks.push_back(*outerMask);
  auto isOn = [&](const Point& lane) {
    Expr on = boolean(true);
    // A mask with no axes left has one lane.
    for (const LongVector& mask : masks)
      on = both(on, cast(boolType, laneOf(importer, mask, lane.empty() ? Point{number(0)} : lane)));
    return on;
  };
  auto addMask = [&](mlir::Value mask) {
    if (mask) masks.push_back(asLong(importer, mask));
  };
  auto inRow = [&](auto op, mlir::VectorType type) {
    if (type.getRank() > std::ssize(op.getIndices()))
      importer.unsupported("a vector of higher rank than its memref");
    checkRow(importer, op.getBase(), type, true);
    addMask(op.getMask());
    return [&, memory = importer.memrefOf(op.getBase()), start = importer.pointOf(op.getIndices())](
               const Point& lane) { return LaneAccess{memory, shifted(start, lane), isOn(lane)}; };
  };
  auto transferred = [&](auto op, const MemRef& memory) {
    addMask(op.getMask());
    return [&, memory](const Point& lane) {
      return transferredLane(importer, memory, lane,
                             [&](const Point& inMask, const Point&) { return isOn(inMask); });
    };
  };
  auto scattered = [&](auto op, const MemRef& memory) {
    addMask(op.getMask());
    return [&, memory, start = mlir::ValueRange(op.getOffsets()),
            offsets = asLong(importer, op.getIndices())](const Point& lane) {
      Expr offset = laneOf(importer, offsets, lane);
      return scatteredLane(importer, memory, start, offset, isOn(lane));
    };
  };
  bool known = true;
  llvm::TypeSwitch<mlir::Operation*>(importer.op)
      .Case<vector::LoadOp, vector::StoreOp>([&](auto) { importVectorAccess(importer, {}); })
      .Case([&](vector::MaskedLoadOp op) {
        loadLanes(importer, inRow(op, op.getVectorType()), op.getPassThru());
      })
      .Case([&](vector::MaskedStoreOp op) {
        storeLanes(importer, op.getValueToStore(), inRow(op, op.getVectorType()));
      })
      .Case([&](vector::TransferReadOp op) {
        loadLanes(importer, transferred(op, importer.memrefOf(op.getBase())), op.getPadding());
      })
      .Case([&](vector::TransferWriteOp op) {
        storeLanes(importer, op.getValueToStore(),
                   transferred(op, destinationOf(importer, op.getBase())));
      })
      .Case([&](vector::GatherOp op) {
        loadLanes(importer, scattered(op, importer.memrefOf(op.getBase())), op.getPassThru());
      })
      .Case([&](vector::ScatterOp op) {
        storeLanes(importer, op.getValueToStore(),
                   scattered(op, destinationOf(importer, op.getBase())), LoopKind::Parallel);
      })
      .Default([&](mlir::Operation*) { known = false; });
  return known;
}

} // namespace plumb::internal
