// Removes each view, adding its byte shift to the indices that went through it. It expects scalar
// accesses, and shifts that are multiples of the view's element, as packing leaves them.

#include "ir/bindings.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/simplify.h"
#include "passes/passes.h"

namespace plumb::internal {

Function foldViews(const Function& function, const PassContext& context) {
  struct Folded {
    Expr source, offset;
  };
  Block body = function.statements();
  ExprMap<Folded> views;
  forEachStmt(body, [&](Stmt& stmt) {
    const auto* view = stmt.as<View>();
    if (view == nullptr) return;
    Let offset{Expr::variable(view->buffer.name() + ".offset", i64),
               simplify(view->shift / view->buffer.type().bytes())};
    if (context.bugs.has("view-fold-drops-byte-shift")) offset.value = constant(i64, 0);
    views[view->buffer] = {view->source, offset.value.is(Op::Const) ? offset.value : offset.var};
    stmt = offset;
  });
  rewriteAll(body, [&](const Expr& e) {
    auto view = e.is(Op::Load) ? views.find(e.accessed()) : views.end();
    if (view == views.end()) return e;
    return load(e.type(), view->second.source, simplify(e.indices()[0] + view->second.offset),
                e.mask());
  });
  removeDeadLets(body);
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
