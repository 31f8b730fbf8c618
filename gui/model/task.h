#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <memory>

namespace plumb::internal {

/// Work off the window's thread. Only the latest that was started is listened to, so the window
/// never waits for one that it gave up.
class Task {
public:
  /// What the work holds.
  class Link {
  public:
    virtual ~Link() = default;
    /// `news` is called on the window's thread, unless the work has been given up by then.
    virtual void post(std::function<void()> news) = 0;
    /// Ends the work if it was given up.
    void poll() const;

    std::atomic<bool> isCancelled = false;
  };

  /// `wake` is called from any thread when there is news. `fail` is given what the work throws.
  Task(std::function<void()> wake, std::function<void(const std::string&)> fail);
  ~Task();

  void start(std::function<void(Link&)> work);
  void cancel();
  /// Calls what was posted.
  void deliver();
  [[nodiscard]] bool isRunning() const { return current != nullptr; }

private:
  class Worker;
  std::function<void()> wake;
  std::function<void(const std::string&)> fail;
  std::list<std::unique_ptr<Worker>> workers;
  Worker* current = nullptr;
};

} // namespace plumb::internal
