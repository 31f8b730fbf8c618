// Replaces each vectorized loop, whose extent is constant by now, with vector statements. An index
// that steps evenly becomes a ramp, and a branch that differs between lanes becomes a mask.
// An allocation gets a copy for each lane, with the copies of an element side by side. A loop that
// holds an atomic update, a parallel or vectorized loop, or a loop whose bounds differ between
// lanes, runs serially instead.

#include "ir/bindings.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/linear.h"
#include "passes/analysis/simplify.h"
#include "passes/passes.h"

#include <algorithm>

namespace plumb::internal {
namespace {

class Vectorizer {
public:
  Vectorizer(const For& loop, int lanes, const ExprMap<Expr>& sums, const Bugs& bugs)
      : loop(loop), lanes(lanes), sums(sums), bugs(bugs) {}

  /// Appends `block` with every access under `mask`. False if it cannot be vectorized.
  bool vectorize(const Block& block, const Expr& mask, Block& out) {
    for (Stmt stmt : block) {
      for (Expr* e : expressionsOf(stmt)) *e = substitute(inOwnCopy(*e), varyingLets);
      if (!vectorize(stmt, mask, out)) return false;
    }
    return true;
  }

private:
  [[nodiscard]] Expr inOwnCopy(const Expr& root) const {
    if (copied.empty() || !root.readsMemory()) return root;
    return rewrite(root, [&](const Expr& e) {
      // A loop that holds vectors is left as it is.
      if (!e.is(Op::Load) || !copied.contains(e.accessed()) || e.type().isVector()) return e;
      Expr lane = cast(i64, loop.var - loop.begin);
      if (bugs.has("vectorize-shares-storage")) lane = lane * 0;
      return load(e.type(), e.accessed(), e.indices()[0] * lanes + lane, e.mask());
    });
  }

  bool vectorize(Stmt& stmt, const Expr& mask, Block& out) {
    widened.clear();
    if (const auto* let = stmt.as<Let>(); let != nullptr && varies(let->value, mask)) {
      varyingLets[let->var] = let->value;
      return !let->value.readsMemory();
    }
    if (const auto* branch = stmt.as<If>(); branch != nullptr && varies(branch->condition, mask)) {
      Expr condition = widen(branch->condition, mask);
      return vectorize(branch->then, within(mask, condition), out) &&
             vectorize(branch->otherwise, within(mask, negation(condition)), out);
    }
    if (auto* store = stmt.as<Store>()) {
      if (store->value.type().isVector() || store->isAtomic) return false;
      *store = {widenAccess(store->target, mask), widen(store->value, mask)};
    } else if (const auto* inner = stmt.as<For>()) {
      if (inner->kind != LoopKind::Serial || varies(inner->begin, mask) || varies(inner->end, mask))
        return false;
    } else if (auto* allocate = stmt.as<Allocate>()) {
      if (!std::ranges::all_of(allocate->extents, [](const Expr& e) { return e.is(Op::Const); }))
        return false;
      copied.insert(allocate->buffer);
      allocate->extents.insert(allocate->extents.begin(), integer(lanes));
      allocate->order.clear();
    } else if (!stmt.as<Let>() && !stmt.as<If>() && !stmt.as<Produce>()) {
      return false;
    }
    for (Block* nested : blocksOf(stmt))
      if (!vectorize(std::exchange(*nested, {}), mask, *nested)) return false;
    out.push_back(std::move(stmt));
    return true;
  }

  /// Under a mask even a fixed load differs between lanes, since no lane may be on.
  [[nodiscard]] bool varies(const Expr& e, const Expr& mask) const {
    return mentions(e, loop.var) || (e.readsMemory() && !mask.isInt(1));
  }

  /// What the lanes outside `mask` loaded is junk, which a select keeps out and `&&` would not.
  static Expr within(const Expr& mask, const Expr& condition) {
    if (mask.isInt(1) || !condition.readsMemory()) return both(mask, condition);
    return select(mask, condition, constant(condition.type(), 0));
  }

  /// How much `e` grows from one lane to the next, if that is the same throughout.
  [[nodiscard]] Expr strideOf(const Expr& e) const {
    if (!isLinearType(e.type()) || e.readsMemory()) return {};
    if (!mentions(e, loop.var)) return constant(e.type(), 0);
    if (e == loop.var) return integer(1);
    if (e.is(Op::Cast)) {
      Expr stride = e[0].type() == i32 ? strideOf(e[0]) : Expr();
      return stride ? cast(e.type(), stride) : stride;
    }
    Expr total = constant(e.type(), 0);
    for (const auto& [atom, coefficient] : Linear::of(e).terms) {
      Expr stride = atom != e ? strideOf(atom) : Expr();
      for (size_t i = 0; i < 2 && atom == e && e.is(Op::Mul); ++i)
        if (Expr part = mentions(e[i], loop.var) ? Expr() : strideOf(e[1 - i]))
          stride = part * e[i];
      if (!stride) return {};
      total = total + stride * constant(e.type(), coefficient);
    }
    return total;
  }

  /// `(16 * i + x) / 2` is `8 * i + x / 2`, whose vector part stays the same from trip to trip.
  [[nodiscard]] Expr withoutWholePeriods(const Expr& e) const {
    if ((!e.is(Op::Div) && !e.is(Op::Mod)) || e.type() != i32 || e.readsMemory() ||
        e[1].asInt().value_or(0) <= 0 || lanes % e[1].asInt().value_or(1) != 0)
      return e;
    Expr whole = substitute(e, sums);
    return whole == e ? e : simplify(whole);
  }

  Expr widenAccess(const Expr& access, const Expr& mask) {
    Expr own = access.mask().isInt(1) ? mask : within(mask, widen(access.mask(), mask));
    return load(access.type(), access.accessed(), widen(access.indices()[0], mask), own);
  }

  Expr widen(const Expr& e, const Expr& mask) {
    if (!varies(e, mask)) return broadcast(e, lanes);
    if (auto found = widened.find(e); found != widened.end()) return found->second;
    Expr result;
    if (Expr stride = strideOf(e)) {
      result = ramp(simplify(substitute(e, loop.var, loop.begin)), simplify(stride), lanes);
    } else if (e.is(Op::Load)) {
      result = widenAccess(e, mask);
    } else if (Expr plainer = withoutWholePeriods(e); plainer != e) {
      result = widen(plainer, mask);
    } else {
      std::vector<Expr> operands;
      for (const Expr& operand : e.operands()) operands.push_back(widen(operand, mask));
      result = Expr::make(e.op(), e.type().withLanes(lanes), operands);
    }
    return widened[e] = result;
  }

  const For& loop;
  int lanes;
  /// The lets just outside the loop whose values are sums.
  const ExprMap<Expr>& sums;
  const Bugs& bugs;
  ExprSet copied;
  ExprMap<Expr> varyingLets, widened;
};

} // namespace

Function vectorizeLoops(const Function& function, const PassContext& context) {
  Block body = function.statements();
  forEachBlock(body, [&](Block& block) {
    Block out;
    out.reserve(block.size());
    ExprMap<Expr> sums;
    for (Stmt& stmt : block) {
      if (const auto* let = stmt.as<Let>(); let != nullptr && let->value.is(Op::Add) &&
                                            let->var.type() == i32 && !let->value.readsMemory())
        sums[let->var] = substitute(let->value, sums);
      if (auto* loop = stmt.as<For>(); loop != nullptr && loop->kind == LoopKind::Vectorized) {
        Block vectors;
        int lanes = int(simplify(loop->end - loop->begin).asInt().value());
        if (Vectorizer(*loop, lanes, sums, context.bugs)
                .vectorize(loop->body, boolean(true), vectors)) {
          append(out, freshCopy(vectors));
          continue;
        }
        loop->kind = LoopKind::Serial;
      }
      out.push_back(std::move(stmt));
    }
    block = std::move(out);
  });
  removeDeadLets(body);
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
