#include "ir/walk.h"

#include "ir/build.h"
#include "ir/expr_memo.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <array>

namespace plumb::internal {
namespace {

constexpr size_t usualExpressions = 4;
/// Meeting a small tree's shared parts again is cheaper than remembering them.
constexpr uint32_t smallTree = 200;

using Seen = ExprMemo<bool>;

void walkFrom(const Expr& e, Seen& seen, const std::function<bool(const Expr&)>& visit) {
  if (seen.find(e) != nullptr) return;
  seen.set(e, true);
  if (!visit(e)) return;
  for (const Expr& operand : e.operands()) walkFrom(operand, seen, visit);
}

class Rewriter {
public:
  /// Subexpressions that mention none of the symbols in the Bloom filter `only` stay as they are.
  explicit Rewriter(const std::function<Expr(const Expr&)>& change, uint64_t only = 0)
      : change(change), only(only) {}

  Expr operator()(const Expr& e) {
    if (only != 0 && (e.get()->symbols & only) == 0) return e;
    if (const Expr* found = done.find(e)) return *found;
    return done.set(e, change(e.operands().empty() ? e : mapOperands(e, std::ref(*this))));
  }

private:
  const std::function<Expr(const Expr&)>& change;
  uint64_t only;
  ExprMemo<Expr> done;
};

/// Serves both constnesses of `expressionsOf`.
template <class S, class Add> void listExpressions(S& stmt, Hints hints, const Add& add) {
  auto all = [&](auto& list) {
    for (auto& e : list) add(e);
  };
  auto ends = [&](auto& interval) {
    add(interval.min);
    add(interval.max);
  };
  bool hinted = hints == Hints::Include;
  if (auto* let = stmt.template as<Let>()) {
    add(let->value);
  } else if (auto* store = stmt.template as<Store>()) {
    add(store->target);
    add(store->value);
    if (hinted) all(store->step);
  } else if (auto* loop = stmt.template as<For>()) {
    add(loop->begin);
    add(loop->end);
    if (hinted) add(loop->reaches);
  } else if (auto* branch = stmt.template as<If>()) {
    add(branch->condition);
  } else if (auto* repeat = stmt.template as<While>()) {
    add(repeat->condition);
  } else if (auto* produce = stmt.template as<Produce>(); produce && hinted && produce->hint) {
    for (auto& interval : produce->hint->computes) ends(interval);
    for (auto& interval : produce->hint->holds) ends(interval);
  } else if (auto* realize = stmt.template as<Realize>()) {
    for (auto& dimension : realize->dimensions) ends(dimension.bounds);
  } else if (auto* allocate = stmt.template as<Allocate>()) {
    all(allocate->extents);
  } else if (auto* view = stmt.template as<View>()) {
    add(view->source);
    add(view->shift);
  } else if (auto* free = stmt.template as<Free>()) {
    add(free->buffer);
  } else if (auto* require = stmt.template as<Require>()) {
    add(require->condition);
    all(require->values);
  } else if (auto* assume = stmt.template as<Assume>()) {
    add(assume->condition);
  } else if (auto* result = stmt.template as<Return>()) {
    all(result->values);
  } else if (auto* transfer = stmt.template as<Transfer>()) {
    add(transfer->buffer);
  } else if (auto* call = stmt.template as<Call>()) {
    all(call->arguments);
  }
}

template <class B, class S> llvm::SmallVector<B*, 2> listBlocks(S& stmt) {
  if (auto* loop = stmt.template as<For>()) return {&loop->body};
  if (auto* branch = stmt.template as<If>()) return {&branch->then, &branch->otherwise};
  if (auto* produce = stmt.template as<Produce>()) return {&produce->body};
  if (auto* kernel = stmt.template as<Kernel>()) return {&kernel->body};
  if (auto* repeat = stmt.template as<While>()) return {&repeat->body};
  return {};
}

} // namespace

void walk(const Expr& e, const std::function<bool(const Expr&)>& visit) {
  Seen seen;
  walkFrom(e, seen, visit);
}

void forEachUse(const Expr& e, const std::function<void(const Expr&)>& visit) {
  auto isUse = [](const Expr& part) {
    return part.isSymbol() || part.isAccess() || part.is(Op::Address);
  };
  if (e.get()->treeSize >= smallTree)
    return walk(e, [&](const Expr& part) {
      if (isUse(part)) visit(part);
      return true;
    });
  if (isUse(e)) visit(e);
  for (const Expr& operand : e.operands())
    if (!operand.is(Op::Const)) forEachUse(operand, visit);
}

std::vector<Expr> accessesIn(const Expr& e) {
  std::vector<Expr> found;
  if (!e.readsMemory()) return found;
  walk(e, [&](const Expr& part) {
    if (part.isAccess()) found.push_back(part);
    return part.readsMemory();
  });
  return found;
}

bool mentions(const Expr& e, const Expr& symbol) {
  if (!e.mayMention(symbol)) return false;
  if (e.get()->treeSize < smallTree)
    return e == symbol || std::ranges::any_of(e.operands(), [&](const Expr& operand) {
             return mentions(operand, symbol);
           });
  bool found = false;
  walk(e, [&](const Expr& part) {
    found |= part == symbol;
    return !found && part.mayMention(symbol);
  });
  return found;
}

std::vector<Expr> symbolsIn(const Expr& e) {
  std::vector<Expr> found;
  walk(e, [&](const Expr& part) {
    if (part.isSymbol()) found.push_back(part);
    return true;
  });
  return found;
}

Expr mapOperands(const Expr& e, const std::function<Expr(const Expr&)>& change) {
  if (e.operands().size() == 2) {
    std::array pair{change(e[0]), change(e[1])};
    return pair[0] == e[0] && pair[1] == e[1] ? e : withOperands(e, pair);
  }
  llvm::SmallVector<Expr, 6> operands;
  for (const Expr& operand : e.operands()) operands.push_back(change(operand));
  return std::ranges::equal(operands, e.operands()) ? e : withOperands(e, operands);
}

Expr rewrite(const Expr& e, const std::function<Expr(const Expr&)>& change) {
  return Rewriter(change)(e);
}

Expr substitute(const Expr& e, const ExprMap<Expr>& replacements) {
  if (replacements.empty()) return e;
  uint64_t only = 0;
  if (replacements.size() <= 16)
    for (const auto& [symbol, replacement] : replacements) only |= symbol.get()->symbols;
  std::function change = [&](const Expr& part) {
    auto found = part.isSymbol() ? replacements.find(part) : replacements.end();
    return found == replacements.end() ? part : found->second;
  };
  return Rewriter(change, only)(e);
}

Expr substitute(const Expr& e, const Expr& symbol, const Expr& replacement) {
  if (!e.mayMention(symbol)) return e;
  std::function change = [&](const Expr& part) { return part == symbol ? replacement : part; };
  return Rewriter(change, symbol.get()->symbols)(e);
}

std::vector<Expr*> expressionsOf(Stmt& stmt, Hints hints) {
  std::vector<Expr*> found;
  found.reserve(usualExpressions);
  listExpressions(stmt, hints, [&](Expr& e) {
    if (e) found.push_back(&e);
  });
  return found;
}

std::vector<Expr> expressionsOf(const Stmt& stmt, Hints hints) {
  std::vector<Expr> found;
  found.reserve(usualExpressions);
  listExpressions(stmt, hints, [&](const Expr& e) {
    if (e) found.push_back(e);
  });
  return found;
}

void forEachUse(const Stmt& stmt, Hints hints, const std::function<void(const Expr&)>& visit) {
  listExpressions(stmt, hints, [&](const Expr& e) {
    if (e) forEachUse(e, visit);
  });
}

std::vector<Expr> expressionsOf(const Stage& stage) {
  std::vector<Expr> found = stage.indices;
  found.push_back(stage.value);
  found.push_back(stage.predicate);
  return found;
}

std::vector<Block*> blocksOf(Stmt& stmt) {
  auto blocks = listBlocks<Block>(stmt);
  return {blocks.begin(), blocks.end()};
}

std::vector<const Block*> blocksOf(const Stmt& stmt) {
  auto blocks = listBlocks<const Block>(stmt);
  return {blocks.begin(), blocks.end()};
}

Expr boundBy(const Stmt& stmt) {
  return std::visit(
      Overloaded{[](const Let& s) { return s.var; }, [](const For& s) { return s.var; },
                 [](const Realize& s) { return s.buffer; },
                 [](const Allocate& s) { return s.buffer; }, [](const View& s) { return s.buffer; },
                 [](const auto&) { return Expr(); }},
      stmt.node);
}

void forEachStmt(const Block& block, const std::function<void(const Stmt&)>& visit) {
  for (const Stmt& stmt : block) {
    visit(stmt);
    for (const Block* nested : listBlocks<const Block>(stmt)) forEachStmt(*nested, visit);
  }
}

void forEachStmt(Block& block, const std::function<void(Stmt&)>& visit) {
  for (Stmt& stmt : block) {
    visit(stmt);
    for (Block* nested : listBlocks<Block>(stmt)) forEachStmt(*nested, visit);
  }
}

void forEachBlock(Block& block, const std::function<void(Block&)>& visit) {
  for (Stmt& stmt : block)
    for (Block* nested : listBlocks<Block>(stmt)) forEachBlock(*nested, visit);
  visit(block);
}

void rewriteAll(Block& block, const std::function<Expr(const Expr&)>& change) {
  Rewriter rewriter(change);
  forEachStmt(block, [&](Stmt& stmt) {
    listExpressions(stmt, Hints::Include, [&](Expr& e) {
      if (e) e = rewriter(e);
    });
  });
}

ExprSet symbolsUsed(const Stmt& stmt, Hints hints) {
  ExprSet used;
  Seen seen;
  auto collect = [&](const Stmt& part) {
    listExpressions(part, hints, [&](const Expr& e) {
      if (e)
        walkFrom(e, seen, [&](const Expr& node) {
          if (node.isSymbol()) used.insert(node);
          return true;
        });
    });
  };
  collect(stmt);
  for (const Block* nested : blocksOf(stmt)) forEachStmt(*nested, collect);
  return used;
}

} // namespace plumb::internal
