#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace plumb::internal {

/// Tells whether an earlier access could have run at the same time as the current one.
class RaceClock {
public:
  /// Names an iteration, given its place in the order in which they ran.
  using Namer = std::function<std::string(size_t)>;

  void enterLoop(Namer namer) { loops.push_back({time + 1, time + 1, {}, std::move(namer)}); }
  void startIteration() { loops.back().starts.push_back(loops.back().iterationStart = ++time); }
  void leaveLoop() {
    loops.pop_back();
    ++time;
  }
  [[nodiscard]] size_t depth() const { return loops.size(); }
  [[nodiscard]] uint32_t now() const { return time; }
  [[nodiscard]] bool isConcurrent(uint32_t stamp) const { return loopOf(stamp) != nullptr; }

  /// For a concurrent stamp: the iteration that is running, and the one that made the stamp.
  [[nodiscard]] std::pair<std::string, std::string> racers(uint32_t stamp) const {
    const Loop& loop = *loopOf(stamp);
    size_t other = loop.starts.size() - 1;
    while (loop.starts[other] > stamp) --other;
    return {loop.namer(loop.starts.size() - 1), loop.namer(other)};
  }

private:
  struct Loop {
    uint32_t start, iterationStart;
    std::vector<uint32_t> starts;
    Namer namer;
  };

  [[nodiscard]] const Loop* loopOf(uint32_t stamp) const {
    for (const Loop& loop : loops)
      if (loop.start <= stamp && stamp < loop.iterationStart) return &loop;
    return nullptr;
  }

  std::vector<Loop> loops;
  uint32_t time = 0;
};

} // namespace plumb::internal
