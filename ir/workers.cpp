#include "ir/workers.h"

#include <llvm/Support/thread.h>

#include <algorithm>
#include <atomic>
#include <vector>

#include <sys/resource.h>

namespace plumb::internal {
namespace {

/// A stack counts against these limits whole, however little of it is used.
rlim_t addressSpace() {
  rlim_t least = RLIM_INFINITY;
  for (auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) least = std::min(least, limit.rlim_cur);
  return least;
}

} // namespace

unsigned workerStackBytes() {
  constexpr rlim_t mebibyte = 1U << 20U;
  return unsigned(std::clamp<rlim_t>(addressSpace() / 32 / mebibyte, 32, 512) * mebibyte);
}

void forEachInParallel(size_t count, int jobs, const std::function<void(size_t)>& work) {
  size_t affordable = std::max<size_t>(addressSpace() / 8 / workerStackBytes(), 1);
  std::atomic<size_t> next = 0;
  std::vector<std::exception_ptr> errors(std::min({size_t(std::max(jobs, 1)), count, affordable}));
  std::vector<llvm::thread> workers;
  for (std::exception_ptr& error : errors)
    workers.emplace_back(std::optional(workerStackBytes()), [&] {
      try {
        for (size_t i = next++; i < count; i = next++) work(i);
      } catch (...) {
        error = std::current_exception();
        next = count;
      }
    });
  for (llvm::thread& worker : workers) worker.join();
  for (const std::exception_ptr& error : errors)
    if (error) std::rethrow_exception(error);
}

} // namespace plumb::internal
