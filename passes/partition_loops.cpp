// Splits each innermost serial loop into a prologue, a steady state and an epilogue. In the steady
// state, clamps and mirrors pick the coordinate that moves and guards hold, so they go, and vectors
// are dense. A loop that only accumulates does not count as one further in.

#include "ir/bindings.h"
#include "ir/build.h"
#include "ir/limits.h"
#include "ir/walk.h"
#include "passes/analysis/bounds.h"
#include "passes/analysis/linear.h"
#include "passes/analysis/simplify.h"
#include "passes/passes.h"

#include <algorithm>
#include <ranges>

namespace plumb::internal {
namespace {

struct Settings {
  /// Whether what stays still in a loop may be any `i32`, and not just a modest coordinate.
  bool hasWideParameters = false;
  /// Those of the arguments.
  ExprSet extents;
  bool ignoresInnerLoops = false;
  Expr skipsOneIf;
};

/// Works out a loop's steady-state body, and the iterations for which it is right.
class SteadyState {
public:
  /// With `coversInnerLoops`, a clamp also goes if it only moves with an inner serial loop.
  SteadyState(const For& loop, const Settings& settings, bool coversInnerLoops)
      : var(loop.var), settings(settings), coversInnerLoops(coversInnerLoops),
        body(rewriteBlock(loop.body)) {}

private:
  Expr var;
  std::vector<Expr> lanes, movers;
  ExprSet checked;
  /// For the statement at hand: the differences that are assumed to be at most 0.
  std::vector<Expr> assumed;
  const Settings& settings;
  bool coversInnerLoops;
  Surroundings inside;

public:
  /// Bounds on the loop's variable, and a condition that does not depend on it.
  Expr first, end, applies = boolean(true);
  /// Unless this holds, working those out could overflow.
  Expr isSolvable = boolean(true);
  bool differs = false;
  Block body;

private:
  [[nodiscard]] bool moves(const Expr& e) const {
    Expr expanded = inside.expand(e);
    return mentions(expanded, var) || std::ranges::any_of(movers, [&](const Expr& inner) {
             return mentions(expanded, inner);
           });
  }

  /// Restricts the steady state to where `a <= b`, if that can be solved for the variable.
  bool assumeAtMost(const Expr& a, const Expr& b) {
    if (a.type() != i32 || a.readsMemory() || b.readsMemory()) return false;
    Expr excess = inside.expand(a - b);
    for (const auto& [inner, range] : std::views::reverse(inside.loops()))
      if (excess) {
        bool isIgnored = settings.ignoresInnerLoops && std::ranges::count(lanes, inner) == 0;
        excess = boundsOf(excess, {{inner, {range.min, isIgnored ? range.min : range.max}}}).max;
      }
    if (!excess) return false;
    Linear sum = Linear::of(excess);
    Wide slope = sum.take(var);
    Expr rest = sum.toExpr();
    if (!sum.fits() || mentions(rest, var) || sum.constant < -limits::coordinate ||
        sum.constant > limits::coordinate)
      return false;
    for (const auto& [atom, coefficient] :
         settings.hasWideParameters ? sum.terms : decltype(sum.terms)()) {
      Wide room = limits::coordinate / std::max(coefficient, -coefficient) / Wide(sum.terms.size());
      Expr fits = both(atMost(constant(i32, -room), atom), atMost(atom, constant(i32, room)));
      if (checked.insert(fits).second) isSolvable = both(isSolvable, fits);
    }
    auto tighten = [](Expr& bound, Op op, const Expr& more) {
      bound = simplify(bound ? apply(op, {bound, more}) : more);
    };
    if (slope > 0)
      tighten(end, Op::Min, (integer(0) - rest) / int64_t(slope) + 1);
    else if (slope < 0)
      tighten(first, Op::Max, (rest - int64_t(slope + 1)) / int64_t(-slope));
    else
      tighten(applies, Op::And, atMost(rest, integer(0)));
    assumed.push_back(a - b);
    return differs = true;
  }

  [[nodiscard]] bool isAssumedAtMost(const Expr& a, const Expr& b) const {
    return std::ranges::any_of(assumed, [&](const Expr& excess) {
      return inside.expand(a - b - excess).asInt().value_or(1) <= 0;
    });
  }

  /// A test for the edge of an image is removed with its clamp. Another test may mostly fail, so
  /// nothing more is assumed for its sake.
  [[nodiscard]] Expr settled(const Expr& e) const {
    if ((!e.is(Op::Le) && !e.is(Op::Lt)) || e[0].type() != i32 || e.readsMemory()) return e;
    Expr left = e[0] + (e.is(Op::Lt) ? 1 : 0);
    return isAssumedAtMost(left, e[1])       ? boolean(true)
           : isAssumedAtMost(e[1] + 1, left) ? boolean(false)
                                             : e;
  }

  Expr assumeGuard(const Expr& condition) {
    if (condition.is(Op::And)) {
      Expr left = assumeGuard(condition[0]);
      return both(left, assumeGuard(condition[1]));
    }
    bool holds =
        condition.is(Op::Le) && moves(condition) && assumeAtMost(condition[0], condition[1]);
    return holds ? boolean(true) : condition;
  }

  [[nodiscard]] bool isOfExtents(const Expr& e) const {
    return std::ranges::all_of(
        symbolsIn(e), [&](const Expr& symbol) { return settings.extents.contains(symbol); });
  }

  Expr rewriteNode(const Expr& e) {
    if (e.isAccess()) return withMask(e, assumeGuard(e.mask()));
    if (!e.operands().empty() && e[0].is(Op::Const) && simplifyNode(e).op() != e.op())
      return simplifyNode(e);
    if (e.is(Op::Select) && !assumed.empty() && !e[0].readsMemory())
      if (Expr test = rewrite(e[0], [&](const Expr& part) { return settled(part); }); test != e[0])
        return simplifyNode(select(simplify(test), e[1], e[2]));
    // An image that is repeated or mirrored is mostly read in its first period.
    if ((e.is(Op::Div) || e.is(Op::Mod)) && e.type() == i32 && !e.readsMemory() &&
        !e[1].is(Op::Const) && isOfExtents(e[1]) && moves(e[0]) && assumeAtMost(integer(0), e[0]) &&
        assumeAtMost(e[0] + 1, e[1]))
      return e.is(Op::Div) ? integer(0) : e[0];
    if ((!e.is(Op::Min) && !e.is(Op::Max)) || e.type() != i32 || e.readsMemory() ||
        moves(e[0]) == moves(e[1]))
      return e;
    const Expr& moving = e[moves(e[0]) ? 0 : 1];
    const Expr& limit = e[moves(e[0]) ? 1 : 0];
    return (e.is(Op::Min) ? assumeAtMost(moving, limit) : assumeAtMost(limit, moving)) ? moving : e;
  }

  Block rewriteBlock(Block block) {
    Block out;
    for (Stmt& stmt : block) {
      auto* loop = stmt.as<For>();
      assumed.clear();
      // An inner loop's bounds stay, so that its extent stays visibly constant.
      for (Expr* e : loop != nullptr ? std::vector<Expr*>() : expressionsOf(stmt))
        *e = rewrite(*e, [&](const Expr& part) { return rewriteNode(part); });
      if (const auto* let = stmt.as<Let>()) inside.bind(*let);
      if (auto* branch = stmt.as<If>(); branch != nullptr && branch->otherwise.empty()) {
        branch->condition = assumeGuard(branch->condition);
        if (branch->condition.isInt(1)) {
          append(out, rewriteBlock(std::move(branch->then)));
          continue;
        }
      }
      if (loop != nullptr) inside.enter(*loop);
      if (loop != nullptr && loop->kind == LoopKind::Vectorized) lanes.push_back(loop->var);
      if (loop != nullptr && (loop->kind == LoopKind::Vectorized ||
                              (loop->kind == LoopKind::Serial && coversInnerLoops)))
        movers.push_back(loop->var);
      for (Block* nested : blocksOf(stmt)) *nested = rewriteBlock(std::move(*nested));
      if (loop != nullptr) inside.leave();
      out.push_back(std::move(stmt));
    }
    return out;
  }
};

/// Whether every trip stores to the same places.
bool onlyAccumulates(const For& loop) {
  ExprSet moving{loop.var};
  auto moves = [&](const Expr& e) {
    return std::ranges::any_of(moving, [&](const Expr& symbol) { return mentions(e, symbol); });
  };
  bool accumulates = true;
  forEachStmt(loop.body, [&](const Stmt& stmt) {
    if (const auto* store = stmt.as<Store>())
      accumulates = accumulates && !moves(store->target);
    else if (accumulates && boundBy(stmt) && std::ranges::any_of(expressionsOf(stmt), moves))
      moving.insert(boundBy(stmt));
  });
  return accumulates;
}

bool hasSerialLoops(const Block& block) {
  bool found = false;
  forEachStmt(block, [&](const Stmt& stmt) {
    found |= stmt.as<For>() != nullptr && stmt.as<For>()->kind == LoopKind::Serial;
  });
  return found;
}

bool isInnermostSerial(const For& loop) {
  bool innermost = loop.kind == LoopKind::Serial;
  forEachStmt(loop.body, [&](const Stmt& stmt) {
    const auto* inner = stmt.as<For>();
    innermost =
        innermost &&
        (inner == nullptr || inner->kind == LoopKind::Vectorized ||
         inner->kind == LoopKind::Unrolled ||
         (inner->kind == LoopKind::Serial && onlyAccumulates(*inner) && !onlyAccumulates(loop)));
  });
  return innermost;
}

/// Empty if it has no steady state.
Block partition(const For& loop, const Settings& settings) {
  SteadyState steady(loop, settings, false);
  if (!steady.differs) return {};
  Block out;
  auto cut = [&](const char* suffix, const Expr& wanted, const Expr& from) {
    Let let{Expr::variable(loop.var.name() + suffix),
            simplify(clamp(select(steady.isSolvable, wanted, from), from, loop.end))};
    out.emplace_back(let);
    return let.var;
  };
  Expr first = steady.first ? cut(".steady.begin", steady.first, loop.begin) : loop.begin;
  Expr end =
      cut(".steady.end", select(steady.applies, steady.end ? steady.end : loop.end, first), first);
  if (steady.first) out.emplace_back(For{loop.var, loop.begin, first, loop.kind, loop.body});
  // Away from the top and the bottom of an image, a window's rows need no clamp either.
  std::optional<SteadyState> interior;
  if (hasSerialLoops(loop.body)) interior.emplace(loop, settings, true);
  if (interior && interior->body != steady.body && interior->first == steady.first &&
      interior->end == steady.end) {
    Let calm{Expr::variable(loop.var.name() + ".interior.end"),
             select(both(interior->isSolvable, interior->applies), end, first)};
    out.emplace_back(calm);
    out.emplace_back(For{loop.var, std::exchange(first, calm.var), calm.var, loop.kind,
                         std::move(interior->body)});
  }
  out.emplace_back(For{loop.var, first, end, loop.kind, std::move(steady.body)});
  if (settings.skipsOneIf) end = select(settings.skipsOneIf, end + 1, end);
  out.emplace_back(For{loop.var, end, loop.end, loop.kind, loop.body});
  return out;
}

/// The vectorizer needs the loops inside a vectorized one to be the same for every lane, and
/// a GPU's threads do best on one path.
void partitionAll(Block& block, const Settings& settings) {
  Block out;
  for (Stmt& stmt : block) {
    const auto* loop = stmt.as<For>();
    if (Block parts =
            loop != nullptr && isInnermostSerial(*loop) ? partition(*loop, settings) : Block();
        !parts.empty()) {
      append(out, std::move(parts));
      continue;
    }
    if (loop == nullptr || (loop->kind != LoopKind::Vectorized && !isGpu(loop->kind)))
      for (Block* nested : blocksOf(stmt)) partitionAll(*nested, settings);
    out.push_back(std::move(stmt));
  }
  block = std::move(out);
}

} // namespace

Function partitionLoops(const Function& function, const PassContext& context) {
  Block body = function.statements();
  Settings settings;
  for (const Parameter& parameter : function.parameters) {
    settings.hasWideParameters |= !parameter.isBuffer() && parameter.symbol.type().bits >= 32;
    for (const Parameter::Dimension& d : parameter.dimensions) settings.extents.insert(d.extent);
  }
  settings.ignoresInnerLoops = context.bugs.has("partition-ignores-inner-loop");
  if (const auto& output = function.parameters.back().dimensions;
      context.bugs.has("partition-skips-far-iteration") && !output.empty())
    settings.skipsOneIf = less(integer(5000), output[0].extent);
  partitionAll(body, settings);
  removeDeadLets(body);
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
