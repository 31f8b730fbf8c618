// Allocations with only lets between them start together, so they share one arena, and each
// becomes a byte-shifted view of it. That is one call to the allocator in place of several.

#include "ir/build.h"
#include "ir/kernel.h"
#include "ir/walk.h"
#include "passes/analysis/simplify.h"
#include "passes/passes.h"

namespace plumb::internal {
namespace {

/// A cache line, and the widest vector.
constexpr int slotAlignment = 64;

Expr slotBytes(const Allocate& allocate) {
  Expr elements = constant(i64, 1);
  for (const Expr& extent : allocate.extents)
    elements = elements * cast(i64, maximum(extent, constant(extent.type(), 0)));
  return simplify((elements * allocate.buffer.type().bytes() + (slotAlignment - 1)) /
                  slotAlignment * slotAlignment);
}

void emit(std::vector<Allocate>& group, Block& out) {
  if (group.size() == 1) out.emplace_back(group[0]);
  if (group.size() > 1) {
    Expr arena = Expr::buffer(group[0].buffer.name() + ".arena", u8);
    Block views;
    Expr used = constant(i64, 0);
    for (const Allocate& allocate : group) {
      views.emplace_back(View{allocate.buffer, arena, used});
      used = simplify(used + slotBytes(allocate));
      if (used.is(Op::Const)) continue;
      Let end{Expr::variable(allocate.buffer.name() + ".end", i64), used};
      out.emplace_back(end);
      used = end.var;
    }
    out.emplace_back(Allocate{arena, {used}, slotAlignment, {}, group[0].memory});
    append(out, std::move(views));
  }
  group.clear();
}

} // namespace

Function packAllocations(const Function& function, const PassContext& /*context*/) {
  Block body = function.statements();
  ExprSet alone;
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    // An atomic update takes in every load of its buffer, and an accumulator only stays in a
    // register if it is apart from what is added to it.
    if (const auto* store = stmt.as<Store>();
        store != nullptr && (store->isAtomic || mentions(store->value, store->target.accessed())))
      alone.insert(store->target.accessed());
    // Each lane gets a copy of its own.
    if (const auto* loop = stmt.as<For>(); loop != nullptr && loop->kind == LoopKind::Vectorized)
      forEachStmt(loop->body, [&](const Stmt& inner) {
        if (inner.as<Allocate>() != nullptr) alone.insert(boundBy(inner));
      });
    // A buffer is copied to a device, and is dirty there, as a whole.
    if (const auto* loop = stmt.as<For>(); loop != nullptr && loop->kind == LoopKind::GpuBlock)
      for (const Expr& symbol : capturedBy(loop->body, {})) alone.insert(symbol);
  });
  // A kernel has only one allocation of shared memory.
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    if (const auto* allocate = stmt.as<Allocate>();
        allocate != nullptr && allocate->memory == Memory::Shared)
      alone.erase(allocate->buffer);
  });
  forEachBlock(body, [&](Block& block) {
    Block out;
    out.reserve(block.size());
    std::vector<Allocate> group;
    for (Stmt& stmt : block) {
      if (const auto* allocate = stmt.as<Allocate>();
          allocate != nullptr && !alone.contains(allocate->buffer)) {
        if (!group.empty() && group[0].memory != allocate->memory) emit(group, out);
        group.push_back(*allocate);
        continue;
      }
      if (const auto* let = stmt.as<Let>(); let == nullptr || let->value.readsMemory())
        emit(group, out);
      out.push_back(std::move(stmt));
    }
    emit(group, out);
    block = std::move(out);
  });
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
