#include "driver/pipelines/traces.h"

#include "bridges/llvm/lift.h"
#include "ir/well_formed.h"
#include "passes/codegen/codegen.h"
#include "passes/passes.h"

namespace plumb::internal {
namespace {

Step codegenStep(const std::shared_ptr<const Function>& last, const Bugs& bugs) {
  EmittedModule emitted = generateCode(*last, bugs);
  auto stepWith = [&](Sides sides) { return Step{codegenPass, last->name, std::move(sides)}; };
  try {
    return stepWith(Sides::of(last, std::make_shared<const Function>(
                                        liftLlvm(*emitted.module, emitted.nvptx.get(), *last))));
  } catch (const Unsupported& error) {
    return stepWith(Sides::unreadable(error.what(), last));
  } catch (const LimitError& error) {
    return stepWith(Sides::unreadable(error.what(), last));
  }
}

} // namespace

Trace traceLowering(const ScheduledPipeline& pipeline, const Bugs& bugs, const std::string& last,
                    const AddedPasses& added) {
  Trace trace = lower({pipeline, bugs}, last, added);
  if (!trace.compilerFailure.empty()) return trace;
  std::shared_ptr<const Function> lowered = trace.steps.back().after();
  if (trace.steps.back().pass != last && !findMalformation(*lowered)) {
    if (auto obstacle = added.empty() ? std::nullopt : obstacleToCodegen(*lowered))
      trace.compilerFailure = "no code can be generated, since " + *obstacle;
    else
      trace.steps.push_back(codegenStep(lowered, bugs));
  }
  if (pipeline.device == Device::OpenCl && lowered->separateMemories)
    trace.assumptions.emplace_back("the OpenCL C text says what its kernels' IR does");
  return trace;
}

const Function& lastFunctionOf(const Trace& trace) {
  if (!trace.compilerFailure.empty()) throw CompilerFailure(trace.compilerFailure);
  const Step& last = trace.steps.back();
  if (last.pass == codegenPass) return *last.before();
  if (auto fault = findMalformation(*last.after()))
    throw CompilerFailure(last.pass + " left an ill-formed program: " + fault->message);
  return *last.after();
}

} // namespace plumb::internal
