#pragma once

#include "fuzz/findings.h"

#include <chrono>
#include <functional>

namespace plumb::internal {

/// A costly oracle's share of the time so far.
class Budget {
public:
  using Clock = std::chrono::steady_clock;

  explicit Budget(double share) : share(share) {}
  [[nodiscard]] bool hasRoom() const { return spent < share * (Clock::now() - start); }
  std::optional<Finding> spend(const std::function<std::optional<Finding>()>& oracle) {
    Clock::time_point began = Clock::now();
    std::optional<Finding> finding = oracle();
    spent += Clock::now() - began;
    return finding;
  }

private:
  double share;
  Clock::time_point start = Clock::now();
  Clock::duration spent{};
};

} // namespace plumb::internal
