#pragma once

#include "bridges/mlir/importer.h"

namespace plumb::internal {

/// False unless the op is one that loads or stores. `outerMask` is that of a `vector.mask` around
/// it.
bool importVectorAccess(Importer& importer, const Importer::Lanes& outerMask);

} // namespace plumb::internal
