#pragma once

#include <cstddef>
#include <functional>

namespace plumb::internal {

/// Calls `work` with each number below `count`, up to `jobs` at once. Throws what any call threw,
/// once all have ended.
void forEachInParallel(size_t count, int jobs, const std::function<void(size_t)>& work);

} // namespace plumb::internal
