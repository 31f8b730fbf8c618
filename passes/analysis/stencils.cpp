#include "passes/analysis/stencils.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/simplify.h"

#include <ranges>

namespace plumb::internal {
namespace {

constexpr Wide mostPointsWrittenOut = 2000;
constexpr int64_t widestStencil = 8;

/// By dimension: the least and the greatest offset from a point of a func that is not inlined.
using Reach = std::vector<std::pair<int64_t, int64_t>>;

/// Empty unless each coordinate is the caller's own, plus a small constant.
std::optional<Reach> reachOf(const Expr& call, const Func& caller, Reach reach) {
  if (call.indices().size() != caller.rank()) return std::nullopt;
  for (size_t d = 0; d < caller.rank(); ++d) {
    std::optional<int64_t> offset = simplify(call.indices()[d] - caller.variables[d]).asInt();
    if (!offset || std::abs(*offset) > widestStencil) return std::nullopt;
    reach[d] = {reach[d].first + *offset, reach[d].second + *offset};
  }
  return reach;
}

} // namespace

ExprSet longStencilChains(const Function& function, const PassContext& context) {
  ExprMap<std::optional<Reach>> reaches;
  ExprSet stencils;
  Wide points = 0;
  for (const Func& func : std::views::reverse(function.funcs)) {
    bool isInlined = !context.scheduleOf(func.name()).compute;
    // Such a func has loops inside each of its consumers, and so would the stencils that it reads.
    if (isInlined && func.stages.size() > 1) return {};
    if (isInlined && !reaches.contains(func.buffer)) continue;
    std::optional<Reach> own = isInlined ? reaches.at(func.buffer) : Reach(func.rank());
    if (!isInlined && !context.scheduleOf(func.name()).compute->isRoot()) own.reset();
    if (isInlined && own) {
      Wide count = 1;
      for (auto [least, most] : *own)
        count = std::min(count * (most - least + 1), mostPointsWrittenOut);
      points += count;
      stencils.insert(func.buffer);
    }
    for (const Stage& stage : func.stages)
      for (const Expr& e : expressionsOf(stage))
        for (const Expr& call : accessesIn(e)) {
          std::optional<Reach> reach = own ? reachOf(call, func, *own) : std::nullopt;
          std::optional<Reach>& all = reaches.try_emplace(call.accessed(), reach).first->second;
          if (!reach) all.reset();
          for (size_t d = 0; all && d < all->size(); ++d)
            (*all)[d] = {std::min((*all)[d].first, (*reach)[d].first),
                         std::max((*all)[d].second, (*reach)[d].second)};
        }
  }
  return points > mostPointsWrittenOut ? stencils : ExprSet();
}

} // namespace plumb::internal
