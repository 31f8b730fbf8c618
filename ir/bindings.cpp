#include "ir/bindings.h"

#include "ir/prefetch.h"
#include "ir/walk.h"

#include <llvm/ADT/DenseSet.h>

#include <algorithm>
#include <ranges>

namespace plumb::internal {
namespace {

using Live = llvm::SmallDenseSet<const ExprNode*, 128>;

void removeDeadLets(Block& block, Live& live) {
  std::function markLive = [&](const Expr& use) {
    if (use.is(Op::Var)) live.insert(use.get());
  };
  for (Stmt& stmt : std::views::reverse(block)) {
    if (auto* let = stmt.as<Let>();
        let != nullptr && !live.erase(let->var.get()) && !isPrefetch(let->value)) {
      let->value = {};
      continue;
    }
    for (Block* nested : blocksOf(stmt)) removeDeadLets(*nested, live);
    forEachUse(stmt, Hints::Include, markLive);
  }
  std::erase_if(block, [](const Stmt& stmt) { return stmt.as<Let>() && !stmt.as<Let>()->value; });
}

} // namespace

void removeDeadLets(Block& block) {
  Live live;
  removeDeadLets(block, live);
}

Block freshCopy(const Block& block, ExprMap<Expr> replacements) {
  Block copy = block;
  auto renew = [&](Expr& symbol) {
    Expr fresh = symbol.is(Op::Var) ? Expr::variable(symbol.name(), symbol.type())
                                    : Expr::buffer(symbol.name(), symbol.type());
    symbol = replacements.emplace(symbol, fresh).first->second;
  };
  forEachStmt(copy, [&](Stmt& stmt) {
    std::visit(Overloaded{[&](Let& s) { renew(s.var); }, [&](For& s) { renew(s.var); },
                          [&](Realize& s) { renew(s.buffer); },
                          [&](Allocate& s) { renew(s.buffer); }, [&](View& s) { renew(s.buffer); },
                          [](auto&) {}},
               stmt.node);
  });
  rewriteAll(copy, [&](const Expr& e) {
    auto found = e.isSymbol() ? replacements.find(e) : replacements.end();
    return found == replacements.end() ? e : found->second;
  });
  return copy;
}

} // namespace plumb::internal
