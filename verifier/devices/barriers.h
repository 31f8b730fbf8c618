#pragma once

#include "ir/function.h"

namespace plumb::internal {

/// The same function with each group of threads cut at its barriers, into groups that run one after
/// another. Throws Unproved if not all threads surely reach each barrier, or if a thread keeps what
/// it loaded, or storage of its own, across one.
Function withoutBarriers(const Function& function);

} // namespace plumb::internal
