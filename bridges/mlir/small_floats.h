#pragma once

#include "bridges/mlir/importer.h"

/// A float of 8 bits is held as its bits. An op on such floats widens them to `f32`, and rounds its
/// result back. That is exact, since `f32` has over twice their precision.
namespace plumb::internal {

bool isSmallFloat(mlir::Type type);
/// Whether the op has them, and does more than to move them.
bool computesWithSmallFloats(mlir::Operation* op);
/// Refuses an op that would take their bits for integers.
void checkSmallFloats(Importer& importer);
/// The current op is one of `arith` or `math`, and its operands are scalars.
void importOnSmallFloats(Importer& importer);
/// As results, all NaNs are one. This makes them so in a value of any type; in a memref, in place.
Importer::Meaning withOneNaN(Importer& importer, const Importer::Meaning& value, mlir::Type type);

} // namespace plumb::internal
