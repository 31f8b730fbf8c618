#pragma once

#include <cstddef>
#include <functional>

namespace plumb::internal {

/// The stack for any thread that walks the IR. Walks recurse, as deep as ir/limits.h allows.
unsigned workerStackBytes();

/// Calls `work` with each number below `count`, up to `jobs` at once. Throws what any call threw,
/// once all have ended.
void forEachInParallel(size_t count, int jobs, const std::function<void(size_t)>& work);

} // namespace plumb::internal
