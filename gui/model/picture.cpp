#include "gui/model/picture.h"

#include <algorithm>

namespace plumb::internal {
namespace {

constexpr int64_t rowOfALine = 64, farthestFault = 8, longestSide = 1 << 20;

} // namespace

const char* nameOf(Picture::State state) {
  constexpr std::array names{"",      "uninitialised", "given",        "written",
                             "stale", "wrong",         "out of bounds"};
  return names.at(state);
}

Picture::Picture(const Replay& replay, Replay::Side side, size_t buffer)
    : replay(replay), side(side), buffer(buffer) {
  const Recording& run = replay.runs[side];
  const Recording::Touch* fault = run.faultingTouch();
  for (size_t d = 0; d < run.buffers[buffer].min.size(); ++d) {
    int64_t least = run.buffers[buffer].min[d];
    int64_t most = run.buffers[buffer].max[d];
    if (fault != nullptr && fault->buffer == buffer) {
      int64_t at = run.pointOf(*fault)[d];
      at = least > most ? at : std::clamp(at, least - farthestFault, most + farthestFault);
      least = std::min(least, at);
      most = std::max(most, at);
    }
    min.push_back(least > most ? 0 : least);
    extents.push_back(least > most ? 1 : std::min(most - least + 1, longestSide));
    int64_t& length = d == 0 ? width : height;
    length = std::min(length * extents.back(), longestSide);
  }
  if (extents.size() != 1) return;
  width = std::min(width, rowOfALine);
  height = (extents[0] + width - 1) / width;
}

std::optional<Recording::Point> Picture::pointAt(int64_t x, int64_t y) const {
  Recording::Point point = min;
  int64_t rest = y * width + x;
  for (size_t d = 0; d < point.size(); ++d) {
    point[d] += rest % extents[d];
    rest /= extents[d];
  }
  return rest == 0 ? std::optional(point) : std::nullopt;
}

std::pair<int64_t, int64_t> Picture::placeOf(const Recording::Point& point) const {
  int64_t place = 0;
  for (size_t d = point.size(); d-- > 0;)
    place = std::min(place * extents[d] + std::clamp<int64_t>(point[d] - min[d], 0, extents[d] - 1),
                     width * height - 1);
  return {place % width, place / width};
}

Picture::Cell Picture::cellAt(int64_t x, int64_t y, size_t moment) const {
  const Recording& run = replay.runs[side];
  std::optional<Recording::Point> point = pointAt(x, y);
  if (!point) return {};
  const Recording::Touch* writer = run.lastStore(buffer, *point, moment);
  const Recording::Touch* fault = run.faultingTouch();
  FaultKind kind = run.outcome.kind;
  if (fault != nullptr && fault->buffer == buffer && fault->moment <= moment &&
      placeOf(run.pointOf(*fault)) == std::pair(x, y))
    return {kind == FaultKind::Bounds                                     ? OutOfBounds
            : kind == FaultKind::StaleCopy || kind == FaultKind::Lifetime ? Stale
                                                                          : Wrong,
            writer};
  for (size_t d = 0; d < point->size(); ++d)
    if ((*point)[d] < run.buffers[buffer].min[d] || (*point)[d] > run.buffers[buffer].max[d])
      return {};

  bool isAtEnd = moment + 1 == run.size();
  bool isFinal = writer != nullptr ? writer == run.lastStore(buffer, *point, SIZE_MAX) : isAtEnd;
  if (side == Replay::After && isFinal && replay.wrongSet.contains({buffer, *point}))
    return {Wrong, writer};
  if (writer == nullptr)
    return {replay.valueOf(side, {buffer, *point}, moment) ? Given : Uninitialised};
  // A buffer that is handed back stale is blamed on the statement that wrote it.
  bool isLeftBehind = isAtEnd && fault == nullptr && run.outcome.status == Outcome::Faulted &&
                      kind == FaultKind::StaleCopy &&
                      run.lineAt(writer->moment) == run.lineAt(moment);
  return {writer->expires <= moment || isLeftBehind ? Stale
          : writer->value.flaw != flaw::none        ? Uninitialised
                                                    : Written,
          writer};
}

} // namespace plumb::internal
