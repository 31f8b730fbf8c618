// Turns an algorithm with nothing left to inline into loops. Each func is computed where its
// schedule says, over the region that bounds inference finds for that place, in storage that is
// still unbounded. The hints that let the verifier prove the result are written here.

#include "ir/bindings.h"
#include "ir/build.h"
#include "ir/limits.h"
#include "ir/walk.h"
#include "passes/nest/regions.h"
#include "passes/nest/requirements.h"
#include "passes/nest/stage_loops.h"

#include <algorithm>
#include <ranges>

namespace plumb::internal {
namespace {

/// Printed, each loop can take a block for itself, a guard and a Produce.
constexpr size_t deepestNest = limits::nesting / 3;

class NestBuilder {
public:
  /// If `widensPieces`, the result only serves to bound what the real one touches.
  NestBuilder(const Function& function, const PassContext& context, bool widensPieces)
      : function(function), context(context), widensPieces(widensPieces) {}

  Block build() { return buildLevel({}); }

private:
  /// A level under construction: the root, or one of a stage's.
  struct Level {
    const Func* func = nullptr;
    size_t stage = 0;
    const StageLoops* loops = nullptr;
    size_t index = 0;
    /// The loop whose body this is; null for the root and for the outside of a stage.
    const ScheduledLoop* loop = nullptr;
    const Regions* regions = nullptr;
    /// The stage's own, or a specialization's.
    const StageSchedule* schedule = nullptr;
  };

  static bool matches(const Level& level, const std::optional<LoopLevel>& wanted) {
    if (!wanted) return false;
    if (wanted->isRoot()) return level.func == nullptr;
    return level.loop != nullptr && level.func->name() == wanted->func &&
           level.loop->var == wanted->var;
  }

  [[nodiscard]] bool isWidened(const Level& level) const {
    return widensPieces && level.func->piecewise && !level.schedule->splits.empty();
  }

  const FuncSchedule& scheduleOf(const Func& func) const { return context.scheduleOf(func.name()); }
  const std::optional<LoopLevel>& storeLevelOf(const Func& func) const {
    return scheduleOf(func).store ? scheduleOf(func).store : scheduleOf(func).compute;
  }

  /// Whether it is one of a long chain of stencils, which `inline_functions` left.
  [[nodiscard]] bool isChained(const Func& func) const {
    return !scheduleOf(func).compute && func.stages.size() == 1;
  }

  /// Whether `func` is computed at or below the level, if it is needed there at all.
  bool isInside(const Func& func, const Level& level, const Regions& regions) const {
    const std::optional<LoopLevel>& compute = scheduleOf(func).compute;
    if (level.func == &func || (level.func != nullptr && isChained(*level.func))) return false;
    if (level.func == nullptr || !compute) return true;
    if (compute->isRoot()) return false;
    if (compute->func != level.func->name()) {
      const Func* host = function.func(compute->func);
      return host != nullptr && regions.boxesOf(*host) != nullptr;
    }
    const std::vector<ScheduledLoop>& loops = level.schedule->loops;
    auto at = std::ranges::find(loops, compute->var, &ScheduledLoop::var);
    return at != loops.end() && size_t(at - loops.begin()) <= level.index;
  }

  /// The funcs that the stage reads, other than its own.
  std::vector<const Func*> producersOf(const Level& level) const {
    std::vector<const Func*> producers;
    for (const Expr& e : expressionsOf(level.func->stages[level.stage]))
      for (const Expr& access : accessesIn(e))
        if (const Func* func = function.func(access.accessed());
            func != nullptr && func != level.func)
          producers.push_back(func);
    return producers;
  }

  Block buildLevel(Level level) {
    bool atRoot = level.func == nullptr;
    bool innermost = !atRoot && level.index == 0;
    std::vector<const Func*> producers =
        innermost ? producersOf(level) : std::vector<const Func*>();
    auto isComputedHere = [&](const Func& func) {
      if (isChained(func)) return innermost && !isChained(*level.func);
      return scheduleOf(func).compute ? matches(level, scheduleOf(func).compute)
                                      : std::ranges::count(producers, &func) > 0;
    };
    auto isStoredHere = [&](const Func& func) {
      return function.parameter(func.buffer) == nullptr &&
             (storeLevelOf(func) ? matches(level, storeLevelOf(func)) : isComputedHere(func));
    };

    Regions regions(function, context);
    if (std::ranges::any_of(function.funcs,
                            [&](const Func& f) { return isComputedHere(f) || isStoredHere(f); })) {
      if (!atRoot)
        regions.addReads(*level.func, level.stage,
                         isWidened(level) ? level.loops->widestRanges()
                                          : level.loops->rangesAt(level.index));
      regions.propagate(
          [&](const Func& func) -> std::optional<std::string> {
            if (!isInside(func, level, regions)) return std::nullopt;
            return isComputedHere(func) ? ""
                   : atRoot
                       ? ".all"
                       : ".in." + (level.loop != nullptr ? level.loop->var : level.func->name());
          },
          atRoot);
    }
    level.regions = &regions;
    levels.push_back(level);
    if (levels.size() > deepestNest)
      throw LimitError(concat("loops are nested more than ", deepestNest, " deep"));

    // An inlined func with updates brings its own copies of such funcs, so those go last, and
    // consumers first: then no copy is inside the scope of another.
    std::vector<const Func*> order;
    for (const Func& func : function.funcs)
      if (regions.boxesOf(func) != nullptr && (scheduleOf(func).compute || isChained(func)))
        order.push_back(&func);
    for (const Func& func : std::views::reverse(function.funcs))
      if (regions.boxesOf(func) != nullptr && !scheduleOf(func).compute && !isChained(func))
        order.push_back(&func);

    Block block = regions.statements;
    // Within a loop, storage stands together, where it can be packed. At the root it is large,
    // and starts as late as it can.
    auto isStoredFirst = [&](const Func& func) {
      return !isComputedHere(func) || (!atRoot && scheduleOf(func).compute);
    };
    for (const Func* func : order)
      if (isStoredHere(*func) && isStoredFirst(*func)) block.emplace_back(realize(*func));
    for (const Func* func : order) {
      if (!isComputedHere(*func)) continue;
      if (isStoredHere(*func) && !isStoredFirst(*func)) block.emplace_back(realize(*func));
      append(block, produce(*func));
    }
    if (!atRoot)
      block.push_back(innermost ? store(level, producers) : buildLoop(level, level.index - 1));

    for (const Func* func : order)
      if (isComputedHere(*func)) available.erase(func->buffer);
    levels.pop_back();
    return atRoot ? block : level.loops->enclose(level.index, std::move(block));
  }

  static Realize realize(const Func& func) {
    return {func.buffer, std::vector<Realize::Dimension>(func.rank())};
  }

  Stmt buildLoop(Level level, size_t index) {
    For loop = level.loops->loop(index);
    level.index = index;
    level.loop = &level.schedule->loops[index];
    loop.body = buildLevel(level);
    return loop;
  }

  Stmt store(const Level& level, const std::vector<const Func*>& producers) const {
    for (const Func* producer : producers)
      if (!available.contains(producer->buffer)) {
        LoopLevel compute = scheduleOf(*producer).compute.value_or(LoopLevel{});
        throw UserError(
            compute.where,
            concat("'", producer->name(), "' is computed at ", compute.str(), ", but '",
                   level.func->name(),
                   "' uses it outside that loop; a func is computed around all its uses"));
      }
    return isWidened(level) ? level.loops->widestStore() : level.loops->store();
  }

  /// The place in `levels` of a level at which `func`'s storage is to be.
  size_t checkStorageLevel(const Func& func, const std::optional<LoopLevel>& wanted,
                           size_t innermost, const char* verb, const char* inner) const {
    if (!wanted) return innermost;
    for (size_t i = levels.size(); i-- > 0;) {
      if (i <= innermost && matches(levels[i], wanted)) return i;
      const ScheduledLoop* loop = levels[i].loop;
      bool encloses = std::any_of(levels.begin(), levels.begin() + long(std::min(i, innermost + 1)),
                                  [&](const Level& l) { return matches(l, wanted); });
      if (encloses && loop != nullptr && isConcurrent(loop->kind))
        throw UserError(wanted->where, concat("'", func.name(), "' is ", verb, ' ', wanted->str(),
                                              " and computed inside the ", nameOf(loop->kind),
                                              " loop ", levels[i].func->name(), '.', loop->var,
                                              ", whose iterations would race on its storage"));
    }
    throw UserError(wanted->where,
                    concat("'", func.name(), "' is ", verb, ' ', wanted->str(),
                           ", which is not at or around the level where it is ", inner));
  }

  /// Inside a tail's junk, a func's own producers were not computed, so it claims less there.
  Box claimed(const Func& func, size_t stage) const {
    Box box = levels.back().regions->boxesOf(func)->at(stage);
    for (size_t i = 1; i < levels.size(); ++i) {
      const Level& host = levels[i];
      if (host.loop != nullptr || function.parameter(host.func->buffer) != nullptr ||
          host.func->stages[host.stage].splits.empty())
        continue;
      const std::vector<Box>* outer = levels[i - 1].regions->boxesOf(func);
      for (size_t d = 0; outer != nullptr && d < box.size(); ++d)
        box[d] = {maximum(box[d].min, (*outer)[stage][d].min),
                  minimum(box[d].max, (*outer)[stage][d].max)};
    }
    return box;
  }

  Block produce(const Func& func) {
    size_t stored =
        checkStorageLevel(func, scheduleOf(func).store, levels.size() - 1, "stored at", "computed");
    checkStorageLevel(func, scheduleOf(func).hoist, stored, "hoisted to", "stored");
    Block block;
    for (size_t s = 0; s < func.stages.size(); ++s) {
      ProduceHint hint{StageLoops::pointFor(func, s), claimed(func, s), claimed(func, s)};
      auto nest = [&](const StageSchedule& schedule) {
        StageLoops loops(func, s, schedule, levels.back().regions->boxesOf(func)->at(s),
                         hint.point);
        return buildLevel({.func = &func,
                           .stage = s,
                           .loops = &loops,
                           .index = loops.count(),
                           .schedule = &schedule});
      };
      Block body = nest(scheduleOf(func).stages[s]);
      for (const Specialization& special : std::views::reverse(scheduleOf(func).specializations[s]))
        body = {If{special.condition, nest(special.schedule), std::move(body)}};
      block.emplace_back(Produce{func.name(), int(s), std::move(body), hint});
    }
    available.insert(func.buffer);
    return block;
  }

  const Function& function;
  const PassContext& context;
  bool widensPieces;
  std::vector<Level> levels;
  ExprSet available;
};

} // namespace

Function buildLoopNests(const Function& function, const PassContext& context) {
  Block nests = NestBuilder(function, context, false).build();
  Block body = requirementsOf(function, nests, context, [&] {
    bool splitsPieces = std::ranges::any_of(function.funcs, [&](const Func& func) {
      return func.piecewise &&
             std::ranges::any_of(context.scheduleOf(func.name()).allStages(),
                                 [](const StageSchedule* stage) { return !stage->splits.empty(); });
    });
    return splitsPieces ? NestBuilder(function, context, true).build() : Block();
  });
  append(body, std::move(nests));
  removeDeadLets(body);
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
