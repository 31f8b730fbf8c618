// Gives a name to each value that a store uses more than once. Ramps stay where they are, since
// code generation and alignment read an access's shape from them.

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/temporaries.h"
#include "passes/passes.h"

namespace plumb::internal {
namespace {

void nameSharedValues(Store& store, Temporaries& temporaries, Block& out) {
  ExprMap<int> uses;
  std::function<void(const Expr&)> count = [&](const Expr& e) {
    if (uses[e]++ > 0) return;
    for (const Expr& operand : e.operands()) count(operand);
  };
  for (const Expr& operand : store.target.operands()) count(operand);
  count(store.value);

  ExprMap<Expr> done;
  std::function<Expr(const Expr&)> replace = [&](const Expr& e) {
    if (auto found = done.find(e); found != done.end()) return found->second;
    Expr value = mapOperands(e, replace);
    bool shared = uses.at(e) > 1 && !Temporaries::isTrivial(value) && !e.is(Op::Ramp);
    return done[e] = shared ? temporaries.name(value, out) : value;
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
    for (Stmt& stmt : block) {
      if (auto* store = stmt.as<Store>()) nameSharedValues(*store, temporaries, out);
      out.push_back(std::move(stmt));
    }
    block = std::move(out);
  });
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
