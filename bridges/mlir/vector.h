#pragma once

#include "bridges/mlir/importer.h"

namespace plumb::internal {

/// Whether a vector of these has its lanes closer in memory than a memref has its elements.
inline bool isPackedInVectors(Type element) { return element.bits != 8 * element.bytes(); }

/// The element if the lane is `on`, and else `otherwise`.
Expr loadOr(Importer& importer, const Importer::MemRef& memref, const Point& at, const Expr& on,
            const Expr& otherwise);

/// False unless the op is one that loads or stores. `outerMask` is that of a `vector.mask` around
/// it.
bool importVectorAccess(Importer& importer, const Importer::Lanes& outerMask);

} // namespace plumb::internal
