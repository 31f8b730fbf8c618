#include "driver/watchdog.h"

#include "driver/interrupts.h"
#include "driver/terminal.h"

namespace plumb::internal {

Watchdog::Watchdog(const Deadline& deadline, std::function<int()> lastWords) {
  constexpr double grace = 0.6;
  constexpr double year = 365.0 * 24 * 3600;
  constexpr int cannotWrite = 2;
  if (deadline.secondsLeft() > year) return;
  thread = std::thread([this, deadline, lastWords = std::move(lastWords)] {
    std::unique_lock lock(mutex);
    if (dismissal.wait_for(lock, std::chrono::duration<double>(deadline.secondsLeft() + grace),
                           [&] { return isDismissed; }))
      return;
    try {
      exitAtOnce(lastWords());
    } catch (const std::exception& error) {
      printError(error.what());
      exitAtOnce(cannotWrite);
    }
  });
}

Watchdog::~Watchdog() {
  holdFor([&] { isDismissed = true; });
  dismissal.notify_all();
  if (thread.joinable()) thread.join();
}

void Watchdog::holdFor(const std::function<void()>& action) {
  std::scoped_lock lock(mutex);
  action();
}

} // namespace plumb::internal
