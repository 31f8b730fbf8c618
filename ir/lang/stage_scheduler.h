#pragma once

#include "ir/lang/schedule.h"

#include <set>

namespace plumb::internal {

/// Applies the loop directives to one stage of a func, and refuses those that would change its
/// result. The rules are Halide's.
class StageScheduler {
public:
  StageScheduler(const Func& func, size_t stage, StageSchedule& schedule);

  void split(const Location& where, Split split);
  /// For `vectorize(x, 8)` and the like: the outer loop keeps the name. Returns the inner's.
  std::string splitInPlace(const Location& where, const std::string& var, int factor, Tail tail);
  void fuse(const Location& where, const std::string& inner, const std::string& outer,
            const std::string& fused);
  /// Innermost first. The named loops trade places; the others stay.
  void reorder(const Location& where, const std::vector<std::string>& vars);
  void setKind(const Location& where, const std::string& var, LoopKind kind);

private:
  struct Origin {
    bool reduction = false;
    /// Its iterations must keep their order among the other such loops.
    bool ordered = false;
    /// Running past its range lands on points that other iterations compute.
    bool overlaps = false;
    /// The factor of the ShiftInwards split whose outer loop it comes from, if any.
    int shiftedBy = 0;
    /// Its extent, if an earlier split fixed that.
    int extent = 0;
  };

  [[noreturn]] void refuse(const Location& where, const std::string& rule) const;
  [[nodiscard]] size_t find(const Location& where, const std::string& var) const;
  void expectFresh(const Location& where, const std::string& var) const;
  [[nodiscard]] Tail chooseTail(const Location& where, const Split& split) const;
  void expectSameOrder(const Location& where, const std::vector<ScheduledLoop>& loops,
                       const char* directive) const;

  const Func& func;
  size_t stage;
  StageSchedule& schedule;
  std::map<std::string, Origin> origins;
};

} // namespace plumb::internal
