#include "ir/trace.h"

#include <stdexcept>

namespace plumb::internal {

Sides Sides::of(Side before, Side after) {
  if (!before || !after) throw std::logic_error("a step lacks a side, and gives no reason");
  Kind kind = before == after ? Unchanged : Changed;
  return {kind, std::move(before), std::move(after), ""};
}

Sides Sides::of(Function before, Function after) {
  return of(std::make_shared<const Function>(std::move(before)),
            std::make_shared<const Function>(std::move(after)));
}

Sides Sides::unreadable(std::string reason, Side before, Side after) {
  if (reason.empty()) throw std::logic_error("a step is unreadable, and gives no reason");
  return {Unreadable, std::move(before), std::move(after), std::move(reason)};
}

} // namespace plumb::internal
