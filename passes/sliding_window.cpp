// Where a func is stored outside the loop that computes it, each iteration computes only the part
// of its region that the previous one did not leave. This rebinds the lets that name the region,
// so producers that do not slide shrink with it.
//
// Halide's sliding bugs come from tails: junk lands on values that are kept. So a shrunk region is
// widened until its tail touches nothing new, and where that cannot be arranged nothing slides.

#include "ir/bindings.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/bounds.h"
#include "passes/analysis/footprint.h"
#include "passes/analysis/sites.h"
#include "passes/passes.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <set>

namespace plumb::internal {
namespace {

/// The overcomputing splits that a dimension's loops go through, over all stages.
std::vector<Split> tailsOf(const Func& func, size_t dimension) {
  std::vector<Split> tails;
  for (const Stage& stage : func.stages) {
    std::set<std::string> derived{func.variables[dimension].name()};
    bool direct = true;
    for (const Split& split : stage.splits) {
      if (split.isFuse() ? !derived.contains(split.inner) && !derived.contains(split.outer)
                         : !derived.contains(split.whole))
        continue;
      // Only a lone split of the variable itself can be fitted, so any other counts twice.
      if (overcomputes(split)) tails.insert(tails.end(), direct ? 1 : 2, split);
      direct = false;
      derived.insert({split.whole, split.outer, split.inner});
    }
  }
  return tails;
}

/// Only these can have tails.
std::vector<size_t> splitDimensionsOf(const Func& func) {
  std::set<std::string> names;
  for (const Stage& stage : func.stages)
    for (const Split& split : stage.splits) names.insert({split.whole, split.outer, split.inner});
  std::vector<size_t> dimensions;
  for (size_t d = 0; d < func.rank(); ++d)
    if (names.contains(func.variables[d].name())) dimensions.push_back(d);
  return dimensions;
}

/// Whether, for other values of `variables`, the index could leave what an argument must cover.
/// Any clamp bounds it, but only one to the argument's own edges keeps it inside.
bool mayLeave(const Expr& index, const Parameter::Dimension& dimension,
              const std::vector<Expr>& variables) {
  Interval some{Expr::variable("first"), Expr::variable("last")};
  ExprMap<Interval> somewhere, anywhere;
  for (const Expr& variable : variables) {
    somewhere[variable] = some;
    anywhere[variable] = {};
  }
  Interval reach = boundsOf(index, anywhere);
  if (!isBounded({reach})) return true;
  if (reach == boundsOf(index, somewhere)) return false;
  LoopRanges notEmpty;
  if (dimension.extent.is(Op::Var))
    notEmpty.push_back({dimension.extent, {integer(1), integer(INT32_MAX)}});
  return !provablyAtMost(dimension.min, reach.min, notEmpty) ||
         !provablyAtMost(reach.max + 1, dimension.min + dimension.extent, notEmpty);
}

/// The let that a hint's bound names, without the clipping around it.
Expr letOf(Expr bound) {
  while (!bound.is(Op::Var)) bound = Expr(bound[0]);
  return bound;
}

class Slider {
public:
  Slider(const Function& function, const PassContext& context)
      : function(function), context(context) {}

  void visit(const ComputeSite& site) {
    if (site.block != block) enter(site);
    const Func& func = *function.func(site.realize->buffer);
    Box lets;
    for (const Interval& claimed : site.stages.back()->hint.value().computes)
      lets.push_back({letOf(claimed.min), letOf(claimed.max)});
    Box whole;
    for (const Interval& let : lets) whole.push_back({original.at(let.min), original.at(let.max)});

    Box box = whole;
    bool pinnedInside =
        std::ranges::any_of(site.stages, [&](Produce* stage) { return holdsPinned(stage->body); });
    for (size_t end = site.path.size();
         !pinnedInside && end > 0 && !site.path[end - 1]->as<Produce>(); --end)
      if (site.path[end - 1]->as<For>()) slide(site, func, end - 1, whole, box);
    if (box == whole && !pinnedInside &&
        std::ranges::none_of(site.stages, [&](Produce* stage) { return isPinned(*stage); }))
      return;

    ExprMap<Expr> wholeOf;
    for (size_t d = 0; d < box.size(); ++d) {
      rebind(lets[d].min, box[d].min, whole[d].min, wholeOf);
      rebind(lets[d].max, box[d].max, whole[d].max, wholeOf);
    }
    for (Interval& held : site.stages.back()->hint.value().holds)
      held = {substitute(held.min, wholeOf), substitute(held.max, wholeOf)};
  }

  /// Whether any window slid.
  bool changed = false;

private:
  /// Notes what the block's lets are worth before any is rebound.
  void enter(const ComputeSite& site) {
    block = site.block;
    original.clear();
    for (const Stmt& stmt : *block)
      if (const auto* let = stmt.as<Let>())
        original[let->var] = simplify(substitute(let->value, original));
  }

  void rebind(const Expr& var, const Expr& value, const Expr& whole, ExprMap<Expr>& wholeOf) {
    for (Stmt& stmt : *block)
      if (auto* let = stmt.as<Let>(); let != nullptr && let->var == var) let->value = value;
    if (value != whole) wholeOf[var] = whole;
  }

  /// Whether the stage's tails reach into an argument, so that moving them could leave its bounds.
  /// They may do so through a func that is computed inside.
  bool isPinned(Produce& stage) const {
    std::vector<Expr> ends;
    for (size_t d : splitDimensionsOf(*function.func(stage.func))) {
      const Interval& computed = stage.hint.value().computes[d];
      ends.insert(ends.end(), {letOf(computed.min), letOf(computed.max)});
    }
    if (ends.empty()) return false;
    ExprSet inputs;
    for (const Parameter& parameter : function.parameters)
      if (parameter.role == Parameter::Input) inputs.insert(parameter.symbol);
    for (const auto& [input, box] : footprintsOf(stage.body, inputs))
      for (auto [reach, dimension] : llvm::zip(box, function.parameter(input)->dimensions))
        if (!isBounded({reach}) || mayLeave(reach.min, dimension, ends) ||
            mayLeave(reach.max, dimension, ends))
          return true;
    return false;
  }

  bool holdsPinned(Block& body) const {
    bool found = false;
    forEachStmt(body, [&](Stmt& stmt) {
      found = found || (stmt.as<Produce>() != nullptr && isPinned(*stmt.as<Produce>()));
    });
    return found;
  }

  /// When the previous iteration of the loop at `at` reached this site too; null if unknown.
  static Expr previousRan(const ComputeSite& site, size_t at) {
    const For& loop = *site.path[at]->as<For>();
    Expr ran = less(loop.begin, loop.var);
    for (const Stmt* stmt : std::span(site.path).subspan(at + 1))
      for (const Expr& written : expressionsOf(*stmt)) {
        Expr e = site.surroundings->expand(written);
        if (!mentions(e, loop.var)) continue;
        if (stmt->as<For>()) return {};
        if (!e.is(Op::Le) || trendOf(simplify(e[0] - e[1]), loop.var) != Trend::Rising)
          ran = both(ran, substitute(e, loop.var, loop.var - 1));
      }
    return ran;
  }

  /// The one dimension that moves with the loop at `at`, if the rest allow sliding along it.
  std::optional<size_t> movingDimension(const ComputeSite& site, const Func& func, size_t at,
                                        const Box& expanded) const {
    auto movesWith = [&](size_t d, const Stmt* stmt) {
      return stmt->as<For>() && (mentions(expanded[d].min, boundBy(*stmt)) ||
                                 mentions(expanded[d].max, boundBy(*stmt)));
    };
    std::span inner = std::span(site.path).subspan(at + 1);
    if (func.stages.size() > 1 &&
        std::ranges::any_of(inner, [](const Stmt* s) { return s->as<For>(); }))
      return std::nullopt;
    std::optional<size_t> moving;
    for (size_t d = 0; d < func.rank(); ++d) {
      bool movesInside = std::ranges::any_of(inner, [&](const Stmt* s) { return movesWith(d, s); });
      if (movesInside &&
          (!tailsOf(func, d).empty() || context.scheduleOf(func.name()).dimensions[d].fold != 0))
        return std::nullopt;
      if (!movesWith(d, site.path[at])) continue;
      if (moving || movesInside || tailsOf(func, d).size() > 1) return std::nullopt;
      for (size_t s = 0; s < func.stages.size(); ++s)
        if (!func.isPure(s, d)) return std::nullopt;
      moving = d;
    }
    return moving;
  }

  /// `wanted` lies within `whole`. Widens it so that its tail stays within the tail of `whole`.
  static Interval fitted(Interval wanted, const Interval& whole, const std::vector<Split>& tails) {
    if (tails.empty()) return wanted;
    int factor = tails[0].factor;
    bool rising = wanted.max == whole.max;
    if (tails[0].tail == Tail::ShiftInwards && rising)
      wanted.min = maximum(minimum(wanted.min, whole.max - (factor - 1)), whole.min);
    else if (tails[0].tail == Tail::ShiftInwards)
      wanted.max = minimum(maximum(wanted.max, whole.min + (factor - 1)), whole.max);
    else if (rising)
      wanted.min = whole.min + (wanted.min - whole.min) / factor * factor;
    else
      wanted.max =
          minimum(whole.min + (wanted.max - whole.min + factor) / factor * factor - 1, whole.max);
    return wanted;
  }

  void slide(const ComputeSite& site, const Func& func, size_t at, const Box& whole, Box& box) {
    const For& loop = *site.path[at]->as<For>();
    Box expanded;
    for (const Interval& i : whole)
      expanded.push_back({site.surroundings->expand(i.min), site.surroundings->expand(i.max)});
    std::optional<size_t> d = movingDimension(site, func, at, expanded);
    Expr reuse = previousRan(site, at);
    if (!d || !reuse) return;

    const Interval& now = expanded[*d];
    // If the loop's variable is all that moves, the bounds keep their names.
    auto earlier = [&](const Expr& named, const Expr& full) {
      Expr shifted = simplify(substitute(full, loop.var, loop.var - 1));
      Expr step = simplify(shifted - full);
      return step.is(Op::Const) ? simplify(named + step) : shifted;
    };
    Interval previous{earlier(whole[*d].min, now.min), earlier(whole[*d].max, now.max)};
    Trend low = trendOf(now.min, loop.var, true);
    Trend high = trendOf(now.max, loop.var, true);
    bool rising = low == Trend::Rising || (low == Trend::Flat && high == Trend::Rising);
    if (!rising && high != Trend::Falling && (high != Trend::Flat || low != Trend::Falling)) return;
    Expr overlap = rising ? previous.max - whole[*d].min : whole[*d].max - previous.min;
    if (site.surroundings->upperBound(overlap).value_or(0) < 0) return;
    if (trendOf(rising ? now.min : now.max, loop.var) == Trend::Unknown)
      reuse = both(reuse, rising ? atMost(previous.min, whole[*d].min)
                                 : atMost(whole[*d].max, previous.max));

    Interval fresh = whole[*d];
    if (rising)
      fresh.min = maximum(fresh.min, previous.max + 1);
    else
      fresh.max = minimum(fresh.max, previous.min - 1);
    fresh = fitted(fresh, whole[*d], tailsOf(func, *d));
    int64_t skipped = context.bugs.has("sliding-warmup-short") ? 1 : 0;
    if (rising)
      box[*d].min = simplify(select(reuse, fresh.min, whole[*d].min + skipped));
    else
      box[*d].max = simplify(select(reuse, fresh.max, whole[*d].max - skipped));
    changed |= box[*d] != whole[*d];
  }

  const Function& function;
  const PassContext& context;
  Block* block = nullptr;
  ExprMap<Expr> original;
};

} // namespace

Function slideWindows(const Function& function, const PassContext& context) {
  Block body = function.statements();
  Slider slider(function, context);
  forEachComputeSite(body, [&](const ComputeSite& site) { slider.visit(site); });
  if (!slider.changed) return function;
  removeDeadLets(body);
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
