#include "passes/analysis/footprint.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/bounds.h"
#include "passes/analysis/simplify.h"

#include <ranges>

namespace plumb::internal {
namespace {

void merge(Footprints& into, const Footprints& more) {
  for (const auto& [buffer, box] : more)
    if (auto [found, added] = into.emplace(buffer, box); !added)
      for (size_t d = 0; d < box.size(); ++d) found->second[d] = hull(box[d], found->second[d]);
}

void eliminate(Footprints& footprints, const Expr& var, const Interval& range) {
  for (auto& [buffer, box] : footprints)
    for (Interval& interval : box)
      if ((interval.min && interval.min.mayMention(var)) || (interval.max && interval.max.mayMention(var)))
        interval = boundsOf(interval, {{var, range}});
}

/// Uses what `condition` says of single variables, as a tail's guard does.
void narrow(Footprints& footprints, const Expr& condition) {
  if (condition.is(Op::And)) {
    narrow(footprints, condition[0]);
    narrow(footprints, condition[1]);
  }
  if (!(condition.is(Op::Le) || condition.is(Op::Lt)) || condition[0].type() != i32 || condition.readsMemory()) return;
  const Expr& low = condition[0];
  const Expr& high = condition[1];
  int64_t gap = condition.is(Op::Lt) ? 1 : 0;
  if (low.is(Op::Var)) eliminate(footprints, low, {low, simplify(minimum(low, high - gap))});
  else if (high.is(Op::Var)) eliminate(footprints, high, {simplify(maximum(high, low + gap)), high});
}

Footprints ofStatement(Stmt& stmt, bool sizeRealizations) {
  Footprints footprints;
  for (Block* nested : blocksOf(stmt)) {
    Footprints inside = footprintsOf(*nested, sizeRealizations);
    if (const auto* loop = stmt.as<For>()) eliminate(inside, loop->var, {loop->begin, simplify(loop->end - 1)});
    if (const auto* branch = stmt.as<If>(); branch != nullptr && nested == &branch->then) narrow(inside, branch->condition);
    merge(footprints, inside);
  }
  for (const Expr& e : expressionsOf(std::as_const(stmt)))
    for (const Expr& access : accessesIn(e)) {
      Box box;
      for (const Expr& index : access.indices()) box.push_back(boundsOf(index, {}));
      Footprints single{{access.accessed(), box}};
      narrow(single, access.mask());
      merge(footprints, single);
    }
  return footprints;
}

} // namespace

Footprints footprintsOf(Block& block, bool sizeRealizations) {
  // Going backwards removes each name from the boxes just as its scope is left.
  Footprints footprints;
  for (Stmt& stmt : std::views::reverse(block)) {
    if (const auto* let = stmt.as<Let>()) eliminate(footprints, let->var, {let->value, let->value});
    if (auto* realize = stmt.as<Realize>()) {
      auto touched = footprints.extract(realize->buffer);
      for (size_t d = 0; sizeRealizations && d < realize->dimensions.size(); ++d)
        realize->dimensions[d].bounds = touched ? touched.mapped()[d] : Interval{integer(0), integer(-1)};
    }
    merge(footprints, ofStatement(stmt, sizeRealizations));
  }
  return footprints;
}

} // namespace plumb::internal
