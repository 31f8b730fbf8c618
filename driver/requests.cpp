#include "driver/requests.h"

#include "driver/traces.h"

namespace plumb::internal {

Trace CheckRequest::trace() const {
  if (source.language == Source::Log) return traceMlirLog(source);
  if (source.language == Source::Mlir) return traceMlirPasses(source, passes);
  return traceLowering(source.pipeline().scheduled(schedule, device), bugs);
}

} // namespace plumb::internal
