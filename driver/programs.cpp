#include "driver/programs.h"

#include "ir/well_formed.h"
#include "passes/passes.h"

namespace plumb::internal {

Program loadProgram(const Source& source, const std::string& schedule, std::optional<Device> device,
                    const Bugs& bugs) {
  if (source.language == Source::Pir) return {source.wellFormedFunction(), {}};
  ScheduledPipeline pipeline = source.pipeline().scheduled(schedule, device);
  Step last = lower({pipeline, bugs}).steps.back();
  if (auto fault = findMalformation(*last.after))
    throw std::runtime_error(last.pass + " left an ill-formed program: " + fault->message);
  return {*last.after, pipeline.places};
}

} // namespace plumb::internal
