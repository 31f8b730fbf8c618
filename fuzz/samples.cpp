#include "fuzz/samples.h"

#include "fuzz/random.h"
#include "ir/error.h"
#include "ir/semantics.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace plumb::internal {
namespace {

constexpr int64_t mostWork = 100'000;

Value valueOf(Type type, int number) {
  return {type.isFloat() ? fromFloat(type, number) : fromInteger(type, number)};
}

/// Outputs of about `size` a side; inputs tiny, or if `isRoomy`, reaching well past the outputs.
/// Buffers hold nothing yet.
Inputs argumentsFor(const Function& function, Random random, int size, bool isRoomy) {
  Inputs inputs;
  int origin = random.between(-3, 2);
  int slack = size % 4 == 0 ? 0 : random.between(0, 3);
  for (const Parameter& parameter : function.parameters) {
    Argument& argument = inputs.arguments.emplace_back();
    for (size_t d = 0; d < parameter.dimensions.size(); ++d) {
      int extent = d == 0 ? size + slack : d == 1 ? std::max(size / 2, 2) : 3;
      if (parameter.isWritten())
        argument.dimensions.push_back({origin, extent, argument.elementCount()});
      else if (isRoomy)
        argument.dimensions.push_back({origin - 8, 2 * extent + 16, argument.elementCount()});
      else
        argument.dimensions.push_back({origin + 1, extent, argument.elementCount()});
    }
    if (!parameter.isBuffer())
      argument.elements.push_back(valueOf(parameter.symbol.type(), random.between(-1, 3)));
  }
  return inputs;
}

void fill(Inputs& inputs, const Function& function, Random& random) {
  for (auto [parameter, argument] : llvm::zip(function.parameters, inputs.arguments))
    if (parameter.role == Parameter::Input) {
      argument.elements.resize(argument.elementCount());
      for (Value& element : argument.elements)
        element = valueOf(parameter.symbol.type(), int(random.bits() % 256));
    }
}

/// Empty if the run is too long, or outside what is assumed.
std::optional<Outcome> runBriefly(const Function& function, const Inputs& inputs) {
  try {
    Outcome outcome = interpret(function, inputs, {.maxWork = mostWork});
    return outcome.overflowed ? std::nullopt : std::optional(std::move(outcome));
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

/// The statements that open its body, and decide whether it runs.
Function entryOf(const Function& function) {
  Function entry{function.name,   function.parameters, {}, Block(), function.separateMemories,
                 function.origin, function.rules};
  for (const Stmt& stmt : function.statements()) {
    if (stmt.as<Let>() == nullptr && stmt.as<Require>() == nullptr) break;
    entry.body->push_back(stmt);
  }
  return entry;
}

} // namespace

bool TraceSamples::choose(int choice) {
  expected.reset();
  auto firstBody = std::ranges::find_if(
      trace.steps, [](const Step& step) { return step.after() && !step.after()->isAlgorithm(); });
  if (firstBody == trace.steps.end() || !trace.steps[0].before()) return false;
  Function entry = entryOf(*firstBody->after());
  Random random(choice);
  auto isAccepted = [&](int size, bool isRoomy) {
    inputs = argumentsFor(algorithm(), random, size, isRoomy);
    std::optional<Outcome> outcome = runBriefly(entry, inputs);
    return outcome && outcome->status == Outcome::Finished;
  };
  if (std::ranges::none_of(
          std::array{1 + choice % 3 * 3 + choice % 2, 9, 8, 12, 17, 16, 24},
          [&](int size) { return isAccepted(size, false) || isAccepted(size, true); }))
    return false;
  fill(inputs, algorithm(), random);
  expected = runBriefly(algorithm(), inputs);
  if (expected && expected->status != Outcome::Finished) expected.reset();
  return expected.has_value();
}

std::optional<TraceSamples::Divergence> TraceSamples::compare(const Step& step) {
  if (!expected || !step.after()) return std::nullopt;
  std::optional<Outcome> actual = runBriefly(*step.after(), inputs);
  if (!actual || (actual->status == Outcome::Refused && step.contract.setsRequirements) ||
      (actual->status == Outcome::Faulted && actual->kind == FaultKind::Uninitialized &&
       step.contract.uninitializedMaySteer)) {
    expected.reset();
    return std::nullopt;
  }
  if (actual->status != Outcome::Finished)
    return Divergence{&step, actual->status == Outcome::Refused ? FaultKind::Value : actual->kind,
                      actual->message};
  std::optional<Divergence> wrong =
      firstDifference([&](size_t i, size_t k) { return actual->buffers[i][k].value; });
  if (wrong) wrong->step = &step;
  return wrong;
}

std::optional<TraceSamples::Divergence> TraceSamples::firstDivergence() {
  for (const Step& step : trace.steps)
    if (auto wrong = step.changesAnything() ? compare(step) : std::nullopt) return wrong;
  return std::nullopt;
}

std::optional<TraceSamples::Divergence>
TraceSamples::firstDifference(const std::function<Value(size_t, size_t)>& actual) const {
  for (size_t i = 0; i < expected->buffers.size(); ++i)
    for (size_t k = 0; k < expected->buffers[i].size(); ++k) {
      Value was = expected->buffers[i][k].value;
      Value is = actual(i, k);
      if (was.flaw != flaw::none || was == is) continue;
      const Expr& buffer = algorithm().parameters[i].symbol;
      return Divergence{nullptr, is.flaw != flaw::none ? flaw::kindOf(is.flaw) : FaultKind::Value,
                        concat(showElement(Spelling::Plumb, buffer.name(),
                                           inputs.arguments[i].coordinatesOf(int64_t(k))),
                               " is ",
                               is.flaw != flaw::none ? flaw::describe(is.flaw)
                                                     : showScalar(buffer.type(), is.bits),
                               ", not ", showScalar(buffer.type(), was.bits))};
    }
  return std::nullopt;
}

} // namespace plumb::internal
