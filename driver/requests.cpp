#include "driver/requests.h"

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

const FrontEnd& CheckRequest::frontEnd() const {
  if (isOptimized) return optimizedFrontEnd;
  return halide && source.language->takes(FrontEnd::Lowering) ? halideFrontEnd : *source.language;
}

Trace CheckRequest::trace() const {
  if (frontEnd().trace == nullptr)
    throw UserError({source.file}, "this command takes a .plumb pipeline; 'plumb equiv' compares "
                                   "two .pir or .mlir files");
  return frontEnd().trace(*this);
}

} // namespace plumb::internal
