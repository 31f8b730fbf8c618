#pragma once

#include "ir/error.h"
#include "ir/function.h"

#include <map>

namespace plumb::internal {

/// A place in the loop nest: the root, or the body of one of a func's loops.
struct LoopLevel {
  std::string func, var;
  Location where;
  [[nodiscard]] bool isRoot() const { return func.empty(); }
  [[nodiscard]] std::string str() const { return isRoot() ? "the root" : func + "." + var; }
};

struct ScheduledLoop {
  std::string var;
  LoopKind kind = LoopKind::Serial;
  /// Of the directive that set `kind`.
  Location where = {};
};

struct StageSchedule {
  std::vector<Split> splits;
  /// Innermost first.
  std::vector<ScheduledLoop> loops;
};

struct FuncSchedule {
  /// Without `compute`, a func is inlined; without `store`, it is stored where it is computed.
  std::optional<LoopLevel> compute, store, hoist;
  std::vector<StageSchedule> stages;
  /// The dimensions, innermost first.
  std::vector<int> storageOrder;
  Memory memory = Memory::Auto;
  struct Dimension {
    int fold = 0;
    Location foldWhere;
    int alignment = 1;
    Interval bound;
  };
  std::vector<Dimension> dimensions;
};

struct Schedule {
  std::string name;
  std::map<std::string, FuncSchedule> funcs;
};

/// Serial loops in the order of the definition, and every func but the outputs inlined.
Schedule defaultSchedule(const Function& algorithm);

/// Whether the tail runs iterations, or parts of them, beyond the loop's range.
inline bool overcomputes(const Split& split) {
  return !split.isFuse() && split.factor > 1 && split.tail != Tail::GuardWithIf &&
         split.tail != Tail::Predicate;
}

} // namespace plumb::internal
