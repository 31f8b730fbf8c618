#pragma once

namespace plumb::internal {

/// The stack for any thread that walks the IR. Walks recurse, as deep as ir/limits.h allows.
inline constexpr unsigned workerStackBytes = 512U << 20U;

} // namespace plumb::internal
