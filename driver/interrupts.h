#pragma once

#include <functional>
#include <list>

namespace plumb::internal {

/// From here on, Ctrl-C or a request to end runs the cleanups that are pending, the latest first,
/// and then ends the process. Call it before there is a second thread.
void cleanUpOnInterrupt();

/// Runs them too, and exits without waiting for the other threads.
[[noreturn]] void exitAtOnce(int status);

/// A cleanup that is pending for as long as this lives.
class OnInterrupt {
public:
  /// No interrupt comes between `start` and the cleanup's being pending.
  OnInterrupt(const std::function<void()>& start, std::function<void()> cleanup);
  OnInterrupt(const OnInterrupt&) = delete;
  OnInterrupt& operator=(const OnInterrupt&) = delete;
  ~OnInterrupt();

private:
  std::list<std::function<void()>>::iterator place;
};

} // namespace plumb::internal
