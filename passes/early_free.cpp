// Frees each allocation after the last statement of its block that uses it, and not when the
// block ends. It expects views to be gone.

#include "ir/walk.h"
#include "passes/passes.h"

#include <algorithm>
#include <ranges>

namespace plumb::internal {

Function freeEarly(const Function& function, const PassContext& context) {
  Block body = function.statements();
  forEachBlock(body, [&](Block& block) {
    std::vector<Expr> unused;
    for (const Stmt& stmt : block)
      if (const auto* allocate = stmt.as<Allocate>()) unused.push_back(allocate->buffer);
    if (unused.empty()) return;
    Block reversed;
    for (Stmt& stmt : std::views::reverse(block)) {
      ExprSet used = unused.empty() ? ExprSet() : symbolsUsed(stmt);
      Block step;
      step.push_back(std::move(stmt));
      for (const Expr& buffer : unused)
        if (used.contains(buffer) && !reversed.empty())
          step.insert(context.bugs.has("free-before-last-use") ? step.end() : step.begin(),
                      Free{buffer});
      std::erase_if(unused, [&](const Expr& buffer) { return used.contains(buffer); });
      append(reversed, std::move(step));
    }
    block.assign(std::make_move_iterator(reversed.rbegin()),
                 std::make_move_iterator(reversed.rend()));
  });
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
