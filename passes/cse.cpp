// Gives a name to each value that a store uses more than once. Ramps and broadcasts stay where they
// are, since code generation and alignment read an access's shape from them.

#include "ir/build.h"
#include "ir/expr_memo.h"
#include "ir/prefetch.h"
#include "ir/walk.h"
#include "passes/analysis/temporaries.h"
#include "passes/passes.h"

namespace plumb::internal {
namespace {

void nameSharedValues(Store& store, Temporaries& temporaries, Block& out) {
  ExprMemo<bool> isShared;
  std::function<void(const Expr&)> count = [&](const Expr& e) {
    if (isShared.set(e, isShared.find(e) != nullptr)) return;
    for (const Expr& operand : e.operands()) count(operand);
  };
  for (const Expr& operand : store.target.operands()) count(operand);
  count(store.value);

  ExprMemo<Expr> done;
  std::function<Expr(const Expr&)> replace = [&](const Expr& e) {
    if (const Expr* found = done.find(e)) return *found;
    Expr value = mapOperands(e, replace);
    bool shared = *isShared.find(e) && !Temporaries::isTrivial(value) && !e.is(Op::Ramp) &&
                  !e.is(Op::Broadcast) && !isPrefetch(value) &&
                  !(store.isAtomic && mentions(e, store.target.accessed()));
    return done.set(e, shared ? temporaries.name(value, out) : value);
  };
  store.target = mapOperands(store.target, replace);
  store.value = replace(store.value);
}

} // namespace

Function eliminateCommonSubexpressions(const Function& function, const PassContext& /*context*/) {
  Block body = function.statements();
  Temporaries temporaries("t");
  forEachBlock(body, [&](Block& block) {
    Block out;
    out.reserve(block.size());
    for (Stmt& stmt : block) {
      if (auto* store = stmt.as<Store>()) nameSharedValues(*store, temporaries, out);
      out.push_back(std::move(stmt));
    }
    block = std::move(out);
  });
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
