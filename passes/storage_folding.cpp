// Where only a window of constant size is live in some dimension of a func, stores that dimension
// in a ring. `fold_storage` is obeyed or refused; otherwise a func that is stored outside the
// loops that compute it is folded to a power of two.

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/footprint.h"
#include "passes/analysis/sites.h"
#include "passes/passes.h"

#include <algorithm>
#include <bit>

namespace plumb::internal {
namespace {

constexpr Wide largestAutomaticFold = 1024;

struct Window {
  /// The most coordinates that are live together; empty if there is no such constant.
  std::optional<Wide> size = 1;
  bool moves = false;
  std::optional<int64_t> storedExtent;
};

/// One more than the place in `loops` of the innermost that the interval moves with, or 0.
size_t innermostMover(const Interval& interval, const ComputeSite& site) {
  std::vector<const For*> loops = site.loops();
  Expr min = site.surroundings->expand(interval.min);
  Expr max = site.surroundings->expand(interval.max);
  size_t count = loops.size();
  while (count > 0 && !mentions(min, loops[count - 1]->var) &&
         !mentions(max, loops[count - 1]->var))
    --count;
  return count;
}

void measure(const ComputeSite& site, std::vector<Window>& windows) {
  const ProduceHint& hint = site.stages.back()->hint.value();
  std::vector<Box> live{hint.holds};
  for (Produce* stage : site.stages)
    live.push_back(footprintsOf(stage->body, {site.realize->buffer}).at(site.realize->buffer));

  // Values are kept from one iteration of this loop to the next, so all that it computes is live.
  size_t outermostSliding = SIZE_MAX;
  for (size_t d = 0; d < windows.size(); ++d)
    if (hint.holds[d] != hint.computes[d])
      outermostSliding = std::min(outermostSliding, innermostMover(hint.holds[d], site));

  for (size_t d = 0; d < windows.size(); ++d) {
    Window& window = windows[d];
    size_t mover = innermostMover(hint.holds[d], site);
    window.moves |= mover > 0;
    const Interval& stored = site.realize->dimensions[d].bounds;
    window.storedExtent = site.surroundings->constantValue(stored.max - stored.min + 1);
    if (mover > outermostSliding) window.size.reset();
    for (const Box& high : live)
      for (const Box& low : live) {
        std::optional<Wide> size = window.size
                                       ? site.surroundings->upperBound(high[d].max - low[d].min + 1)
                                       : std::nullopt;
        window.size = size ? std::max(size, window.size) : size;
      }
  }
}

bool vectorizesAnything(const Schedule& schedule) {
  for (const auto& [name, func] : schedule.funcs)
    for (const StageSchedule& stage : func.stages)
      if (std::ranges::count(stage.loops, LoopKind::Vectorized, &ScheduledLoop::kind) > 0)
        return true;
  return false;
}

void fold(Realize& realize, const std::vector<Window>& windows, const Func& func,
          const PassContext& context) {
  const FuncSchedule& schedule = context.scheduleOf(func.name());
  auto setFold = [&](size_t d, Wide factor) {
    if (context.bugs.has("fold-too-small"))
      factor = std::max<Wide>(windows[d].size.value_or(1) - 1, 1);
    realize.dimensions[d] = {{}, int(factor)};
  };
  bool asked = false;
  for (size_t d = 0; d < windows.size(); ++d) {
    const FuncSchedule::Dimension& wanted = schedule.dimensions[d];
    if (wanted.fold == 0) continue;
    std::optional<Wide> size = windows[d].size;
    if (!size || *size > wanted.fold)
      throw UserError(wanted.foldWhere,
                      concat("'", func.name(), "' cannot be folded to ", wanted.fold, " in ",
                             func.variables[d].name(), ": ",
                             size ? "up to " + toString(*size) + " coordinates are live at once"
                                  : "no constant bounds how many coordinates are live at once"));
    setFold(d, wanted.fold);
    asked = true;
  }
  for (size_t place = windows.size(); !asked && place-- > 0;) {
    size_t d = schedule.storageOrder[place];
    const Window& window = windows[d];
    // A ring in the innermost dimension would turn dense vectors into gathers.
    if (!window.moves || !window.size || *window.size > largestAutomaticFold ||
        (place == 0 && vectorizesAnything(context.pipeline.schedule)))
      continue;
    auto factor = int64_t(std::bit_ceil(uint64_t(*window.size)));
    if (window.storedExtent.value_or(INT64_MAX) <= factor) continue;
    setFold(d, factor);
    return;
  }
}

} // namespace

Function foldStorage(const Function& function, const PassContext& context) {
  Block body = function.statements();
  std::map<const Realize*, std::vector<Window>> windows;
  forEachComputeSite(body, [&](const ComputeSite& site) {
    const auto& dimensions = context.scheduleOf(site.realize->buffer.name()).dimensions;
    if (site.path.empty() &&
        std::ranges::all_of(dimensions, [](const auto& d) { return d.fold == 0; }))
      return;
    measure(site, windows.try_emplace(site.realize, dimensions.size()).first->second);
  });
  forEachStmt(body, [&](Stmt& stmt) {
    if (auto* realize = stmt.as<Realize>(); windows.contains(realize))
      fold(*realize, windows.at(realize), *function.func(realize->buffer), context);
  });
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
