// Moves allocations out to their `hoist_storage` level. Only the allocation moves: its layout is
// still worked out where it was, and its size becomes the largest over the loops crossed.
//
// An allocation is carried outwards, and each binding is expanded once, as it is crossed. So
// bindings outside the level stay named, and a loop costs one expansion for each allocation that
// crosses it, however deep the levels are nested.

#include "ir/bindings.h"
#include "ir/build.h"
#include "ir/prefetch.h"
#include "ir/walk.h"
#include "passes/analysis/bounds.h"
#include "passes/analysis/schedule_position.h"
#include "passes/analysis/simplify.h"

#include <algorithm>
#include <ranges>

namespace plumb::internal {
namespace {

class Hoister {
public:
  explicit Hoister(const PassContext& context) : context(context) {}

  /// Returns the allocations that go further out. `level` is the block's, if it is part of one.
  std::vector<Allocate> hoist(Block& block, SchedulePosition position,
                              const std::optional<LoopLevel>& level) {
    std::vector<Allocate> carried;
    Block result;
    for (Stmt& stmt : block)
      if (const auto* let = stmt.as<Let>()) outside.bind(*let);
    for (Stmt& stmt : std::views::reverse(block)) {
      if (const auto* let = stmt.as<Let>()) cross(*let, carried);
      if (const auto* allocate = stmt.as<Allocate>();
          allocate != nullptr && goesBeyond(*allocate, level)) {
        carried.insert(carried.begin(), *allocate);
        continue;
      }
      std::vector<Allocate> inner = hoistFrom(stmt, position, level);
      result.push_back(std::move(stmt));
      for (Allocate& allocate : std::views::reverse(inner)) {
        if (goesBeyond(allocate, level))
          carried.insert(carried.begin(), allocate);
        else
          result.emplace_back(placed(allocate));
      }
    }
    std::ranges::reverse(result);
    block = std::move(result);
    return carried;
  }

private:
  bool goesBeyond(const Allocate& allocate, const std::optional<LoopLevel>& level) const {
    const std::optional<LoopLevel>& wanted = context.scheduleOf(allocate.buffer.name()).hoist;
    return wanted && !(level && level->func == wanted->func && level->var == wanted->var);
  }

  std::vector<Allocate> hoistFrom(Stmt& stmt, SchedulePosition position,
                                  std::optional<LoopLevel> level) {
    if (onlyPrefetches(stmt)) return {};
    const auto* loop = stmt.as<For>();
    if (loop != nullptr)
      level = LoopLevel{position.produce->func, position.nextLoop(context).var, {}};
    else if (stmt.as<Produce>())
      level.reset();
    std::vector<Allocate> carried;
    for (Block* nested : blocksOf(stmt))
      std::ranges::move(hoist(*nested, position.inside(stmt, *nested, context), level),
                        std::back_inserter(carried));
    for (Allocate& allocate : carried)
      if (loop != nullptr) cross(*loop, allocate);
    return carried;
  }

  void cross(const Let& let, std::vector<Allocate>& carried) const {
    if (context.bugs.has("hoist-keeps-inner-name")) return;
    for (Allocate& allocate : carried)
      for (Expr& extent : allocate.extents)
        if (mentions(extent, let.var)) extent = simplify(substitute(extent, let.var, let.value));
  }

  void cross(const For& loop, Allocate& allocate) const {
    Interval range{loop.begin, simplify(loop.end - 1)};
    if (context.bugs.has("hoist-sizes-from-last-iteration")) range.min = range.max;
    if (context.hoistExpansions != nullptr) ++(*context.hoistExpansions)[loop.var.name()];
    for (Expr& extent : allocate.extents) {
      if (!mentions(extent, loop.var)) continue;
      // Intervals forget that (x + 3) / 2 and x / 2 move together; a constant bound does not.
      std::optional<Wide> always = upperBound(extent);
      Expr largest = boundsOf(extent, {{loop.var, range}}).max;
      if (always && i32.holds(*always))
        largest =
            largest ? simplify(minimum(largest, constant(i32, *always))) : constant(i32, *always);
      if (!largest)
        throw UserError(context.scheduleOf(allocate.buffer.name()).hoist.value().where,
                        concat("the size of '", allocate.buffer.name(), "' has no bound over ",
                               loop.var.name()));
      extent = largest;
    }
  }

  Allocate placed(Allocate allocate) const {
    if (context.bugs.has("hoist-expands-outer-lets"))
      for (Expr& extent : allocate.extents) extent = outside.expand(extent);
    return allocate;
  }

  const PassContext& context;
  Surroundings outside;
};

} // namespace

Function hoistStorage(const Function& function, const PassContext& context) {
  Block body = function.statements();
  Hoister(context).hoist(body, {}, LoopLevel{});
  removeDeadLets(body);
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
