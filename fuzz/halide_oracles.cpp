#include "fuzz/halide_oracles.h"

#include "verifier/verifier.h"

#include <algorithm>
#include <ranges>

namespace plumb::internal {

HalideLowering::HalideLowering(const HalideCompiler& compiler, WrittenPipeline pipeline,
                               const HalideCompiler::Result& run)
    : compiler(compiler), pipeline(std::move(pipeline)),
      trace(traceHalideRun(run, this->pipeline.algorithm)) {}

std::unique_ptr<HalideLowering> HalideLowering::of(const HalideCompiler& compiler,
                                                   const std::string& text) {
  std::optional<WrittenPipeline> pipeline;
  std::string program;
  try {
    program = halide::pythonFor(pipeline.emplace(parseAsWritten(text, "", "")));
  } catch (const UserError&) {
    return nullptr;
  }
  HalideCompiler::Result run = compiler.run({&program, 1}, true)[0];
  if (run.status != HalideCompiler::Result::Finished) return nullptr;
  return std::make_unique<HalideLowering>(compiler, std::move(*pipeline), run);
}

std::string HalideLowering::obstacle() const {
  auto step =
      std::ranges::find_if(trace.steps, [](const Step& s) { return !s.sides.reason().empty(); });
  return step == trace.steps.end() ? "" : step->sides.reason();
}

std::optional<Finding> HalideLowering::interpretDumps(int choices) {
  auto backwards = std::views::reverse(trace.steps);
  auto last = std::ranges::find_if(backwards, [](const Step& step) { return bool(step.after()); });
  for (int i = 0; i < choices && last != backwards.end(); ++i) {
    // Each of the first few has another size.
    if (!samples.choose(i * 5 % TraceSamples::choices) || !samples.compare(*last)) continue;
    if (auto wrong = samples.firstDivergence(); wrong && wrong->step->unmodelledFreedom.empty())
      return Finding{Finding::Interpreter, wrong->step->pass, nameOf(wrong->kind), wrong->message};
  }
  return std::nullopt;
}

std::optional<Finding> HalideLowering::verifySteps(double seconds) {
  Report report = verify(trace, {.timeoutSeconds = seconds});
  if (report.verdict() != Verdict::Refuted) return std::nullopt;
  const Counterexample& example = report.steps.back().counterexample.value();
  if (example.replayed) counterexample = example.inputs;
  return Finding{Finding::Verifier, report.steps.back().pass, nameOf(example.kind),
                 example.message};
}

std::vector<Inputs> HalideLowering::arguments() {
  std::vector<Inputs> all;
  if (counterexample) all.push_back(*counterexample);
  for (int choice = 0; choice < TraceSamples::choices; ++choice)
    if (samples.choose(choice)) all.push_back(samples.inputs);
  return all;
}

std::optional<Finding> HalideLowering::runCompiled() {
  try {
    std::string wrong = compiler.wrongIn(halideReproducer(pipeline, arguments()));
    if (wrong.empty()) return std::nullopt;
    return Finding{Finding::Native, "code generation", nameOf(FaultKind::Value), wrong};
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

std::string HalideLowering::reproducer() {
  std::vector<Inputs> all = arguments();
  for (const Inputs& inputs : all) try {
      if (std::string program = halideReproducer(pipeline, {&inputs, 1});
          !compiler.wrongIn(program).empty())
        return program;
    } catch (const Unsupported&) {
      continue;
    }
  return halideReproducer(pipeline, all);
}

} // namespace plumb::internal
