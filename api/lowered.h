#pragma once

#include "driver/native_call.h"
#include "ir/trace.h"
#include "plumb/plumb.h"

#include <mutex>

namespace plumb {

struct LoweredPipeline::State {
  internal::Trace trace;
  std::once_flag compiled;
  /// What `code` was made from; it lies in `trace`.
  const internal::Function* function = nullptr;
  std::optional<internal::NativeCode> code;
};

namespace internal {

/// Runs `action` on a stack that is deep enough for input within the limits, and turns what the
/// user can mend into an Error.
void onBehalfOfUser(const std::function<void()>& action);

} // namespace internal
} // namespace plumb
