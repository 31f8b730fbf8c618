#include "tests/support/programs.h"

#include "driver/run.h"
#include "fuzz/generators.h"
#include "ir/semantics.h"
#include "ir/text/text.h"
#include "passes/passes.h"
#include "tests/support/files.h"
#include "verifier/verifier.h"

#include <numeric>

namespace plumb::test {

std::vector<uint64_t> seeds(uint64_t count) {
  uint64_t first = 0;
  if (const char* range = std::getenv("PLUMB_SEEDS")) {
    size_t dash = 0;
    first = std::stoull(range, &dash);
    count = range[dash] == '-' ? std::stoull(range + dash + 1) - first + 1 : 1;
  }
  std::vector<uint64_t> all(count);
  std::iota(all.begin(), all.end(), first);
  return all;
}

std::string randomPipeline(Random& random) {
  std::string text = mutatePipeline("", random);
  bool isHard =
      text.find("i32(floor(") != std::string::npos || text.find("i32(abs(") != std::string::npos;
  return isHard ? randomPipeline(random) : text;
}

ScheduledPipeline scheduledText(const std::string& text, const std::string& schedule) {
  return parsePipeline(text, "test.plumb").scheduled(schedule, Device::OpenCl);
}

ScheduledPipeline scheduledExample(const std::string& name, const std::string& schedule) {
  return scheduledText(contentOf(inProject("corpora/pipelines/" + name + ".plumb")), schedule);
}

std::vector<std::string> schedulesOf(const std::string& path) {
  std::vector<std::string> names;
  for (const Pipeline::NamedSchedule& schedule : parsePipeline(contentOf(path), path).schedules)
    names.push_back(schedule.name);
  return names;
}

Function loweredTo(const ScheduledPipeline& pipeline, const std::string& pass) {
  return *lower({pipeline}, pass).steps.back().after();
}

Function pirFunction(const std::string& declarations, const std::string& body) {
  return parseFunction(concat("pir 1\nfunction \"f\"\n", declarations, "\nbody {\n", body, "\n}\n"),
                       "test.pir");
}

StepReport checkPair(const Function& before, const Function& after) {
  return verify({{{"test", before.name, Sides::of(before, after)}}}).steps[0];
}

std::string problemsIn(const Report& report) {
  std::string text;
  for (const StepReport& step : report.steps)
    if (step.verdict != Verdict::Proved)
      text += concat(step.pass, ": ", nameOf(step.verdict), ": ",
                     step.counterexample ? step.counterexample->message : step.reason, '\n');
  return text;
}

Inputs inputsOfSize(const Function& function, const std::vector<int64_t>& extents, int64_t origin,
                    uint64_t seed) {
  Random random(seed);
  Inputs inputs;
  for (const Parameter& parameter : function.parameters) {
    Argument& argument = inputs.arguments.emplace_back();
    int64_t stride = 1;
    for (const Parameter::Dimension& d : parameter.dimensions) {
      int64_t extent =
          d.extent.asInt().value_or(extents[argument.dimensions.size() % extents.size()]);
      argument.dimensions.push_back(
          {d.min.asInt().value_or(origin), extent, std::exchange(stride, stride * extent)});
    }
    Type type = parameter.symbol.type();
    for (int64_t i = 0; parameter.role != Parameter::Output && i < stride; ++i) {
      int value = parameter.isBuffer() ? random.between(0, 255) : 2;
      argument.elements.push_back(
          {type.isFloat() ? fromFloat(type, value) : fromInteger(type, value)});
    }
  }
  return inputs;
}

std::vector<Value> outputsOf(const Outcome& outcome) {
  std::vector<Value> values;
  for (const std::vector<Outcome::Written>& buffer : outcome.buffers)
    for (const Outcome::Written& element : buffer) values.push_back(element.value);
  values.insert(values.end(), outcome.results.begin(), outcome.results.end());
  return values;
}

std::vector<Value> nativeOutputsOf(const Function& function, const Inputs& inputs) {
  std::vector<RunArgument> arguments = runArgumentsOf(function, inputs);
  runNative(function, arguments);
  std::vector<Value> values;
  for (size_t i = 0; i < arguments.size(); ++i)
    for (int64_t k = 0; function.parameters[i].isWritten() && k < arguments[i].array.size(); ++k)
      values.push_back({arguments[i].array.get(k)});
  return values;
}

} // namespace plumb::test
