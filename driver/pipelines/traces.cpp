#include "driver/pipelines/traces.h"

#include "bridges/llvm/lift.h"
#include "bridges/llvm/opencl.h"
#include "driver/processes.h"
#include "ir/well_formed.h"
#include "passes/codegen/codegen.h"
#include "passes/passes.h"

#include <llvm/IR/Module.h>

namespace plumb::internal {
namespace {

std::unique_ptr<llvm::Module> openClKernelsOf(const EmittedModule& emitted) {
  ProcessResult clang;
  try {
    clang = runProcess(openClCompilerCommand(), emitted.opencl, 0);
  } catch (const UserError& error) {
    throw Unsupported(concat("Clang is needed to read the OpenCL C back: ", error.what()));
  }
  if (!clang.failure.empty())
    throw Unsupported(concat("on the OpenCL C, Clang ", clang.failure, ": ",
                             llvm::StringRef(clang.errors).split('\n').first.str()));
  return readOpenClKernels(clang.output, *emitted.context);
}

Step codegenStep(const std::shared_ptr<const Function>& last, const Bugs& bugs) {
  EmittedModule emitted = generateCode(*last, bugs);
  auto stepWith = [&](Sides sides) { return Step{codegenPass, last->name, std::move(sides)}; };
  try {
    std::unique_ptr<llvm::Module> kernels =
        emitted.opencl.empty() ? std::move(emitted.nvptx) : openClKernelsOf(emitted);
    return stepWith(Sides::of(
        last, std::make_shared<const Function>(liftLlvm(*emitted.module, kernels.get(), *last))));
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
