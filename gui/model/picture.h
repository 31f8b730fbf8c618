#pragma once

#include "gui/model/replay.h"

namespace plumb::internal {

/// A buffer as a grid. Dimension 0 runs across, and the others down, one plane after another.
class Picture {
public:
  enum State : uint8_t { Absent, Uninitialised, Given, Written, Stale, Wrong, OutOfBounds };
  struct Cell {
    State state = Absent;
    /// The latest store to it, or null.
    const Recording::Touch* writer = nullptr;
  };

  Picture(const Replay& replay, Replay::Side side, size_t buffer);

  /// Empty where the last row of a long line of elements has ended.
  [[nodiscard]] std::optional<Recording::Point> pointAt(int64_t x, int64_t y) const;
  /// What lies far outside is put at the edge.
  [[nodiscard]] std::pair<int64_t, int64_t> placeOf(const Recording::Point& point) const;
  [[nodiscard]] Cell cellAt(int64_t x, int64_t y, size_t moment) const;

  int64_t width = 1, height = 1;

private:
  const Replay& replay;
  Replay::Side side;
  size_t buffer;
  Recording::Point min, extents;
};

const char* nameOf(Picture::State state);

} // namespace plumb::internal
