#pragma once

#include "bridges/mlir/importer.h"

/// A scalable vector has no fixed number of lanes, and a huge one has too many to write out. Each
/// is a formula for the lane at any place. Only a load, a store or a reduction becomes a loop:
///
///     %i = vector.step : vector<[4]xindex>
///     %j = arith.addi %i, %i                         for d in 0 .. 4 * vscale
///     vector.store %j, %m[0]                           m[d] = d + d
///
/// `vscale` is a parameter, so a proof holds for every value of it.
namespace plumb::internal {

using LaneFormula = std::function<Expr(const Point&)>;

bool isLong(mlir::Type type);
/// Whether an operand or a result is such a vector.
bool hasLongVectors(mlir::Operation* op);
Expr vscaleOf(Importer& importer);
/// A scalar has none.
Point vectorSizes(Importer& importer, mlir::Type type);

/// `formula` may use only what never changes, and `sources` are the vectors that it uses.
Importer::LongVector byFormula(Importer& importer, mlir::Type type, LaneFormula formula,
                               llvm::ArrayRef<Importer::LongVector> sources = {});
/// Nothing may change the memory any more.
Importer::LongVector heldIn(Importer& importer, const Importer::MemRef& memory);
Importer::MemRef inMemory(Importer& importer, const Importer::LongVector& vector, Type element);
/// Of any vector, or a scalar.
Importer::LongVector asLong(Importer& importer, mlir::Value value);
/// The last axes of `at` name the lane. An axis of size 1 is stretched.
Expr laneOf(Importer& importer, const Importer::LongVector& vector, const Point& at);
/// Gives the current op a result, which may also be a short vector or a scalar.
void defineLanes(Importer& importer, const LaneFormula& formula,
                 llvm::ArrayRef<Importer::LongVector> sources = {}, unsigned result = 0);

/// The same lanes in the same order, in another shape.
Point reshapedLane(const Point& at, const Point& sizes, const Point& otherSizes);
/// Combines the terms in order, onto `start`. `step` gets the total so far and a term's place.
Expr foldLanes(Importer& importer, const Expr& start, const Point& sizes,
               const std::function<Expr(const Expr&, const Point&)>& step);
/// What leaves any value as it is, in a reduction of this kind.
Expr exactNeutralOf(Importer& importer, llvm::StringRef kind, Type type);

// The ops that the vector and LLVM dialects share. Operands are in the order of the parameters.
void extractPart(Importer& importer, mlir::Value whole, int64_t position);
void insertPart(Importer& importer, mlir::Value part, mlir::Value whole, int64_t position);
void extractLanes(Importer& importer, mlir::Value whole, const Point& position);
void insertLanes(Importer& importer, mlir::Value part, mlir::Value whole, const Point& position);
void interleaveLanes(Importer& importer);
/// One of the two vectors that interleave to `whole`.
LaneFormula everyOtherLane(Importer& importer, const Importer::LongVector& whole, int first);
void regroupLongBits(Importer& importer);

/// An op of `arith`, `math` or the LLVM dialect that acts on each lane by itself.
void importLongElementwise(Importer& importer, void (*importScalar)(Importer&));
/// `outerMask` is that of a `vector.mask` around it, or null.
void importLongVectorOp(Importer& importer, mlir::Value outerMask);
/// False unless the current op is one of the LLVM dialect that moves or combines lanes.
bool importLongLlvmOp(Importer& importer);

} // namespace plumb::internal
