#include "driver/pipelines/programs.h"

#include "ir/well_formed.h"

namespace plumb::internal {

const Function& lastFunctionOf(const Trace& trace) {
  if (!trace.compilerFailure.empty()) throw CompilerFailure(trace.compilerFailure);
  const Step& last = trace.steps.back();
  if (last.pass == codegenPass) return *last.before();
  if (auto fault = findMalformation(*last.after()))
    throw CompilerFailure(last.pass + " left an ill-formed program: " + fault->message);
  return *last.after();
}

Program loadProgram(const Source& source, const std::string& schedule, std::optional<Device> device,
                    const Bugs& bugs, const AddedPasses& added) {
  if (source.language == &pirFrontEnd && !added.empty())
    throw UserError({source.file}, "--load-pass is for .plumb files");
  if (source.language == &pirFrontEnd) return {source.wellFormedFunction(), {}};
  ScheduledPipeline pipeline = source.pipeline().scheduled(schedule, device);
  return {lastFunctionOf(lower({pipeline, bugs}, "", added)), pipeline.places};
}

} // namespace plumb::internal
