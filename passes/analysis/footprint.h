#pragma once

#include "ir/stmt.h"

namespace plumb::internal {

/// Per buffer, a box around every coordinate that is read or written.
using Footprints = ExprMap<Box>;

/// In terms of the names bound outside `block`. Buffers realized inside it are left out, and if
/// `sizeRealizations`, each Realize gets its own footprint as its bounds.
Footprints footprintsOf(Block& block, bool sizeRealizations = false);

} // namespace plumb::internal
