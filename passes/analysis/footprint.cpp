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

bool mayMention(const Interval& interval, const Expr& var) {
  return (interval.min && interval.min.mayMention(var)) ||
         (interval.max && interval.max.mayMention(var));
}

void eliminate(Footprints& footprints, const Expr& var, const Interval& range) {
  for (auto& [buffer, box] : footprints)
    for (Interval& interval : box)
      if (mayMention(interval, var)) interval = boundsOf(interval, var, range);
}

/// Whether `var` is under a product, a quotient or a cast that may either keep or reverse its
/// order.
bool mayReverse(const Expr& e, const Expr& var, ExprSet& seen) {
  if (!e || !mentions(e, var) || !seen.insert(e).second) return false;
  if (e.is(Op::Cast)) return true;
  if (e.is(Op::Mul) || e.is(Op::Div)) {
    const Expr& fixed = e.is(Op::Mul) && mentions(e[1], var) ? e[0] : e[1];
    if (mentions(fixed, var) ||
        (lowerBound(fixed).value_or(-1) < 0 && upperBound(fixed).value_or(1) > 0))
      return true;
  }
  return std::ranges::any_of(e.operands(),
                             [&](const Expr& part) { return mayReverse(part, var, seen); });
}

/// `range` runs from `var` to `held`, which is `var` wherever the guard holds. Elsewhere its ends
/// have crossed, and what sorts them again would take in values that `var` never has.
void confine(Footprints& footprints, const Expr& var, const Interval& range) {
  const Expr& held = range.min == var ? range.max : range.min;
  for (auto& [buffer, box] : footprints)
    for (Interval& interval : box) {
      if (!mayMention(interval, var)) continue;
      if (ExprSet seen;
          !mayReverse(interval.min, var, seen) && !mayReverse(interval.max, var, seen)) {
        interval = boundsOf(interval, var, range);
        continue;
      }
      for (auto [end, op] : {std::pair(&interval.min, Op::Max), {&interval.max, Op::Min}})
        if (*end) *end = simplify(apply(op, {*end, substitute(*end, {{var, held}})}));
    }
}

/// What stands around a statement.
struct Around {
  /// Outermost first.
  std::vector<const Let*> lets;
  std::vector<Expr> loops;
  Expr guards = boolean(true);

  /// Any other variable has one value throughout, which a range would only blur.
  [[nodiscard]] bool binds(const Expr& e) const {
    return e.is(Op::Var) && (std::ranges::find(loops, e) != loops.end() ||
                             std::ranges::find(lets, e, &Let::var) != lets.end());
  }
};

/// Uses what `condition` says of single variables, as a tail's guard does; or of `only` one.
void narrow(Footprints& footprints, const Expr& condition, const Around& around,
            const Expr& only = {}) {
  if (footprints.empty()) return;
  if (condition.is(Op::And)) {
    narrow(footprints, condition[0], around, only);
    narrow(footprints, condition[1], around, only);
  }
  if (!(condition.is(Op::Le) || condition.is(Op::Lt)) || condition[0].type() != i32 ||
      condition.readsMemory())
    return;
  const Expr& low = condition[0];
  const Expr& high = condition[1];
  if (only && only != (around.binds(low) ? low : high)) return;
  int64_t gap = condition.is(Op::Lt) ? 1 : 0;
  if (around.binds(low))
    confine(footprints, low, {low, simplify(minimum(low, high - gap))});
  else if (around.binds(high))
    confine(footprints, high, {simplify(maximum(high, low + gap)), high});
}

Footprints ofBlock(Block& block, const ExprSet& buffers, Around& around);

bool isLimitedBy(const Expr& var, const Expr& mask) {
  return mask.is(Op::And) ? isLimitedBy(var, mask[0]) || isLimitedBy(var, mask[1])
                          : mask.is(Op::Le) && mask[0] == var;
}

/// A mask may limit a variable that the coordinates name only by way of lets.
void narrowByMask(Footprints& footprints, const Expr& mask, const Around& around) {
  const std::vector<const Let*>& lets = around.lets;
  narrow(footprints, mask, around);
  auto outermost =
      std::ranges::find_if(lets, [&](const Let* let) { return isLimitedBy(let->var, mask); });
  for (auto let = lets.end(); let != outermost;) {
    --let;
    narrow(footprints, both(mask, around.guards), around, (*let)->var);
    if (let != outermost) eliminate(footprints, (*let)->var, {(*let)->value, (*let)->value});
  }
}

Footprints ofStatement(Stmt& stmt, const ExprSet& buffers, Around& around) {
  Footprints footprints;
  for (Block* nested : blocksOf(stmt)) {
    const auto* branch = stmt.as<If>();
    Expr condition =
        branch != nullptr && nested == &branch->then ? branch->condition : boolean(true);
    Expr outer = std::exchange(around.guards, both(around.guards, condition));
    const auto* loop = stmt.as<For>();
    if (loop != nullptr) around.loops.push_back(loop->var);
    Footprints inside = ofBlock(*nested, buffers, around);
    around.guards = outer;
    if (loop != nullptr) {
      around.loops.pop_back();
      eliminate(inside, loop->var, {loop->begin, simplify(loop->end - 1)});
    }
    narrow(inside, condition, around);
    merge(footprints, inside);
  }
  for (const Expr& e : expressionsOf(std::as_const(stmt)))
    for (const Expr& access : accessesIn(e)) {
      if (!buffers.contains(access.accessed())) continue;
      Box box;
      for (const Expr& index : access.indices()) box.push_back(boundsOf(index, {}));
      Footprints single{{access.accessed(), box}};
      narrowByMask(single, access.mask(), around);
      merge(footprints, single);
    }
  return footprints;
}

Footprints ofBlock(Block& block, const ExprSet& buffers, Around& around) {
  for (const Stmt& stmt : block)
    if (const auto* let = stmt.as<Let>()) around.lets.push_back(let);
  // Going backwards removes each name from the boxes just as its scope is left.
  Footprints footprints;
  for (Stmt& stmt : std::views::reverse(block)) {
    if (const auto* let = stmt.as<Let>()) {
      eliminate(footprints, let->var, {let->value, let->value});
      around.lets.pop_back();
    }
    if (auto* realize = stmt.as<Realize>(); realize && buffers.contains(realize->buffer)) {
      auto touched = footprints.extract(realize->buffer);
      for (size_t d = 0; d < realize->dimensions.size(); ++d)
        realize->dimensions[d].bounds =
            touched ? touched.mapped()[d] : Interval{integer(0), integer(-1)};
    }
    merge(footprints, ofStatement(stmt, buffers, around));
  }
  return footprints;
}

} // namespace

Footprints footprintsOf(Block& block, const ExprSet& buffers) {
  Around around;
  return ofBlock(block, buffers, around);
}

void sizeRealizations(Block& block) {
  ExprSet realized;
  forEachStmt(block, [&](const Stmt& stmt) {
    if (const auto* realize = stmt.as<Realize>()) realized.insert(realize->buffer);
  });
  footprintsOf(block, realized);
}

} // namespace plumb::internal
