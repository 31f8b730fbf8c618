#pragma once

#include "passes/passes.h"

namespace plumb::internal {

/// Where a walk is in the schedule. It goes by position, so it holds until a pass removes a loop.
struct SchedulePosition {
  const Produce* produce = nullptr;
  /// How many of the stage's loops have been entered.
  size_t depth = 0;

  /// The position within `stmt`'s blocks.
  [[nodiscard]] SchedulePosition inside(const Stmt& stmt) const {
    if (const auto* inner = stmt.as<Produce>()) return {inner, 0};
    return {produce, depth + (stmt.as<For>() != nullptr ? 1 : 0)};
  }

  /// The innermost loop entered.
  [[nodiscard]] const ScheduledLoop& loop(const PassContext& context) const {
    const std::vector<ScheduledLoop>& loops =
        context.scheduleOf(produce->func).stages[produce->stage].loops;
    return loops[loops.size() - depth];
  }
};

} // namespace plumb::internal
