// Moves out of each loop the lets and the scalar arithmetic that do not change in it. Arithmetic
// has no undefined behaviour, so it may leave a branch, or a loop that never runs. Loads stay.

#include "ir/expr_memo.h"
#include "ir/walk.h"
#include "passes/analysis/temporaries.h"
#include "passes/passes.h"

#include <algorithm>

namespace plumb::internal {
namespace {

class InvariantMover {
public:
  InvariantMover(const For& loop, Temporaries& temporaries, Block& before)
      : temporaries(temporaries), before(before), isParallel(loop.kind == LoopKind::Parallel) {
    invariant.set(loop.var, false);
  }

  /// Inner loops have been done, so what is left in them changes with them.
  void moveFrom(Block& block) {
    Block kept;
    kept.reserve(block.size());
    for (Stmt& stmt : block) {
      // Code generation could not see the shape of a vector that came through a closure.
      if (const auto* let = stmt.as<Let>(); let != nullptr && isInvariant(let->value) &&
                                            !(isParallel && let->var.type().isVector())) {
        // A new symbol, since copies of a loop bind the same ones. Equal values share it.
        auto [same, isNew] = moved.try_emplace(substitute(let->value, renamed));
        if (isNew) {
          same->second = Expr::variable(let->var.name(), let->var.type());
          before.emplace_back(Let{same->second, same->first});
        }
        renamed[let->var] = same->second;
        continue;
      }
      for (Expr* e : expressionsOf(stmt)) *e = replace(*e);
      if (Expr symbol = boundBy(stmt)) invariant.set(symbol, false);
      for (Block* nested : blocksOf(stmt)) {
        if (!stmt.as<For>())
          moveFrom(*nested);
        else if (!renamed.empty())
          rewriteAll(*nested, [&](const Expr& e) { return e.isSymbol() ? replace(e) : e; });
      }
      kept.push_back(std::move(stmt));
    }
    block = std::move(kept);
  }

private:
  bool isInvariant(const Expr& e) {
    if (e.is(Op::Const) || e.readsMemory()) return e.is(Op::Const);
    if (const bool* found = invariant.find(e)) return *found;
    bool result = std::ranges::all_of(e.operands(),
                                      [&](const Expr& operand) { return isInvariant(operand); });
    return invariant.set(e, result);
  }

  Expr replace(const Expr& e) {
    if (e.operands().empty()) return e.is(Op::Var) && renamed.contains(e) ? renamed.at(e) : e;
    if (const Expr* found = done.find(e)) return *found;
    bool moves = isInvariant(e) && !Temporaries::isTrivial(e) && !e.type().isVector();
    Expr result = moves ? temporaries.name(substitute(e, renamed), before)
                        : mapOperands(e, [&](const Expr& operand) { return replace(operand); });
    return done.set(e, result);
  }

  Temporaries& temporaries;
  Block& before;
  bool isParallel;
  ExprMemo<bool> invariant;
  ExprMemo<Expr> done;
  ExprMap<Expr> renamed, moved;
};

} // namespace

Function hoistLoopInvariants(const Function& function, const PassContext& /*context*/) {
  Block body = function.statements();
  Temporaries temporaries("h");
  forEachBlock(body, [&](Block& block) {
    Block out;
    out.reserve(block.size());
    for (Stmt& stmt : block) {
      // What left a GPU loop would have to be passed back in.
      if (auto* loop = stmt.as<For>(); loop != nullptr && !isGpu(loop->kind))
        InvariantMover(*loop, temporaries, out).moveFrom(loop->body);
      out.push_back(std::move(stmt));
    }
    block = std::move(out);
  });
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
