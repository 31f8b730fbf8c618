#pragma once

#include "ir/lang/schedule.h"

namespace plumb::internal {

/// The loops of one stage over a given box, after its splits and fuses.
///
/// Level `k` is the body of loop `k`, counting from the innermost; level `count()` is outside
/// them all.
class StageLoops {
public:
  StageLoops(const Func& func, size_t stage, const StageSchedule& schedule, const Box& box,
             std::span<const Expr> point);

  [[nodiscard]] size_t count() const { return loops.size(); }
  /// Loop `k`, without its body.
  [[nodiscard]] For loop(size_t k) const;
  /// Puts before and around `body` the lets and guards that belong at this level.
  [[nodiscard]] Block enclose(size_t level, Block body) const;
  /// What each of the definition's variables ranges over during one run of this level.
  [[nodiscard]] ExprMap<Interval> rangesAt(size_t level) const;
  /// The innermost body: the definition at the loops' variables.
  [[nodiscard]] Stmt store() const;
  /// Ranges that hold where the stage loads, for a box of any size, and that depend on no loop.
  [[nodiscard]] ExprMap<Interval> widestRanges() const;
  /// The definition, over all of those. It is for bounds, and not to be run.
  [[nodiscard]] Stmt widestStore() const;
  /// New variables for a ProduceHint's `point`, which the loops' hints are written in.
  static std::vector<Expr> pointFor(const Func& func, size_t stage);

private:
  struct Variable {
    Expr symbol, min, extent;
    /// Its value when the stage computes the hint's point.
    Expr reaches;
    /// The outermost level at which it has a value.
    size_t level = 0;
    [[nodiscard]] Expr max() const;
  };
  /// A split or a fuse, with its variables as places in `variables`.
  struct Relation {
    Split split;
    size_t whole = 0, outer = 0, inner = 0;
    /// For ShiftInwards: where the block starts.
    Expr base = {};
  };

  /// How far tails can take a variable outside its range, whatever that is.
  struct Overrun {
    int64_t below = 0, above = 0;
  };

  size_t add(const std::string& name, const Expr& min, const Expr& extent, const Expr& reaches);
  void applySplit(const Split& split);
  [[nodiscard]] Expr blockStart(const Relation& relation, const Expr& outer) const;
  /// `inLoads` leaves out the iterations whose loads are masked.
  [[nodiscard]] Overrun overrunOf(size_t variable, bool inLoads = false) const;
  /// What the later splits of its two parts add.
  [[nodiscard]] Overrun overrunOfParts(const Relation& split, bool inLoads = false) const;
  /// The value of a fuse's outer variable.
  [[nodiscard]] Expr rowOf(const Relation& fuse) const;
  /// The condition that keeps a split within its range; true if nothing can take it out.
  [[nodiscard]] Expr withinRange(const Relation& relation) const;

  const Func& func;
  const Stage& stage;
  const StageSchedule& schedule;
  std::string prefix;
  std::vector<Variable> variables;
  std::map<std::string, size_t> named;
  /// The definition's variables; they are the first of `variables`, in this order.
  std::vector<Expr> defined;
  std::vector<Relation> relations;
  std::vector<size_t> loops;
};

} // namespace plumb::internal
