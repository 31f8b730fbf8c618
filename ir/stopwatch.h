#pragma once

#include <chrono>
#include <functional>

namespace plumb::internal {

/// Starts when it is made.
class Stopwatch {
public:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

private:
  Clock::time_point start = Clock::now();
};

inline double secondsFor(const std::function<void()>& work) {
  Stopwatch stopwatch;
  work();
  return stopwatch.seconds();
}

} // namespace plumb::internal
