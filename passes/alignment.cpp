// Aligns each allocation to a cache line, and marks the dense vector accesses to it whose address
// is known to be a multiple of more than one element.

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/simplify.h"
#include "passes/passes.h"

#include <algorithm>
#include <bit>

namespace plumb::internal {
namespace {

constexpr int cacheLineBits = 6;

/// How many of the low bits of `e` are certainly zero, up to `cacheLineBits`.
int zeroBits(const Expr& e, ExprMap<int>& done) {
  if (e.is(Op::Const)) return std::min(std::countr_zero(e.bits()), cacheLineBits);
  if (auto found = done.find(e); found != done.end()) return found->second;
  int bits = 0;
  if (e.is(Op::Cast) && e[0].type() == i32) bits = zeroBits(e[0], done);
  if (e.is(Op::Mul)) bits = std::min(zeroBits(e[0], done) + zeroBits(e[1], done), cacheLineBits);
  if (e.is(Op::Add) || e.is(Op::Sub)) bits = std::min(zeroBits(e[0], done), zeroBits(e[1], done));
  return done[e] = bits;
}

} // namespace

Function inferAlignment(const Function& function, const PassContext& context) {
  Block body = function.statements();
  Surroundings surroundings;
  ExprSet allocations;
  ExprMap<int> known;
  auto mark = [&](const Expr& e) {
    if (!e.is(Op::Load) || !allocations.contains(e.accessed())) return e;
    const Expr& index = e.indices()[0];
    if (!index.is(Op::Ramp) || !index[1].isInt(1)) return e;
    int alignment = std::min(e.type().bytes() << zeroBits(surroundings.expand(index[0]), known),
                             1 << cacheLineBits);
    return load(e.type().element(), e.accessed(), index, e.mask(), alignment);
  };
  forEachStmt(body, [&](Stmt& stmt) {
    for (Expr* e : expressionsOf(stmt))
      if (e->readsMemory()) *e = rewrite(*e, mark);
    if (const auto* let = stmt.as<Let>()) surroundings.bind(*let);
    if (auto* allocate = stmt.as<Allocate>()) {
      if (!context.bugs.has("alignment-above-allocator"))
        allocate->alignment = std::max(allocate->alignment, 1 << cacheLineBits);
      allocations.insert(allocate->buffer);
    }
  });
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
