// Replaces each unrolled loop, whose extent is constant by now, with a copy of its body for each
// iteration.

#include "ir/bindings.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/simplify.h"
#include "passes/passes.h"

namespace plumb::internal {
namespace {

/// A constant that stayed in a let could reach a parallel loop through its closure, unseen by LLVM.
void foldConstants(Block& block) {
  ExprMap<Expr> known;
  auto fold = [&](const Expr& e) {
    if (auto found = known.find(e); found != known.end()) return found->second;
    bool isDecided = !e.operands().empty() && e[0].is(Op::Const) &&
                     (e.is(Op::Select) || e.operands().back().is(Op::Const));
    return isDecided ? simplifyNode(e) : e;
  };
  forEachStmt(block, [&](Stmt& stmt) {
    for (Expr* e : expressionsOf(stmt)) *e = rewrite(*e, fold);
    if (const auto* let = stmt.as<Let>(); let != nullptr && let->value.is(Op::Const))
      known[let->var] = let->value;
  });
}

} // namespace

Function unrollLoops(const Function& function, const PassContext& /*context*/) {
  Block body = function.statements();
  forEachBlock(body, [](Block& block) {
    Block out;
    out.reserve(block.size());
    for (Stmt& stmt : block) {
      const auto* loop = stmt.as<For>();
      if (loop == nullptr || loop->kind != LoopKind::Unrolled) {
        out.push_back(std::move(stmt));
        continue;
      }
      for (int64_t i = 0, extent = simplify(loop->end - loop->begin).asInt().value(); i < extent;
           ++i) {
        Block copy = freshCopy(loop->body, {{loop->var, simplify(loop->begin + i)}});
        foldConstants(copy);
        append(out, std::move(copy));
      }
    }
    block = std::move(out);
  });
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
