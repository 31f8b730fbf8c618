#pragma once

#include "driver/deadline.h"

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace plumb::internal {

/// Ends the process soon after a deadline, since a parser, a pass or a solver may not heed it.
class Watchdog {
public:
  /// `lastWords` says what is known by then, and returns the exit status.
  Watchdog(const Deadline& deadline, std::function<int()> lastWords);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  /// Runs `action`, unless the last words have begun; they then wait for it.
  void holdFor(const std::function<void()>& action);

private:
  std::mutex mutex;
  std::condition_variable dismissal;
  bool isDismissed = false;
  std::thread thread;
};

} // namespace plumb::internal
