#include "ir/kernel.h"

#include "ir/build.h"
#include "ir/limits.h"
#include "ir/walk.h"

#include <algorithm>

namespace plumb::internal {

std::optional<KernelParts> KernelParts::of(const Kernel& kernel) {
  KernelParts parts{.body = &kernel.body};
  std::span<const Stmt> rest = kernel.body;
  ExprSet own;
  bool hostKnowsSizes = true;
  auto take = [&](const Stmt& stmt) {
    for (const Expr& e : expressionsOf(stmt))
      hostKnowsSizes &=
          !e.readsMemory() && std::ranges::none_of(symbolsIn(e), [&](const Expr& symbol) {
            return own.contains(symbol);
          });
    own.insert(boundBy(stmt));
  };
  auto takeLoops = [&](LoopKind kind, std::vector<const For*>& loops) {
    for (const For* loop = nullptr; rest.size() == 1 && (loop = rest[0].as<For>()) != nullptr &&
                                    loop->kind == kind && loop->begin == integer(0);
         rest = loop->body) {
      take(rest[0]);
      loops.insert(loops.begin(), loop);
      parts.body = &loop->body;
    }
    return !loops.empty() && loops.size() <= limits::gpuAxes;
  };

  if (!takeLoops(LoopKind::GpuBlock, parts.blocks)) return std::nullopt;
  parts.shared = rest.empty() ? nullptr : rest[0].as<Allocate>();
  if (parts.shared != nullptr) {
    take(rest[0]);
    rest = rest.subspan(1);
  }
  if (!takeLoops(LoopKind::GpuThread, parts.threads) || !hostKnowsSizes) return std::nullopt;
  parts.captured = capturedBy(*parts.body, own);
  return parts;
}

std::vector<Expr> capturedBy(const Block& body, ExprSet own) {
  std::vector<Expr> captured;
  forEachStmt(body, [&](const Stmt& stmt) {
    for (const Expr& e : expressionsOf(stmt))
      for (const Expr& symbol : symbolsIn(e))
        if (own.insert(symbol).second) captured.push_back(symbol);
    if (Expr bound = boundBy(stmt)) own.insert(bound);
  });
  return captured;
}

ExprSet atomicallyUpdatedIn(const Block& body) {
  ExprSet buffers;
  forEachStmt(body, [&](const Stmt& stmt) {
    if (const auto* store = stmt.as<Store>(); store != nullptr && store->isAtomic)
      buffers.insert(store->target.accessed());
  });
  return buffers;
}

Expr bytesOf(const Allocate& allocate) {
  Expr bytes = constant(i64, allocate.buffer.type().bytes());
  for (const Expr& extent : allocate.extents)
    bytes = bytes * cast(i64, maximum(extent, constant(extent.type(), 0)));
  return bytes;
}

Expr toWord(const Expr& scalar) {
  return cast(u64, scalar.type().isFloat() ? bitcast(scalar.type().withKind(Type::UInt), scalar)
                                           : scalar);
}

Expr fromWord(Type type, const Expr& word) {
  if (word.is(Op::Cast) && word[0].type() == type && !type.isFloat()) return word[0];
  return type.isFloat() ? bitcast(type, cast(type.withKind(Type::UInt), word)) : cast(type, word);
}

} // namespace plumb::internal
