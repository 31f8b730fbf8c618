#include "driver/workers.h"

#include "ir/stack.h"

#include <llvm/Support/thread.h>

#include <atomic>
#include <vector>

namespace plumb::internal {

void forEachInParallel(size_t count, int jobs, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  std::vector<std::exception_ptr> errors(std::min<size_t>(jobs, count));
  std::vector<llvm::thread> workers;
  for (std::exception_ptr& error : errors)
    workers.emplace_back(std::optional(workerStackBytes), [&] {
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
