#include "driver/requests.h"

#include "bridges/halide/log.h"
#include "driver/mlir_logs.h"
#include "driver/traces.h"

namespace plumb::internal {

void CheckRequest::setDeadline(const Deadline& deadline) {
  passes.deadline = deadline;
  if (halide) halide->deadline = deadline;
}

double secondsToVerify(const Trace& trace, const Deadline& deadline) {
  constexpr double moment = 0.4;
  return std::max(deadline.shortened(0),
                  deadline.hasPassed() && !trace.compilerFailure.empty() ? moment : 0);
}

Trace CheckRequest::trace() const {
  if (source.language == Source::Log)
    return halide::isLog(source.text) ? traceHalideLog(source) : traceMlirLog(source);
  if (source.language == Source::Plumb && halide) return traceHalide(source, schedule, *halide);
  if (source.language == Source::Mlir) return traceMlirPasses(source, passes);
  return traceLowering(source.pipeline().scheduled(schedule, device), bugs, "", added);
}

} // namespace plumb::internal
