#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

namespace plumb::internal {

/// When a `--timeout` that starts now runs out.
class Deadline {
public:
  Deadline() = default;
  /// 0 seconds are no limit.
  explicit Deadline(double seconds) : seconds(seconds) {}

  [[nodiscard]] bool isSet() const { return seconds > 0; }
  /// Negative once it has passed, and infinite if it is not set.
  [[nodiscard]] double secondsLeft() const {
    return isSet() ? seconds - std::chrono::duration<double>(Clock::now() - start).count()
                   : std::numeric_limits<double>::infinity();
  }
  [[nodiscard]] bool hasPassed() const { return secondsLeft() <= 0; }

  /// How long work may take that has a `limit` of its own. Only if there is neither is it 0.
  [[nodiscard]] double shortened(double limit) const {
    constexpr double instant = 1e-3;
    if (!isSet()) return limit;
    return std::max(instant, limit > 0 ? std::min(limit, secondsLeft()) : secondsLeft());
  }
  /// Whether a compiler that was stopped after so long is to blame, and not what came before it.
  [[nodiscard]] bool isMostOfIt(double spent) const {
    constexpr double toStart = 0.4;
    return spent >= std::max(seconds / 2, toStart);
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
  double seconds = 0;
};

} // namespace plumb::internal
