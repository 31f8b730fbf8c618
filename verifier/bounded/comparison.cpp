#include "verifier/bounded/comparison.h"

#include "ir/semantics.h"
#include "ir/walk.h"

#include <algorithm>
#include <cmath>

namespace plumb::internal {
namespace {

int allocationsIn(const Function& function) {
  int count = 0;
  forEachStmt(function.statements(),
              [&](const Stmt& stmt) { count += stmt.as<Allocate>() != nullptr ? 1 : 0; });
  return count;
}

bool isRefinedBy(Value expected, Value actual) {
  return expected.flaw != flaw::none || (actual.flaw == flaw::none && actual.bits == expected.bits);
}

Difference valueDifference(Spelling spelling, const std::string& place, Type type, Value expected,
                           Value actual) {
  constexpr double slight = 1.0 / 64;
  bool flawed = actual.flaw != flaw::none;
  std::string was = showValue(spelling, type, expected.bits);
  std::string is = flawed ? flaw::describe(actual.flaw) : showValue(spelling, type, actual.bits);
  double old = type.isFloat() ? toFloat(type, expected.bits) : NAN;
  double now = type.isFloat() && !flawed ? toFloat(type, actual.bits) : NAN;
  return {flawed ? flaw::kindOf(actual.flaw) : FaultKind::Value,
          concat(place, " is ", is, ", not ", was),
          concat(place, " is ", was),
          concat(place, " is ", is),
          nullptr,
          nullptr,
          old == now || (std::isinf(old) && std::isinf(now)),
          !type.isFloat() || (std::isfinite(old) &&
                              std::fabs(old - now) <= slight * std::max(std::fabs(old), 1.0))};
}

/// And far enough from infinity that a few products are too.
bool areFinite(const Function& function, const Inputs& inputs) {
  constexpr double large = 1e6;
  for (size_t i = 0; i < function.parameters.size(); ++i)
    if (Type type = function.parameters[i].symbol.type();
        type.isFloat() && std::ranges::any_of(inputs.arguments[i].elements, [&](Value value) {
          return !(std::fabs(toFloat(type, value.bits)) < large);
        }))
      return false;
  return true;
}

/// Of one element of one argument. Where a buffer follows its sizes, as a result does, it has
/// coordinates.
std::string placeIn(const Outcome::Called& call, size_t number, size_t argument, int64_t element,
                    Spelling spelling) {
  const Call& stmt = *call.stmt->as<Call>();
  bool isBuffer = stmt.arguments[argument].is(Op::Buffer);
  if (stmt.labels.empty())
    return concat("in call ", number + 1, ", to ", call.callee, ", argument ", argument + 1,
                  isBuffer ? concat('[', element, ']') : "");
  Argument layout;
  for (size_t d = argument; isBuffer && d-- > 0;)
    layout.dimensions.push_back({0, int64_t(call.arguments[d].second[0].bits)});
  return isBuffer ? showElement(spelling, stmt.labels[argument], layout.coordinatesOf(element))
                  : stmt.labels[argument];
}

std::optional<Difference> firstWrongCall(Spelling spelling,
                                         const std::vector<Outcome::Called>& expected,
                                         const std::vector<Outcome::Called>& actual) {
  for (size_t c = 0; c < std::max(expected.size(), actual.size()); ++c) {
    const Outcome::Called* was = c < expected.size() ? &expected[c] : nullptr;
    const Outcome::Called* is = c < actual.size() ? &actual[c] : nullptr;
    auto show = [&](const Outcome::Called* call) {
      if (call == nullptr) return concat("there is no call ", c + 1);
      return concat(
          "call ", c + 1, " is ", call->callee, '(',
          join(call->arguments, ", ",
               [](const auto& a) { return concat(a.second.size(), " of ", a.first.str()); }),
          ')');
    };
    Difference outlines{FaultKind::Value,
                        "the calls differ",
                        show(was),
                        show(is),
                        was != nullptr ? was->stmt : nullptr,
                        is != nullptr ? is->stmt : nullptr};
    if (was == nullptr || is == nullptr || was->callee != is->callee ||
        was->arguments.size() != is->arguments.size())
      return outlines;
    for (size_t i = 0; i < was->arguments.size(); ++i) {
      const auto& [type, values] = was->arguments[i];
      if (type != is->arguments[i].first || values.size() != is->arguments[i].second.size())
        return outlines;
      auto [old, now] = std::ranges::mismatch(values, is->arguments[i].second, isRefinedBy);
      if (old == values.end()) continue;
      Difference difference = valueDifference(
          spelling, placeIn(*was, c, i, old - values.begin(), spelling), type, *old, *now);
      difference.before = was->stmt;
      difference.after = is->stmt;
      return difference;
    }
  }
  return std::nullopt;
}

std::optional<Difference> firstWrongValue(const Function& before, const Function& after,
                                          const Inputs& inputs, const Outcome& expected,
                                          const Outcome& actual) {
  Spelling spelling = before.spelling();
  if (std::optional<Difference> difference = firstWrongCall(spelling, expected.calls, actual.calls))
    return difference;
  for (size_t i = 0; i < expected.buffers.size(); ++i)
    for (size_t k = 0; k < expected.buffers[i].size(); ++k) {
      const Outcome::Written& was = expected.buffers[i][k];
      const Outcome::Written& is = actual.buffers[i][k];
      if (isRefinedBy(was.value, is.value)) continue;
      const Expr& buffer = before.parameters[i].symbol;
      Difference difference = valueDifference(
          spelling,
          showElement(spelling, buffer.name(), inputs.arguments[i].coordinatesOf(int64_t(k))),
          buffer.type(), was.value, is.value);
      difference.before = was.writer;
      difference.after = is.writer;
      return difference;
    }
  for (size_t i = 0; i < expected.results.size(); ++i) {
    if (isRefinedBy(expected.results[i], actual.results[i])) continue;
    const std::vector<std::string>& labels = before.statements().back().as<Return>()->labels;
    Difference difference =
        valueDifference(spelling, labels.empty() ? concat("result ", i) : labels[i],
                        before.resultTypes()[i], expected.results[i], actual.results[i]);
    difference.before = &before.statements().back();
    difference.after = &after.statements().back();
    return difference;
  }
  return std::nullopt;
}

} // namespace

bool sameOutline(const Outcome::Called& a, const Outcome::Called& b) {
  auto outline = [](const auto& argument) {
    return std::pair(argument.first, argument.second.size());
  };
  return a.callee == b.callee && std::ranges::equal(a.arguments, b.arguments, {}, outline, outline);
}

Comparison::Comparison(Prover& prover, Shapes& shapes, const Step& step)
    : before(*step.before), after(*step.after), floats(step.floats), contract(step.contract),
      options(prover.options), shapes(shapes) {
  try {
    if (before.isAlgorithm()) requirements = requirementsOf(prover, before);
  } catch (const Unproved& failure) {
    throw Unsupported(failure.reason);
  }
}

std::map<int, uint64_t> Comparison::sharedAddresses() const {
  std::map<int, uint64_t> addresses;
  int count = int(before.parameters.size()) + std::max(allocationsIn(before), allocationsIn(after));
  for (int storage = 0; storage < count; ++storage)
    addresses[storage] = uint64_t(storage + 1) << 36U;
  return addresses;
}

Outcome Comparison::interpret(const Function& function, const Inputs& inputs, int64_t maxWork) {
  work += maxWork;
  Outcome outcome =
      internal::interpret(function, inputs, {nullptr, maxWork, [&] { options.checkDeadline(); }});
  work += outcome.work - maxWork;
  return outcome;
}

Comparison::Result Comparison::compare(const Trial& trial, int64_t maxWork) {
  Outcome expected = interpret(before, trial.inputs, maxWork);
  if (expected.overflowed || expected.status == Outcome::Faulted) return {};
  Outcome actual = interpret(after, trial.inputs, maxWork);
  if (actual.overflowed) {
    bool bothFinished = expected.status == Outcome::Finished && actual.status == Outcome::Finished;
    if (auto wrong = bothFinished && newOverflow.empty()
                         ? firstWrongValue(before, after, trial.inputs, expected, actual)
                         : std::nullopt)
      newOverflow = wrong->message;
    return {};
  }

  if (expected.status == Outcome::Refused) {
    if (actual.status == Outcome::Refused || after.isAlgorithm() || contract.setsRequirements)
      return {};
    bool faults = actual.status == Outcome::Faulted;
    return {false,
            Difference{faults ? actual.kind : FaultKind::Value,
                       faults ? actual.message : "arguments that were refused are accepted",
                       "the run is refused: " + expected.message,
                       faults ? actual.message : "it runs to its end", expected.stmt, actual.stmt}};
  }
  if (actual.status == Outcome::Refused) {
    // An algorithm refuses nothing, but the loops made from it may refuse what tails rule out.
    if (contract.setsRequirements ||
        (requirements && !shapes.satisfies(requirements->most, trial.shape)))
      return {};
    return {true, Difference{FaultKind::Value, "valid arguments are refused", "it runs to its end",
                             "the run is refused: " + actual.message, nullptr, actual.stmt}};
  }
  if (contract.junkMaySteer && actual.status == Outcome::Faulted &&
      actual.kind == FaultKind::Uninitialized)
    throw Unsupported(actual.message + ", which this compiler allows");
  std::optional<Difference> difference =
      actual.status == Outcome::Faulted
          ? Difference{actual.kind,    actual.message, "it runs to its end",
                       actual.message, nullptr,        actual.stmt}
          : firstWrongValue(before, after, trial.inputs, expected, actual);
  if (difference && (expected.tookAllocationAddress || actual.tookAllocationAddress) &&
      allocationsIn(before) != allocationsIn(after))
    throw Unsupported(
        "an allocation's address is used, and it is not clear which allocations correspond");
  if (difference &&
      ((floats.roundingIsFree && (expected.rounded || actual.rounded) &&
        difference->kind != FaultKind::Uninitialized) ||
       (floats.valuesAreFinite && difference->kind == FaultKind::Value &&
        !areFinite(before, trial.inputs)) ||
       ((floats.zeroHasNoSign || floats.roundingIsFree) && difference->onlyInSignOfZero) ||
       (floats.mayApproximate && difference->isSlight && !difference->onlyInSignOfZero))) {
    excused = difference->message;
    return {true};
  }
  if (difference && difference->kind == FaultKind::Race && !actual.firstRace.empty() &&
      difference->message.find(" races ") == std::string::npos)
    difference->message += "; " + actual.firstRace;
  return {true, difference};
}

Comparison::Result Comparison::run(const Trial& trial, int64_t maxWork) {
  try {
    return compare(trial, maxWork);
  } catch (const Unsupported& obstacle) {
    return {false, std::nullopt, obstacle.what()};
  }
}

} // namespace plumb::internal
