#include "gui/model/replay.h"

#include "gui/model/sample_inputs.h"

#include <algorithm>

namespace plumb::internal {
namespace {

Inputs inputsFor(const InspectedStep& step, const Step& programs,
                 const std::function<void()>& poll) {
  const Counterexample* example = step.counterexample();
  if (example == nullptr || !example->replayed)
    return sampleInputs(*programs.before(), *programs.after(), poll);
  if (!fits(example->inputs, *programs.before()))
    throw Unsupported("the counterexample's inputs do not fit the program");
  return example->inputs;
}

} // namespace

Replay::Replay(const InspectedStep& step, const std::function<void()>& poll)
    : isCounterexample(step.counterexample() != nullptr && step.counterexample()->replayed),
      programs(step.programs()), inputs(inputsFor(step, programs, poll)),
      runs{Recording(programs.before(), inputs, poll), Recording(programs.after(), inputs, poll)},
      diff(step.before, step.after, "", false) {
  for (const Recording& run : runs)
    if (run.size() == 0)
      throw Unsupported(run.cutShort.empty() ? "one side has no statement to run" : run.cutShort);
  for (const Diff::Entry& entry : diff.entries)
    if (entry.lines[0] >= 0 && entry.lines[1] >= 0) {
      partnerLines[Before][entry.lines[0]] = entry.lines[1];
      partnerLines[After][entry.lines[1]] = entry.lines[0];
    }
  if (!isCounterexample) return;
  findWrongElements();
  blame(*step.counterexample());
}

void Replay::findWrongElements() {
  const std::vector<std::vector<Outcome::Written>>& was = runs[Before].outcome.buffers;
  const std::vector<std::vector<Outcome::Written>>& is = runs[After].outcome.buffers;
  for (size_t buffer = 0; buffer < runs[After].buffers.size() && !was.empty() && !is.empty();
       ++buffer) {
    int parameter = runs[After].buffers[buffer].parameter;
    for (size_t k = 0; parameter >= 0 && k < was[parameter].size(); ++k)
      if (was[parameter][k].value.flaw == flaw::none &&
          was[parameter][k].value != is[parameter][k].value)
        wrong.push_back({buffer, inputs.arguments[parameter].coordinatesOf(int64_t(k))});
  }
  wrongSet.insert(wrong.begin(), wrong.end());
}

void Replay::blame(const Counterexample& example) {
  blamedLines = {example.before.line - 1, example.after.line - 1};
  for (Side side : {Before, After}) {
    std::span<const uint32_t> onLine = runs[side].momentsOn(blamedLines[side]);
    blamedMoments[side] = onLine.empty() ? runs[side].size() - 1 : onLine.back();
  }
  const Recording::Touch* writer =
      wrong.empty() ? nullptr : runs[After].lastStore(wrong[0].buffer, wrong[0].point, SIZE_MAX);
  if (runs[After].outcome.status != Outcome::Finished)
    blamedMoments[After] = runs[After].size() - 1;
  else if (writer != nullptr)
    blamedMoments[After] = writer->moment;

  std::optional<size_t> buffer =
      wrong.empty() ? std::nullopt : counterpartBuffer(After, wrong[0].buffer);
  if (const Recording::Touch* right =
          buffer ? runs[Before].lastStore(*buffer, wrong[0].point, SIZE_MAX) : nullptr)
    blamedMoments[Before] = right->moment;
  else
    blamedMoments[Before] =
        counterpart(After, blamedMoments[After]).value_or(blamedMoments[Before]);
}

std::optional<size_t> Replay::counterpartBuffer(Side side, size_t buffer) const {
  const Recording::Buffer& own = runs[side].buffers[buffer];
  const std::vector<Recording::Buffer>& others = runs[otherThan(side)].buffers;
  auto found = std::ranges::find_if(others, [&](const Recording::Buffer& other) {
    return own.parameter == other.parameter && own.min.size() == other.min.size() &&
           (own.parameter >= 0 || own.name == other.name);
  });
  return found == others.end() ? std::nullopt : std::optional<size_t>(found - others.begin());
}

std::optional<size_t> Replay::counterpart(Side side, size_t moment) const {
  const Recording& own = runs[side];
  const Recording& other = runs[otherThan(side)];
  auto partner = partnerLines[side].find(own.lineAt(moment));
  std::span<const uint32_t> here = own.momentsOn(own.lineAt(moment));
  std::span<const uint32_t> there = partner == partnerLines[side].end()
                                        ? std::span<const uint32_t>()
                                        : other.momentsOn(partner->second);
  size_t turn = std::ranges::lower_bound(here, moment) - here.begin();
  // A line that runs as often on both sides keeps step; so may one whose run was cut off.
  bool isCutOff = runs[After].outcome.status != Outcome::Finished || !own.cutShort.empty();
  if (turn < there.size() && (here.size() == there.size() || isCutOff)) return there[turn];

  for (const Recording::Touch& touch : own.touchesAt(moment)) {
    std::optional<size_t> buffer =
        touch.isStore && !touch.hasFaulted ? counterpartBuffer(side, touch.buffer) : std::nullopt;
    // A flat temporary's coordinates are its own.
    if (!buffer || (touch.flatIndex && own.buffers[touch.buffer].parameter < 0)) continue;
    Recording::Point point = own.pointOf(touch);
    auto theirs = other.buffers[*buffer].stores.find(point);
    if (theirs == other.buffers[*buffer].stores.end()) continue;
    const std::vector<uint32_t>& ours = own.buffers[touch.buffer].stores.at(point);
    turn = std::ranges::lower_bound(ours, uint32_t(&touch - own.touches.data())) - ours.begin();
    const Recording::Touch& match =
        other.touches[theirs->second[std::min(turn, theirs->second.size() - 1)]];
    if (!match.flatIndex || own.buffers[touch.buffer].parameter >= 0) return match.moment;
  }
  return std::nullopt;
}

std::optional<Value> Replay::valueOf(Side side, const Element& element, size_t moment) const {
  if (const Recording::Touch* store = runs[side].lastStore(element.buffer, element.point, moment))
    return store->value;
  int parameter = runs[side].buffers[element.buffer].parameter;
  if (parameter < 0 || inputs.arguments[parameter].elements.empty()) return std::nullopt;
  const Argument& argument = inputs.arguments[parameter];
  int64_t place = 0;
  for (size_t d = argument.dimensions.size(); d-- > 0;) {
    int64_t offset = element.point[d] - argument.dimensions[d].min;
    if (offset < 0 || offset >= argument.dimensions[d].extent) return std::nullopt;
    place = place * argument.dimensions[d].extent + offset;
  }
  return argument.elements[place];
}

} // namespace plumb::internal
