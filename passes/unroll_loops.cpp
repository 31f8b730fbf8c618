// Replaces each unrolled loop, whose extent is constant by now, with a copy of its body for each
// iteration.

#include "ir/bindings.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/simplify.h"
#include "passes/passes.h"

namespace plumb::internal {

Function unrollLoops(const Function& function, const PassContext& /*context*/) {
  Block body = function.statements();
  forEachBlock(body, [](Block& block) {
    Block out;
    for (Stmt& stmt : block) {
      const auto* loop = stmt.as<For>();
      if (loop == nullptr || loop->kind != LoopKind::Unrolled) {
        out.push_back(std::move(stmt));
        continue;
      }
      for (int64_t i = 0, extent = simplify(loop->end - loop->begin).asInt().value(); i < extent;
           ++i)
        append(out, freshCopy(loop->body, {{loop->var, simplify(loop->begin + i)}}));
    }
    block = std::move(out);
  });
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
