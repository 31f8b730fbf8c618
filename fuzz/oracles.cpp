#include "fuzz/oracles.h"

#include "driver/run.h"
#include "driver/traces.h"
#include "fuzz/random.h"
#include "ir/semantics.h"
#include "ir/walk.h"
#include "ir/well_formed.h"
#include "passes/codegen/backend.h"
#include "passes/passes.h"
#include "verifier/verifier.h"

#include <algorithm>

namespace plumb::internal {
namespace {

constexpr int64_t mostWork = 100'000;
constexpr double secondsToVerify = 4;

/// Outputs of about `size` a side; inputs tiny, or if `isRoomy`, reaching well past the outputs.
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
    Type type = parameter.symbol.type();
    for (int64_t i = argument.elementCount(); !parameter.isWritten() && i > 0; --i) {
      int value = parameter.isBuffer() ? random.between(0, 255) : random.between(-1, 3);
      argument.elements.push_back(
          {type.isFloat() ? fromFloat(type, value) : fromInteger(type, value)});
    }
  }
  return inputs;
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

/// The first element that `actual` gets wrong, and how.
std::optional<std::pair<FaultKind, std::string>>
firstDifference(const Function& function, const Inputs& inputs, const Outcome& expected,
                const std::function<Value(size_t, size_t)>& actual) {
  for (size_t i = 0; i < expected.buffers.size(); ++i)
    for (size_t k = 0; k < expected.buffers[i].size(); ++k) {
      Value was = expected.buffers[i][k].value;
      Value is = actual(i, k);
      if (was.flaw != flaw::none || was == is) continue;
      const Expr& buffer = function.parameters[i].symbol;
      return std::pair(is.flaw != flaw::none ? flaw::kindOf(is.flaw) : FaultKind::Value,
                       concat(showElement(Spelling::Plumb, buffer.name(),
                                          inputs.arguments[i].coordinatesOf(int64_t(k))),
                              " is ",
                              is.flaw != flaw::none ? flaw::describe(is.flaw)
                                                    : showScalar(buffer.type(), is.bits),
                              ", not ", showScalar(buffer.type(), was.bits)));
    }
  return std::nullopt;
}

} // namespace

Lowering::Lowering(const std::string& text, Bugs bugs, Device device)
    : bugs(std::move(bugs)), pipeline(parsePipeline(text, "fuzzed.plumb").scheduled("", device)),
      trace(lower({pipeline, this->bugs})) {
  if (pipeline.schedule.firstGpuLoop() != nullptr) this->device = device;
}

Finding Lowering::explain(const Step& step, FaultKind kind, const std::string& message) {
  StepReport report = verify({{step}}, {.timeoutSeconds = secondsToVerify}).steps[0];
  if (const auto& example = report.counterexample)
    return {Finding::Verifier, step.pass, nameOf(example->kind), example->message, device};
  return {report.verdict == Verdict::Proved ? Finding::Soundness : Finding::Interpreter, step.pass,
          nameOf(kind), message, device};
}

std::optional<Finding> Lowering::interpretStages(int choice) {
  expected.reset();
  if (std::optional<Malformation> fault = findMalformation(*trace.steps.back().after))
    return explain(trace.steps.back(), FaultKind::Scope, fault->message);
  const Function& algorithm = *trace.steps[0].before;
  auto firstBody = std::ranges::find_if(
      trace.steps, [](const Step& step) { return !step.after->isAlgorithm(); });
  Function entry = firstBody->after->withBody({});
  for (const Stmt& stmt : firstBody->after->statements())
    if (stmt.as<Let>() != nullptr || stmt.as<Require>() != nullptr) entry.body->push_back(stmt);
  auto isAccepted = [&](int size, bool isRoomy) {
    inputs = argumentsFor(algorithm, Random(choice), size, isRoomy);
    std::optional<Outcome> outcome = runBriefly(entry, inputs);
    return outcome && outcome->status == Outcome::Finished;
  };
  if (std::ranges::none_of(
          std::array{1 + choice % 3 * 3 + choice % 2, 9, 8, 12, 17, 16, 24},
          [&](int size) { return isAccepted(size, false) || isAccepted(size, true); }))
    return std::nullopt;
  expected = runBriefly(algorithm, inputs);
  if (expected && expected->status != Outcome::Finished) expected.reset();

  for (const Step& step : trace.steps) {
    if (step.after == step.before || !expected) continue;
    std::optional<Outcome> actual = runBriefly(*step.after, inputs);
    if (!actual)
      expected.reset();
    else if (actual->status != Outcome::Finished)
      return explain(step, actual->status == Outcome::Refused ? FaultKind::Value : actual->kind,
                     actual->message);
    else if (auto wrong = firstDifference(algorithm, inputs, *expected, [&](size_t i, size_t k) {
               return actual->buffers[i][k].value;
             }))
      return explain(step, wrong->first, wrong->second);
  }
  return std::nullopt;
}

std::optional<Finding> Lowering::verifySteps(const std::string& pass) {
  Trace steps = pass.empty() || pass == codegenPass ? traceLowering(pipeline, bugs) : trace;
  std::erase_if(steps.steps, [&](const Step& step) { return !pass.empty() && step.pass != pass; });
  Report report = verify(steps, {.timeoutSeconds = secondsToVerify});
  if (report.verdict() != Verdict::Refuted) return std::nullopt;
  const Counterexample& example = report.steps.back().counterexample.value();
  return Finding{Finding::Verifier, report.steps.back().pass, nameOf(example.kind), example.message,
                 device};
}

std::optional<Finding> Lowering::runCompiled() {
  const Function& lowered = *trace.steps.back().after;
  if (device == Device::Cuda) {
    // Few machines can run it, but it must compile.
    if (EmittedModule emitted = generateCode(lowered, bugs, "fuzzed"); emitted.nvptx)
      compile(std::move(emitted), Artifact::Ptx);
    return std::nullopt;
  }
  if (!expected) return std::nullopt;
  std::vector<RunArgument> arguments = runArgumentsOf(lowered, inputs);
  try {
    runNative(lowered, arguments, 1, bugs);
  } catch (const RunFailure& failure) {
    // The machine may have no device.
    return device ? std::nullopt
                  : std::optional(Finding{Finding::Native, codegenPass, nameOf(FaultKind::Value),
                                          failure.what()});
  }
  auto wrong = firstDifference(lowered, inputs, *expected, [&](size_t i, size_t k) {
    return Value{arguments[i].array.get(int64_t(k))};
  });
  if (!wrong) return std::nullopt;
  return verifySteps(codegenPass)
      .value_or(Finding{Finding::Native, codegenPass, nameOf(wrong->first), wrong->second, device});
}

Finding internalError(const std::exception& error) {
  return {Finding::Crash, "plumb", "exception", error.what()};
}

std::optional<Finding> judgePipeline(const std::string& text, const Bugs& bugs,
                                     const std::optional<Finding>& like) {
  try {
    Lowering lowering(text, bugs, like ? like->device.value_or(Device::OpenCl) : Device::OpenCl);
    if (like && like->oracle == Finding::Verifier) return lowering.verifySteps(like->pass);
    bool runsCompiled = !like || like->oracle == Finding::Native || like->oracle == Finding::Crash;
    for (int choice = 0; choice < Lowering::argumentChoices; ++choice) {
      if (std::optional<Finding> finding = lowering.interpretStages(choice)) return finding;
      if (std::optional<Finding> finding =
              runsCompiled && (choice == 0 || (like && like->oracle == Finding::Native))
                  ? lowering.runCompiled()
                  : std::nullopt)
        return finding;
    }
    return !like || like->oracle == Finding::Crash ? lowering.verifySteps() : std::nullopt;
  } catch (const UserError&) {
    return std::nullopt;
  } catch (const std::exception& error) {
    return internalError(error);
  }
}

} // namespace plumb::internal
