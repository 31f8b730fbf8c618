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
      if ((interval.min && interval.min.mayMention(var)) ||
          (interval.max && interval.max.mayMention(var)))
        interval = boundsOf(interval, {{var, range}});
}

/// Uses what `condition` says of single variables, as a tail's guard does; or of `only` one.
void narrow(Footprints& footprints, const Expr& condition, const Expr& only = {}) {
  if (condition.is(Op::And)) {
    narrow(footprints, condition[0], only);
    narrow(footprints, condition[1], only);
  }
  if (!(condition.is(Op::Le) || condition.is(Op::Lt)) || condition[0].type() != i32 ||
      condition.readsMemory())
    return;
  const Expr& low = condition[0];
  const Expr& high = condition[1];
  if (only && only != (low.is(Op::Var) ? low : high)) return;
  int64_t gap = condition.is(Op::Lt) ? 1 : 0;
  if (low.is(Op::Var))
    eliminate(footprints, low, {low, simplify(minimum(low, high - gap))});
  else if (high.is(Op::Var))
    eliminate(footprints, high, {simplify(maximum(high, low + gap)), high});
}

/// What stands around a statement.
struct Around {
  /// Outermost first.
  std::vector<const Let*> lets;
  Expr guards = boolean(true);
};

Footprints ofBlock(Block& block, bool sizeRealizations, Around& around);

bool isLimitedBy(const Expr& var, const Expr& mask) {
  return mask.is(Op::And) ? isLimitedBy(var, mask[0]) || isLimitedBy(var, mask[1])
                          : mask.is(Op::Le) && mask[0] == var;
}

/// A mask may limit a variable that the coordinates name only by way of lets.
void narrowByMask(Footprints& footprints, const Expr& mask, const Around& around) {
  const std::vector<const Let*>& lets = around.lets;
  narrow(footprints, mask);
  auto outermost =
      std::ranges::find_if(lets, [&](const Let* let) { return isLimitedBy(let->var, mask); });
  for (auto let = lets.end(); let != outermost;) {
    --let;
    narrow(footprints, both(mask, around.guards), (*let)->var);
    if (let != outermost) eliminate(footprints, (*let)->var, {(*let)->value, (*let)->value});
  }
}

Footprints ofStatement(Stmt& stmt, bool sizeRealizations, Around& around) {
  Footprints footprints;
  for (Block* nested : blocksOf(stmt)) {
    const auto* branch = stmt.as<If>();
    Expr condition =
        branch != nullptr && nested == &branch->then ? branch->condition : boolean(true);
    Expr outer = std::exchange(around.guards, both(around.guards, condition));
    Footprints inside = ofBlock(*nested, sizeRealizations, around);
    around.guards = outer;
    if (const auto* loop = stmt.as<For>())
      eliminate(inside, loop->var, {loop->begin, simplify(loop->end - 1)});
    narrow(inside, condition);
    merge(footprints, inside);
  }
  for (const Expr& e : expressionsOf(std::as_const(stmt)))
    for (const Expr& access : accessesIn(e)) {
      Box box;
      for (const Expr& index : access.indices()) box.push_back(boundsOf(index, {}));
      Footprints single{{access.accessed(), box}};
      narrowByMask(single, access.mask(), around);
      merge(footprints, single);
    }
  return footprints;
}

Footprints ofBlock(Block& block, bool sizeRealizations, Around& around) {
  for (const Stmt& stmt : block)
    if (const auto* let = stmt.as<Let>()) around.lets.push_back(let);
  // Going backwards removes each name from the boxes just as its scope is left.
  Footprints footprints;
  for (Stmt& stmt : std::views::reverse(block)) {
    if (const auto* let = stmt.as<Let>()) {
      eliminate(footprints, let->var, {let->value, let->value});
      around.lets.pop_back();
    }
    if (auto* realize = stmt.as<Realize>()) {
      auto touched = footprints.extract(realize->buffer);
      for (size_t d = 0; sizeRealizations && d < realize->dimensions.size(); ++d)
        realize->dimensions[d].bounds =
            touched ? touched.mapped()[d] : Interval{integer(0), integer(-1)};
    }
    merge(footprints, ofStatement(stmt, sizeRealizations, around));
  }
  return footprints;
}

} // namespace

Footprints footprintsOf(Block& block, bool sizeRealizations) {
  Around around;
  return ofBlock(block, sizeRealizations, around);
}

} // namespace plumb::internal
