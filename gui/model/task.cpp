#include "gui/model/task.h"

#include "ir/workers.h"

#include <llvm/Support/thread.h>

#include <mutex>
#include <utility>
#include <vector>

namespace plumb::internal {
namespace {

struct GivenUp {};

} // namespace

void Task::Link::poll() const {
  if (isCancelled) throw GivenUp{};
}

class Task::Worker final : public Link {
public:
  Worker(Task& task, std::function<void(Link&)> work)
      : task(task),
        thread(std::optional(workerStackBytes()), [this, work = std::move(work)] { run(work); }) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() override {
    isCancelled = true;
    thread.join();
  }

  void post(std::function<void()> news) override {
    std::scoped_lock lock(mutex);
    posted.push_back(std::move(news));
    if (!isCancelled) task.wake();
  }
  std::vector<std::function<void()>> take() {
    std::scoped_lock lock(mutex);
    return std::exchange(posted, {});
  }

  std::atomic<bool> hasEnded = false;

private:
  void run(const std::function<void(Link&)>& work) {
    try {
      work(*this);
    } catch (const GivenUp&) {
      isCancelled = true;
    } catch (const std::exception& error) {
      post([this, message = std::string(error.what())] { task.fail(message); });
    }
    post([this] { task.current = nullptr; });
    hasEnded = true;
  }

  Task& task;
  std::mutex mutex;
  std::vector<std::function<void()>> posted;
  llvm::thread thread;
};

Task::Task(std::function<void()> wake, std::function<void(const std::string&)> fail)
    : wake(std::move(wake)), fail(std::move(fail)) {}
Task::~Task() = default;

void Task::start(std::function<void(Link&)> work) {
  cancel();
  current = workers.emplace_back(std::make_unique<Worker>(*this, std::move(work))).get();
}

void Task::cancel() {
  if (current != nullptr) std::exchange(current, nullptr)->isCancelled = true;
}

void Task::deliver() {
  if (Worker* worker = current)
    for (const std::function<void()>& news : worker->take())
      if (current == worker) news();
  std::erase_if(workers,
                [&](const auto& worker) { return worker.get() != current && worker->hasEnded; });
}

} // namespace plumb::internal
