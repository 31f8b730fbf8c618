// What can be done with a lowered pipeline.

#include "api/lowered.h"

#include "driver/pipelines/traces.h"
#include "ir/semantics.h"
#include "ir/text/text.h"
#include "ir/workers.h"
#include "verifier/verifier.h"

#include <llvm/Support/Threading.h>

#include <algorithm>

namespace plumb {
namespace {

using internal::concat;

[[noreturn]] void refuse(const std::string& cause) { throw Error("plumb: error: " + cause); }

Verdict published(internal::Verdict verdict) {
  switch (verdict) {
  case internal::Verdict::Proved: return Verdict::Proved;
  case internal::Verdict::Bounded: return Verdict::Bounded;
  case internal::Verdict::Refuted: return Verdict::Refuted;
  default: return Verdict::Unknown;
  }
}

CheckedStep published(const internal::StepReport& step) {
  CheckedStep result{step.pass, step.changed, published(step.verdict), step.method, step.reason};
  if (const auto& example = step.counterexample)
    result.fault = {nameOf(example->kind), example->message, example->expected, example->actual};
  return result;
}

} // namespace

void internal::onBehalfOfUser(const std::function<void()>& action) {
  try {
    forEachInParallel(1, 1, [&](size_t) { action(); });
  } catch (const UserError& error) {
    throw Error(error.what());
  } catch (const LimitError& error) {
    refuse(error.what());
  } catch (const CompilerFailure& error) {
    refuse(error.what());
  }
}

std::string toString(Verdict verdict) {
  return std::array{"proved", "bounded", "unknown", "refuted"}.at(size_t(verdict));
}

std::vector<std::string> LoweredPipeline::passes() const {
  std::vector<std::string> names;
  names.reserve(state->trace.steps.size());
  for (const internal::Step& step : state->trace.steps) names.push_back(step.pass);
  return names;
}

std::string LoweredPipeline::text(const std::string& afterPass) const {
  const std::vector<internal::Step>& steps = state->trace.steps;
  auto step = std::ranges::find(steps, afterPass, &internal::Step::pass);
  if (!afterPass.empty() && (step == steps.end() || !step->after()))
    refuse(concat("there is no program after a pass named '", afterPass, "'"));
  std::string text;
  internal::onBehalfOfUser([&] {
    text = print(afterPass.empty() ? internal::lastFunctionOf(state->trace) : *step->after());
  });
  return text;
}

CheckResult LoweredPipeline::check(const CheckOptions& options) const {
  int cores = int(llvm::hardware_concurrency().compute_thread_count());
  internal::Report report =
      verify(state->trace, {.timeoutSeconds = options.timeoutSeconds,
                            .jobs = options.jobs > 0 ? options.jobs : cores,
                            .aliasing = options.alias ? internal::Aliasing::Always
                                                      : internal::Aliasing::AsStated});
  CheckResult result{
      published(report.verdict()), {}, report.assumptions, report.compilerFailure, report.json()};
  for (const internal::StepReport& step : report.steps) result.steps.push_back(published(step));
  return result;
}

void LoweredPipeline::run(const std::map<std::string, Data>& arguments) const {
  std::call_once(state->compiled, [&] {
    internal::onBehalfOfUser([&] {
      state->function = &internal::lastFunctionOf(state->trace);
      if (std::optional<std::string> obstacle = obstacleToCodegen(*state->function))
        refuse("it cannot be compiled, since " + *obstacle);
      state->code.emplace(generateCode(*state->function));
    });
  });
  const std::vector<internal::Parameter>& parameters = state->function->parameters;
  for (const auto& given : arguments)
    if (std::ranges::count(parameters, given.first, [](auto& p) { return p.symbol.name(); }) == 0)
      refuse(concat("the pipeline has no argument named '", given.first, "'"));

  try {
    internal::NativeCall call(*state->function);
    for (const internal::Parameter& parameter : parameters) {
      const std::string& name = parameter.symbol.name();
      internal::Type type = parameter.symbol.type();
      if (!arguments.contains(name)) refuse(concat("'", name, "' is not given"));
      const Data& data = arguments.at(name);
      size_t rank = parameter.dimensions.size();
      if (data.type != type.str() || data.dimensions.size() != rank ||
          (data.elements != nullptr) != parameter.isBuffer())
        refuse(concat("'", name, "' takes ", parameter.isBuffer() ? "an array" : "a scalar",
                      " of type ", type.str(), parameter.isBuffer() ? concat('[', rank, ']') : "",
                      ", not ",
                      data.elements == nullptr && !data.dimensions.empty()
                          ? "a null pointer"
                          : concat(data.type, '[', data.dimensions.size(), ']')));
      if (parameter.isWritten() && !data.isWritable)
        refuse(concat("'", name, "' is an output, so it cannot be const"));
      if (!parameter.isBuffer()) {
        call.addScalar(internal::fromRaw(type, data.scalarBytes));
        continue;
      }
      PlumbBuffer buffer{const_cast<void*>(data.elements), type.bytes(), int(rank)};
      for (size_t d = 0; const auto& [min, extent, stride] : data.dimensions)
        buffer.dimensions[d++] = {min, extent, stride};
      call.addBuffer(buffer);
    }
    call.run(*state->code);
  } catch (const internal::RunFailure& failure) {
    refuse(failure.what());
  }
}

} // namespace plumb
