// The vector ops that load and store. A lane that is masked off, or out of bounds in a transfer,
// reads the padding and writes nothing.

#include "bridges/mlir/long_vectors.h"
#include "bridges/mlir/small_floats.h"
#include "bridges/mlir/vector.h"
#include "ir/limits.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/Vector/IR/VectorOps.h>

namespace plumb::internal {
namespace {

namespace vector = mlir::vector;
using Lanes = Importer::Lanes;
using MemRef = Importer::MemRef;

Expr isOn(const Lanes& mask, size_t lane) {
  return mask.empty() ? boolean(true) : cast(boolType, mask[lane]);
}

void assumeUnitStride(Importer& importer, const MemRef& memref) {
  if (!memref.strides.empty() && !memref.strides.back().isInt(1))
    importer.assume(equal(memref.strides.back(), number(1)), FaultKind::Unsupported,
                    "has a memref whose last stride is not 1");
}

mlir::Value baseOf(mlir::Operation* access) {
  return *llvm::find_if(access->getOperands(), [](mlir::Value operand) {
    return mlir::isa<mlir::MemRefType>(operand.getType());
  });
}

std::vector<LaneAccess> lanesOf(Importer& importer, mlir::VectorTransferOpInterface op,
                                const MemRef& memref, Lanes mask) {
  if (op.getMask()) mask = importer.lanesOf(op.getMask());
  std::vector<LaneAccess> lanes;
  for (const std::vector<int64_t>& lane : pointsOf(importer, op.getVectorType().getShape()))
    lanes.push_back(
        transferredLane(importer, memref, pointOf(lane), [&](const Point& at, const Point& sizes) {
          Expr place = number(0);
          for (auto [i, size] : llvm::zip(at, sizes)) place = plus(times(place, size), i);
          return isOn(mask, place.asInt().value_or(0));
        }));
  return lanes;
}

/// Lane by lane: `offsets`, or if that is null, the number of lanes before it that are on.
std::vector<LaneAccess> scattered(Importer& importer, const MemRef& base, mlir::ValueRange indices,
                                  mlir::Value offsets, const Lanes& mask) {
  if (!offsets && isPackedInVectors(base.element()))
    importer.unsupported("lanes that are packed in memory");
  std::vector<LaneAccess> places;
  Expr count = number(0);
  for (size_t lane = 0; lane < mask.size(); ++lane) {
    places.push_back(scatteredLane(importer, base, indices,
                                   offsets ? importer.lanesOf(offsets)[lane] : count,
                                   isOn(mask, lane)));
    if (!offsets) count = importer.named(plus(count, cast(i64, mask[lane])));
  }
  return places;
}

template <class Load>
void gather(Importer& importer, Load op, mlir::ValueRange indices, mlir::Value offsets,
            const Lanes& outerMask = {}) {
  Lanes mask = importer.lanesOf(op.getMask());
  for (size_t lane = 0; lane < outerMask.size(); ++lane)
    mask[lane] = apply(Op::And, {mask[lane], outerMask[lane]});
  Lanes lanes = importer.lanesOf(op.getPassThru());
  for (auto [lane, access] : llvm::zip(
           lanes, scattered(importer, importer.memrefOf(op.getBase()), indices, offsets, mask)))
    lane = loadOr(importer, access.memory, access.at, access.isOn, lane);
  importer.define(lanes);
}

void assumeDistinct(Importer& importer, const Lanes& offsets, const Lanes& mask) {
  if (offsets.size() > limits::lanes) importer.unsupported("so many lanes");
  for (size_t a = 0; a < offsets.size(); ++a) {
    Expr isAlone = boolean(true);
    for (size_t b = 0; b < a; ++b)
      if (!offsets[a].is(Op::Const) || !offsets[b].is(Op::Const) || offsets[a] == offsets[b])
        isAlone =
            both(isAlone, select(isOn(mask, b), notEqual(offsets[a], offsets[b]), boolean(true)));
    if (!isAlone.isInt(1))
      importer.assume(select(isOn(mask, a), isAlone, boolean(true)), FaultKind::Undefined,
                      "has two lanes with one index");
  }
}

template <class Store>
void scatter(Importer& importer, Store op, mlir::ValueRange indices, mlir::Value offsets) {
  Lanes mask = importer.lanesOf(op.getMask());
  MemRef destination = destinationOf(importer, op.getBase());
  if (offsets) assumeDistinct(importer, importer.lanesOf(offsets), mask);
  for (auto [lane, access] : llvm::zip(importer.lanesOf(op.getValueToStore()),
                                       scattered(importer, destination, indices, offsets, mask)))
    importer.store(access.memory, access.at, lane, access.isOn);
}

} // namespace

void checkRow(Importer& importer, mlir::Value base, mlir::VectorType vector, bool needsUnitStride) {
  auto type = mlir::dyn_cast<mlir::MemRefType>(base.getType());
  if (!type || mlir::isa<mlir::VectorType>(type.getElementType()) || vector.getRank() == 0 ||
      (vector.getShape().back() == 1 && !vector.getScalableDims().back()))
    return;
  if (isPackedInVectors(importer.typeOf(type)))
    importer.unsupported("lanes that are packed in memory");
  if (needsUnitStride) assumeUnitStride(importer, importer.memrefOf(base));
}

Point shifted(Point at, const Point& lane) {
  for (auto [i, offset] : llvm::zip(llvm::reverse(at), llvm::reverse(lane))) i = plus(i, offset);
  return at;
}

MemRef destinationOf(Importer& importer, mlir::Value base) {
  if (importer.op->getNumResults() == 0) return importer.memrefOf(base);
  importer.define(
      importer.writable(*llvm::find_if(importer.op->getOpOperands(), [&](mlir::OpOperand& operand) {
        return operand.get() == base;
      })));
  return importer.memrefOf(importer.op->getResult(0));
}

LaneAccess transferredLane(Importer& importer, const MemRef& memref, const Point& lane,
                           const std::function<Expr(const Point&, const Point&)>& maskAt) {
  auto op = mlir::cast<mlir::VectorTransferOpInterface>(importer.op);
  if (importer.typeOf(op.getVectorType()) != memref.element() ||
      isSmallFloat(op.getVectorType().getElementType()) !=
          isSmallFloat(op.getShapedType().getElementType()))
    importer.unsupported("two element types");
  checkRow(importer, op.getBase(), op.getVectorType(), false);
  mlir::AffineMap map = op.getPermutationMap();
  // The mask has the transferred dimensions in the memref's order, and no broadcast one.
  std::map<unsigned, unsigned> axes;
  for (unsigned axis = 0; axis < map.getNumResults(); ++axis)
    if (auto dimension = mlir::dyn_cast<mlir::AffineDimExpr>(map.getResult(axis)))
      axes[dimension.getPosition()] = axis;
  LaneAccess access{memref, importer.pointOf(op.getIndices()), boolean(true)};
  Point inMask;
  Point maskSizes;
  for (auto [d, axis] : axes) {
    Expr& i = access.at[d];
    if (!op.isDimInBounds(axis))
      importer.assume(isWithin(i, number(INT64_MAX)), FaultKind::Bounds, "starts below its bounds");
    i = plus(i, lane[axis]);
    if (!op.isDimInBounds(axis)) access.isOn = both(access.isOn, isWithin(i, memref.sizes[d]));
    inMask.push_back(lane[axis]);
    maskSizes.push_back(number(op.getVectorType().getShape()[axis]));
  }
  access.isOn = both(access.isOn, maskAt(inMask, maskSizes));
  return access;
}

LaneAccess scatteredLane(Importer& importer, const MemRef& base, mlir::ValueRange indices,
                         const Expr& offset, const Expr& isOn) {
  if (mlir::isa<mlir::MemRefType>(importer.op->getOperand(0).getType()))
    assumeUnitStride(importer, base);
  Point at = importer.pointOf(indices);
  if (at.empty()) importer.unsupported("a base that has no dimensions");
  at.back() = plus(at.back(), cast(i64, asSigned(offset)));
  if (at.size() == 1 || base.strides != MemRef::contiguous({}, base.sizes).strides)
    return {base, at, isOn};
  // The documentation has a lane keep to its row. Where the rows are adjacent, the vectorizer and
  // the lowering agree that it goes on into the next.
  Expr place = number(0);
  for (auto [i, stride] : llvm::zip(at, base.strides)) place = plus(place, times(i, stride));
  return {{base.pointer, base.offset, {times(base.sizes[0], base.strides[0])}, {number(1)}},
          {place},
          isOn};
}

Expr loadOr(Importer& importer, const MemRef& memref, const Point& at, const Expr& on,
            const Expr& otherwise) {
  if (on.isInt(0)) return otherwise;
  Expr value = importer.named(importer.element(memref, at, on));
  return on.isInt(1) ? value : select(on, value, otherwise);
}

void loadVector(Importer& importer, const MemRef& memref, const Point& at, const Lanes& mask,
                const Lanes& otherwise) {
  auto type = mlir::cast<mlir::VectorType>(importer.op->getResult(0).getType());
  if (type.getRank() > std::ssize(at))
    importer.unsupported("a vector of higher rank than its memref");
  checkRow(importer, baseOf(importer.op), type, true);
  if (isLong(type))
    return loadLanes(
        importer,
        [&](const Point& lane) { return LaneAccess{memref, shifted(at, lane), boolean(true)}; },
        {});
  Lanes lanes;
  for (const std::vector<int64_t>& lane : pointsOf(importer, type.getShape()))
    lanes.push_back(loadOr(importer, memref, shifted(at, pointOf(lane)), isOn(mask, lanes.size()),
                           mask.empty() ? Expr() : otherwise[lanes.size()]));
  importer.define(lanes);
}

void storeVector(Importer& importer, mlir::Value vector, const MemRef& memref, const Point& at,
                 const Lanes& mask) {
  auto type = mlir::cast<mlir::VectorType>(vector.getType());
  if (type.getRank() > std::ssize(at))
    importer.unsupported("a vector of higher rank than its memref");
  checkRow(importer, baseOf(importer.op), type, true);
  if (isLong(type))
    return storeLanes(importer, vector, [&](const Point& lane) {
      return LaneAccess{memref, shifted(at, lane), boolean(true)};
    });
  Lanes lanes = importer.lanesOf(vector);
  size_t next = 0;
  for (const std::vector<int64_t>& lane : pointsOf(importer, type.getShape())) {
    importer.store(memref, shifted(at, pointOf(lane)), lanes[next], isOn(mask, next));
    ++next;
  }
}

bool importVectorAccess(Importer& importer, const Lanes& outerMask) {
  bool known = true;
  if (importer.op->hasAttr("alignment")) importer.unsupported("an alignment");
  auto base = [&](auto op) { return importer.memrefOf(op.getBase()); };
  llvm::TypeSwitch<mlir::Operation*>(importer.op)
      .Case([&](vector::LoadOp op) {
        loadVector(importer, base(op), importer.pointOf(op.getIndices()));
      })
      .Case([&](vector::StoreOp op) {
        storeVector(importer, op.getValueToStore(), base(op), importer.pointOf(op.getIndices()));
      })
      .Case([&](vector::MaskedLoadOp op) {
        loadVector(importer, base(op), importer.pointOf(op.getIndices()),
                   importer.lanesOf(op.getMask()), importer.lanesOf(op.getPassThru()));
      })
      .Case([&](vector::MaskedStoreOp op) {
        storeVector(importer, op.getValueToStore(), base(op), importer.pointOf(op.getIndices()),
                    importer.lanesOf(op.getMask()));
      })
      .Case([&](vector::GatherOp op) {
        gather(importer, op, op.getOffsets(), op.getIndices(), outerMask);
      })
      .Case([&](vector::ScatterOp op) { scatter(importer, op, op.getOffsets(), op.getIndices()); })
      .Case([&](vector::ExpandLoadOp op) { gather(importer, op, op.getIndices(), {}); })
      .Case([&](vector::CompressStoreOp op) { scatter(importer, op, op.getIndices(), {}); })
      .Case([&](vector::TransferReadOp op) {
        Lanes lanes;
        for (const auto& [memory, at, on] : lanesOf(importer, op, base(op), outerMask))
          lanes.push_back(loadOr(importer, memory, at, on, importer.valueOf(op.getPadding())));
        importer.define(lanes);
      })
      .Case([&](vector::TransferWriteOp op) {
        MemRef destination = destinationOf(importer, op.getBase());
        Lanes lanes = importer.lanesOf(op.getValueToStore());
        size_t next = 0;
        for (const auto& [memory, at, on] : lanesOf(importer, op, destination, outerMask))
          importer.store(memory, at, lanes[next++], on);
      })
      .Default([&](mlir::Operation*) { known = false; });
  return known;
}

} // namespace plumb::internal
