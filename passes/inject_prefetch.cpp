// Starts the body of a loop with prefetches, a cache line apart, over the box that a later
// iteration reads. With `out.prefetch(img, y, y, 2)`:
//
//     for y {
//       for line in [0, (n - 1) / 64 + 1) { let prefetch = img(line * 64, y + 2 if false) }
//       for x in [0, n) { out(x, y) = img(x, y) }
//     }

#include "ir/build.h"
#include "ir/prefetch.h"
#include "ir/walk.h"
#include "passes/analysis/bounds.h"
#include "passes/analysis/footprint.h"
#include "passes/analysis/schedule_position.h"
#include "passes/analysis/simplify.h"

#include <algorithm>
#include <numeric>

namespace plumb::internal {
namespace {

constexpr int cacheLine = 64;

class Injector {
public:
  Injector(const Function& function, const PassContext& context, const Prefetch& prefetch)
      : function(function), context(context), prefetch(prefetch) {}

  void run(Block& body) {
    if (context.pipeline.schedule.firstGpuLoop() != nullptr) refuse("the schedule is for a GPU");
    const FuncSchedule& own = context.scheduleOf(prefetch.func);
    const std::vector<ScheduledLoop>& loops = own.stages[prefetch.stage].loops;
    auto at = std::ranges::find(loops, prefetch.at, &ScheduledLoop::var);
    if (std::ranges::find(at, loops.end(), prefetch.from, &ScheduledLoop::var) == loops.end())
      refuse(concat("the stage needs a loop '", prefetch.at, "', and at or around it one named '",
                    prefetch.from, "'"));
    visit(body, {}, {.isStored = function.parameter(prefetch.buffer) != nullptr});
  }

private:
  struct Around {
    bool isStored = false, isVectorized = false;
    /// From the loop `from` inwards: each name's value in the later iteration.
    ExprMap<Expr> later = {};
  };

  [[noreturn]] void refuse(const std::string& rule) const {
    throw UserError(prefetch.where,
                    concat("'", prefetch.buffer.name(), "' cannot be prefetched: ", rule));
  }

  void visit(Block& block, const SchedulePosition& position, Around around) {
    for (Stmt& stmt : block) {
      if (onlyPrefetches(stmt)) continue;
      if (const auto* let = stmt.as<Let>(); let != nullptr && !around.later.empty())
        around.later.emplace(let->var, substitute(let->value, around.later));
      around.isStored |= boundBy(stmt) == prefetch.buffer;
      auto* loop = stmt.as<For>();
      bool isOwn = loop != nullptr && position.produce->func == prefetch.func &&
                   size_t(position.produce->stage) == prefetch.stage;
      std::string name = isOwn ? position.nextLoop(context).var : "";
      Around inside = around;
      inside.isVectorized |= loop != nullptr && loop->kind == LoopKind::Vectorized;
      if (isOwn && name == prefetch.from) inside.later[loop->var] = loop->var + prefetch.offset;
      if (isOwn && name == prefetch.at && !inside.later.empty())
        loop->body.insert(loop->body.begin(), prefetchesFor(loop->body, inside));
      else
        for (Block* nested : blocksOf(stmt))
          visit(*nested, position.inside(stmt, *nested, context), inside);
    }
  }

  Stmt prefetchesFor(Block& body, const Around& around) const {
    if (around.isVectorized) refuse(concat("'", prefetch.at, "' is, or is in, a vectorized loop"));
    if (!around.isStored) refuse(concat("it has no storage around '", prefetch.at, "'"));
    Box box = footprintsOf(body, {prefetch.buffer})[prefetch.buffer];
    if (box.empty() || !isBounded(box))
      refuse(concat("the loop over '", prefetch.at, "' reads no bounded region of it"));
    std::vector<int> order(box.size());
    std::iota(order.begin(), order.end(), 0);
    if (function.func(prefetch.buffer) != nullptr)
      order = context.scheduleOf(prefetch.buffer.name()).storageOrder;

    std::vector<For> loops;
    std::vector<Expr> at(box.size());
    for (int d : order) {
      int step = loops.empty() ? cacheLine / prefetch.buffer.type().bytes() : 1;
      Expr min = substitute(box[d].min, around.later);
      Expr max = substitute(box[d].max, around.later);
      loops.push_back({Expr::variable(concat(prefetch.buffer.name(), ".prefetch.", d)), integer(0),
                       simplify((max - min) / step + 1)});
      at[d] = simplify(min + loops.back().var * step);
    }
    Stmt nest = prefetchOf(read(prefetch.buffer, at));
    for (For& loop : loops) {
      loop.body = {nest};
      nest = std::move(loop);
    }
    return nest;
  }

  const Function& function;
  const PassContext& context;
  const Prefetch& prefetch;
};

} // namespace

Function injectPrefetches(const Function& function, const PassContext& context) {
  Block body = function.statements();
  for (const Prefetch& prefetch : context.pipeline.schedule.prefetches)
    Injector(function, context, prefetch).run(body);
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
