#pragma once

#include "ir/stmt.h"

namespace plumb::internal {

/// Per buffer, a box around every coordinate that is read or written.
using Footprints = ExprMap<Box>;

/// For those of `buffers` that are touched, in terms of the names bound outside `block`. They must
/// be realized outside it too.
Footprints footprintsOf(Block& block, const ExprSet& buffers);
/// Gives each Realize its own footprint as its bounds.
void sizeRealizations(Block& block);

} // namespace plumb::internal
