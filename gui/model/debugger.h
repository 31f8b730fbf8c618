#pragma once

#include "gui/model/replay.h"

namespace plumb::internal {

/// A place in each of a replay's two runs. The active side is stepped, and the other may follow.
class Debugger {
public:
  /// It starts at the fault; or, on sample arguments, at the first statement.
  explicit Debugger(std::shared_ptr<const Replay> replay);

  [[nodiscard]] const Recording& run() const { return replay->runs[active]; }
  [[nodiscard]] size_t moment() const { return moments[active]; }

  /// Each stops at the run's ends.
  void goTo(int64_t moment);
  void step(int64_t count) { goTo(int64_t(moment()) + count); }
  void stepToStore(int direction, std::optional<size_t> buffer = {});
  /// To the line's next turn, or its first if none is left. Does nothing if it never runs.
  void runToLine(int line);
  void goToFault();
  /// To the latest store to the element up to `moment`. False if nothing has written it.
  bool goToWriter(const Replay::Element& element, size_t moment);
  /// To what wrote the most suspect of the values that the statement loads.
  bool goToSource();

  std::shared_ptr<const Replay> replay;
  Replay::Side active = Replay::After;
  bool isLinked = true;
  std::array<size_t, 2> moments{};
};

} // namespace plumb::internal
