#include "gui/model/debugger.h"

#include <algorithm>

namespace plumb::internal {

Debugger::Debugger(std::shared_ptr<const Replay> replay) : replay(std::move(replay)) {
  goToFault();
}

void Debugger::goTo(int64_t moment) {
  moments[active] = size_t(std::clamp<int64_t>(moment, 0, std::ssize(run()) - 1));
  size_t& other = moments[otherThan(active)];
  if (isLinked)
    other = replay->counterpart(active, moments[active]).value_or(moments[active] == 0 ? 0 : other);
}

void Debugger::stepToStore(int direction, std::optional<size_t> buffer) {
  auto isWanted = [&](const Recording::Touch& touch) {
    return touch.isStore && touch.buffer == buffer.value_or(touch.buffer);
  };
  auto next = int64_t(moment()) + direction;
  while (next >= 0 && next < std::ssize(run()) &&
         std::ranges::none_of(run().touchesAt(next), isWanted))
    next += direction;
  goTo(next);
}

void Debugger::runToLine(int line) {
  std::span<const uint32_t> turns = run().momentsOn(line);
  auto next = std::ranges::upper_bound(turns, moment());
  if (!turns.empty()) goTo(next == turns.end() ? turns.front() : *next);
}

void Debugger::goToFault() {
  active = Replay::After;
  moments = replay->blamedMoments;
}

bool Debugger::goToWriter(const Replay::Element& element, size_t moment) {
  const Recording::Touch* writer = run().lastStore(element.buffer, element.point, moment);
  if (writer != nullptr) goTo(writer->moment);
  return writer != nullptr;
}

bool Debugger::goToSource() {
  if (moment() == 0) return false;
  const Recording::Touch* best = nullptr;
  int highest = -1;
  for (const Recording::Touch& load : run().touchesAt(moment())) {
    const Recording::Touch* writer =
        load.isStore ? nullptr : run().lastStore(load.buffer, run().pointOf(load), moment() - 1);
    if (writer == nullptr) continue;
    int suspicion = load.hasFaulted || load.value != writer->value ? 2
                    : load.value.flaw != flaw::none                ? 1
                                                                   : 0;
    if (suspicion <= highest) continue;
    highest = suspicion;
    // A fold gave its place to another element, whose value the load then found.
    auto usurpers = suspicion == 2 && writer->expires <= moment()
                        ? run().touchesAt(writer->expires)
                        : std::span<const Recording::Touch>();
    best = !usurpers.empty() && usurpers.back().isStore && usurpers.back().buffer == load.buffer
               ? &usurpers.back()
               : writer;
  }
  if (best != nullptr) goTo(best->moment);
  return best != nullptr;
}

} // namespace plumb::internal
