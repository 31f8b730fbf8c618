#include "gui/model/recording.h"

#include "gui/model/recorder.h"
#include "ir/error.h"

#include <algorithm>

namespace plumb::internal {

Recording::Recording(std::shared_ptr<const Function> program, const Inputs& inputs,
                     const std::function<void()>& poll)
    : function(std::move(program)) {
  Recorder recorder(*this);
  try {
    outcome = interpret(*function, inputs, {.poll = poll, .observer = &recorder});
  } catch (const Unsupported& obstacle) {
    cutShort = obstacle.what();
  }
  recorder.finish();
}

std::span<const uint32_t> Recording::momentsOn(int line) const {
  auto found = momentsByLine.find(line);
  return found == momentsByLine.end() ? std::span<const uint32_t>() : found->second;
}

std::span<const Recording::Touch> Recording::touchesAt(size_t moment) const {
  size_t end = moment + 1 < moments.size() ? moments[moment + 1].firstTouch : touches.size();
  return std::span(touches).first(end).subspan(moments[moment].firstTouch);
}

std::vector<Recording::Variable> Recording::variablesAt(size_t moment) const {
  std::vector<Variable> found;
  for (int scope = sites[moments[moment].site].scope; scope >= 0; scope = scopes[scope].outer) {
    const Expr& variable = scopes[scope].variable;
    std::vector<std::string> lanes;
    for (int lane = 0; registers.contains(variable) && lane < variable.type().lanes; ++lane) {
      auto values = history.find(registers.at(variable) + lane);
      if (values == history.end()) break;
      auto later =
          std::ranges::upper_bound(values->second, moment, {}, &std::pair<uint32_t, Value>::first);
      if (later != values->second.begin())
        lanes.push_back(show(variable.type().element(), later[-1].second));
    }
    // The importer's own names mean nothing to the user.
    if (!lanes.empty() && (!function->origin || variable.name().starts_with('%')))
      found.push_back({variable.name(), shownType(function->spelling(), variable.type()).str(),
                       join(lanes, " ")});
  }
  return found;
}

Recording::Point Recording::pointOf(const Touch& touch) const {
  return {numbers.begin() + touch.at,
          numbers.begin() + touch.at + std::ssize(buffers[touch.buffer].min)};
}

const Recording::Touch* Recording::lastStore(size_t buffer, const Point& point,
                                             size_t moment) const {
  auto found = buffers[buffer].stores.find(point);
  if (found == buffers[buffer].stores.end()) return nullptr;
  auto later = std::ranges::upper_bound(found->second, moment, {},
                                        [&](uint32_t store) { return touches[store].moment; });
  return later == found->second.begin() ? nullptr : &touches[later[-1]];
}

const Recording::Touch* Recording::faultingTouch() const {
  return !touches.empty() && touches.back().hasFaulted ? &touches.back() : nullptr;
}

std::string Recording::show(Type type, Value value) const {
  return value.flaw != flaw::none ? flaw::describe(value.flaw)
                                  : showValue(function->spelling(), type, value.bits);
}

std::string Recording::showElement(size_t buffer, const Point& point) const {
  return internal::showElement(function->spelling(), buffers[buffer].name, point);
}

std::string Recording::describe(const Touch& touch) const {
  std::string element = touch.flatIndex && !function->origin
                            ? concat(texts[touch.name], '[', *touch.flatIndex, ']')
                            : showElement(touch.buffer, pointOf(touch));
  return concat(touch.isStore ? "store " : "load  ", element,
                touch.hasFaulted ? " faults" : " = " + show(touch.type, touch.value));
}

} // namespace plumb::internal
