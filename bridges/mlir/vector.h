#pragma once

#include "bridges/mlir/importer.h"

namespace plumb::internal {

/// Whether a vector of these has its lanes closer in memory than a memref has its elements.
inline bool isPackedInVectors(Type element) { return element.bits != 8 * element.bytes(); }

/// The element if the lane is `on`, and else `otherwise`.
Expr loadOr(Importer& importer, const Importer::MemRef& memref, const Point& at, const Expr& on,
            const Expr& otherwise);

/// For an op that moves a row of lanes as one piece of memory. Its documentation speaks of elements
/// and its lowering of bytes, so where the two differ, nothing is said.
void checkRow(Importer& importer, mlir::Value base, mlir::VectorType vector, bool needsUnitStride);
/// `at`, with the lane added to its last subscripts.
Point shifted(Point at, const Point& lane);
/// The memref that the current op writes; or the tensor that it gives, made of `base`.
Importer::MemRef destinationOf(Importer& importer, mlir::Value base);

/// Where a lane of an access is, and whether it is accessed.
struct LaneAccess {
  Importer::MemRef memory;
  Point at;
  Expr isOn;
};
/// For the current op, a transfer. `maskAt` gives a lane of its mask, which has other axes.
LaneAccess
transferredLane(Importer& importer, const Importer::MemRef& memref, const Point& lane,
                const std::function<Expr(const Point& lane, const Point& sizes)>& maskAt);
/// For a gather or a scatter: the lane that is `offset` along the row from `indices`.
LaneAccess scatteredLane(Importer& importer, const Importer::MemRef& base, mlir::ValueRange indices,
                         const Expr& offset, const Expr& isOn);

/// A term of a contraction. Narrower operands are first widened to the result's type, integers by
/// their sign.
Expr contractedProduct(Importer& importer, const Expr& a, const Expr& b);

/// Each reads or writes a long vector, lane by lane.
void loadLanes(Importer& importer, const std::function<LaneAccess(const Point&)>& access,
               mlir::Value otherwise);
void storeLanes(Importer& importer, mlir::Value vector,
                const std::function<LaneAccess(const Point&)>& access,
                LoopKind kind = LoopKind::Serial);
/// As `importVectorAccess`.
bool importLongAccess(Importer& importer, const std::optional<Importer::LongVector>& outerMask);

/// False unless the op is one that loads or stores. `outerMask` is that of a `vector.mask` around
/// it.
bool importVectorAccess(Importer& importer, const Importer::Lanes& outerMask);

} // namespace plumb::internal
