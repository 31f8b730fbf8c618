#pragma once

#include "driver/sources.h"
#include "ir/trace.h"

namespace plumb::internal {

/// Of what `--mlir-print-ir-before-all` and `--mlir-print-ir-after-all` wrote. A pass of which the
/// log shows one side is a step that cannot be checked. Throws UserError.
Trace traceMlirLog(const Source& log);

} // namespace plumb::internal
