#include "gui/model/sample_inputs.h"

#include "ir/error.h"
#include "ir/semantics.h"

namespace plumb::internal {
namespace {

constexpr int64_t mostWork = 30'000'000, mostElements = 1 << 24;

/// What is read reaches `margin` past what is written, and is `scale` times as long.
Inputs inputsOfSize(const Function& function, int64_t size, int64_t margin, int64_t scale) {
  Inputs inputs;
  for (const Parameter& parameter : function.parameters) {
    Argument& argument = inputs.arguments.emplace_back();
    bool isRoomy = parameter.role != Parameter::Output;
    for (const Parameter::Dimension& d : parameter.dimensions) {
      int64_t extent = argument.dimensions.size() < 2 || function.origin ? size : 4;
      if (argument.elementCount() > mostElements) break;
      argument.dimensions.push_back(
          {d.min.asInt().value_or(isRoomy ? -margin : 0),
           d.extent.asInt().value_or(isRoomy ? extent * scale + 2 * margin : extent),
           argument.elementCount()});
    }
    if (argument.elementCount() > mostElements)
      throw Unsupported("its arguments are too large to run on");
    Type type = parameter.symbol.type();
    // In MLIR, an index is mostly a size.
    int64_t scalar = function.origin && type.bits == 64 && type.isInteger() ? size : 2;
    for (int64_t i = 0; isRoomy && i < argument.elementCount(); ++i) {
      int64_t value = parameter.isBuffer() ? i * 37 % 101 + 1 : scalar;
      argument.elements.push_back(
          {type.isFloat() ? fromFloat(type, double(value)) : fromInteger(type, value)});
    }
  }
  return inputs;
}

} // namespace

Inputs sampleInputs(const Function& before, const Function& after,
                    const std::function<void()>& poll) {
  std::string obstacle;
  for (int64_t size : {12, 16, 32, 64, 4, 1, 128})
    for (auto [margin, scale] : {std::pair(0, 1), {4, 1}, {8, 2}}) {
      Inputs inputs = inputsOfSize(before, size, margin, scale);
      auto finishes = [&](const Function& side) {
        Outcome outcome = interpret(side, inputs, {.maxWork = mostWork, .poll = poll});
        obstacle = outcome.message;
        return outcome.status == Outcome::Finished;
      };
      if (finishes(after) && finishes(before)) return inputs;
    }
  throw Unsupported("no sample arguments let it finish: " + obstacle);
}

bool fits(const Inputs& inputs, const Function& function) {
  if (inputs.arguments.size() != function.parameters.size()) return false;
  for (size_t i = 0; i < inputs.arguments.size(); ++i) {
    const Argument& argument = inputs.arguments[i];
    const Parameter& parameter = function.parameters[i];
    Wide least = 1;
    for (const Argument::Dimension& d : argument.dimensions) {
      if (d.stride < least) return false;
      least = Wide{d.stride} * d.extent;
    }
    if (argument.dimensions.size() != parameter.dimensions.size() ||
        argument.elementCount() > mostElements ||
        std::ssize(argument.elements) !=
            (parameter.role == Parameter::Output ? 0 : argument.elementCount()))
      return false;
    if (!argument.overlap) continue;
    auto [with, offset] = *argument.overlap;
    auto isPlain = [](const Parameter& p) {
      return p.role == Parameter::InOut && (p.isDense() || p.dimensions.empty());
    };
    if (with >= inputs.arguments.size() || inputs.arguments[with].overlap ||
        offset > inputs.arguments[with].elementCount() || !isPlain(parameter) ||
        !isPlain(function.parameters[with]) ||
        parameter.symbol.type() != function.parameters[with].symbol.type())
      return false;
  }
  return true;
}

} // namespace plumb::internal
