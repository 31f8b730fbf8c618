// Makes each nest of GPU loops a kernel for the target's device, in the form that ir/kernel.h
// describes: what is named above the thread loops moves inside them.

#include "ir/bindings.h"
#include "ir/walk.h"
#include "passes/passes.h"

namespace plumb::internal {
namespace {

void sinkLets(For& loop, Block lets, ExprMap<Expr> values) {
  const For* inner = loop.body.empty() ? nullptr : loop.body.back().as<For>();
  if (inner == nullptr || !isGpu(inner->kind)) {
    append(lets, std::move(loop.body));
    loop.body = std::move(lets);
    return;
  }
  Block kept;
  for (Stmt& stmt : loop.body) {
    if (const auto* let = stmt.as<Let>()) {
      values[let->var] = substitute(let->value, values);
      lets.push_back(std::move(stmt));
      continue;
    }
    for (Expr* e : expressionsOf(stmt)) *e = substitute(*e, values);
    kept.push_back(std::move(stmt));
  }
  loop.body = std::move(kept);
  sinkLets(*loop.body.back().as<For>(), std::move(lets), std::move(values));
}

void extract(Block& block, const std::string& func, Device device, int& count) {
  for (Stmt& stmt : block) {
    if (auto* loop = stmt.as<For>(); loop != nullptr && loop->kind == LoopKind::GpuBlock) {
      sinkLets(*loop, {}, {});
      stmt = Kernel{concat('k', count++, '_', func), device, {stmt}};
      continue;
    }
    const std::string& inner = stmt.as<Produce>() != nullptr ? stmt.as<Produce>()->func : func;
    for (Block* nested : blocksOf(stmt)) extract(*nested, inner, device, count);
  }
}

} // namespace

Function extractKernels(const Function& function, const PassContext& context) {
  if (!context.pipeline.device) return function;
  Block body = function.statements();
  int count = 0;
  extract(body, function.name, *context.pipeline.device, count);
  removeDeadLets(body);
  return count == 0 ? function : function.withBody(std::move(body));
}

} // namespace plumb::internal
