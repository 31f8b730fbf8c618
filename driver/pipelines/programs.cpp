#include "driver/pipelines/programs.h"

namespace plumb::internal {

Program loadProgram(const Source& source, const std::string& schedule, std::optional<Device> device,
                    const Bugs& bugs, const AddedPasses& added) {
  if (source.language == &pirFrontEnd && !added.empty())
    throw UserError({source.file}, "--load-pass is for .plumb files");
  if (source.language == &pirFrontEnd) return {source.wellFormedFunction(), {}};
  ScheduledPipeline pipeline = source.pipeline().scheduled(schedule, device);
  return {lastFunctionOf(lower({pipeline, bugs}, "", added)), pipeline.places};
}

} // namespace plumb::internal
