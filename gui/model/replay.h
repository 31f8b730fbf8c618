#pragma once

#include "gui/model/diff.h"
#include "gui/model/recording.h"

namespace plumb::internal {

/// A step's two sides, run on its counterexample; or, if it has none, on sample arguments.
class Replay {
public:
  enum Side : uint8_t { Before, After };
  struct Element {
    size_t buffer = 0;
    Recording::Point point;
    auto operator<=>(const Element&) const = default;
  };

  /// Throws UserError or Unsupported, saying why it cannot be run.
  Replay(const InspectedStep& step, const std::function<void()>& poll);

  /// The other side's moment that does what this one does, if one can be told.
  [[nodiscard]] std::optional<size_t> counterpart(Side side, size_t moment) const;
  /// The other side's number for a buffer.
  [[nodiscard]] std::optional<size_t> counterpartBuffer(Side side, size_t buffer) const;
  /// What an element holds at a moment: the latest value stored, or the caller's.
  [[nodiscard]] std::optional<Value> valueOf(Side side, const Element& element,
                                             size_t moment) const;

  bool isCounterexample;
  Step programs;
  Inputs inputs;
  std::array<Recording, 2> runs;
  /// Of the whole texts, since a run may enter other functions.
  Diff diff;
  /// AFTER's outputs that end with another value than BEFORE's, in the order of memory.
  std::vector<Element> wrong;
  std::set<Element> wrongSet;
  /// On each side: the line of the statement to blame, or -1; and the moment to start from.
  std::array<int, 2> blamedLines{-1, -1};
  std::array<size_t, 2> blamedMoments{};

private:
  void findWrongElements();
  void blame(const Counterexample& example);

  std::array<std::map<int, int>, 2> partnerLines;
};

inline Replay::Side otherThan(Replay::Side side) {
  return side == Replay::Before ? Replay::After : Replay::Before;
}

} // namespace plumb::internal
