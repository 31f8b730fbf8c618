#pragma once

#include "ir/function.h"

#include <functional>

/// Traversals. Each meets a shared subexpression once, so their cost follows the DAG's size.
namespace plumb::internal {

/// Visits `e` and, wherever `visit` returns true, its operands.
void walk(const Expr& e, const std::function<bool(const Expr&)>& visit);
/// Visits the symbols, accesses and addresses in `e`, outermost first; some perhaps more than once.
void forEachUse(const Expr& e, const std::function<void(const Expr&)>& visit);
/// The Reads and Loads in `e`, outermost first.
std::vector<Expr> accessesIn(const Expr& e);
bool mentions(const Expr& e, const Expr& symbol);
/// The variables and buffers in `e`, in order of appearance.
std::vector<Expr> symbolsIn(const Expr& e);

/// `e` with `change` applied to each operand.
Expr mapOperands(const Expr& e, const std::function<Expr(const Expr&)>& change);
/// Rebuilds `e` from the leaves up. `change` sees each node after its operands were changed.
Expr rewrite(const Expr& e, const std::function<Expr(const Expr&)>& change);
Expr substitute(const Expr& e, const ExprMap<Expr>& replacements);
Expr substitute(const Expr& e, const Expr& symbol, const Expr& replacement);

/// Whether a traversal meets hints too.
enum class Hints : uint8_t { Skip, Include };

/// The expressions of the statement itself: not the name it binds, and not those of its blocks.
std::vector<Expr*> expressionsOf(Stmt& stmt, Hints hints = Hints::Include);
std::vector<Expr> expressionsOf(const Stmt& stmt, Hints hints = Hints::Skip);
void forEachUse(const Stmt& stmt, Hints hints, const std::function<void(const Expr&)>& visit);
std::vector<Block*> blocksOf(Stmt& stmt);
std::vector<const Block*> blocksOf(const Stmt& stmt);
/// The variable or buffer that the statement binds, or null.
Expr boundBy(const Stmt& stmt);
/// Every expression in a stage's definition, bar its domain's bounds.
std::vector<Expr> expressionsOf(const Stage& stage);

/// Visits each statement before the statements nested in it.
void forEachStmt(const Block& block, const std::function<void(const Stmt&)>& visit);
void forEachStmt(Block& block, const std::function<void(Stmt&)>& visit);
/// Visits each block after the blocks nested in it.
void forEachBlock(Block& block, const std::function<void(Block&)>& visit);
/// Applies `rewrite` to every expression in the block, hints included.
void rewriteAll(Block& block, const std::function<Expr(const Expr&)>& change);
/// The symbols that the statement and its blocks use.
ExprSet symbolsUsed(const Stmt& stmt, Hints hints = Hints::Skip);

template <class T> bool contains(const Block& block) {
  bool found = false;
  forEachStmt(block, [&](const Stmt& stmt) { found |= stmt.as<T>() != nullptr; });
  return found;
}

inline void append(Block& block, Block more) {
  block.insert(block.end(), std::make_move_iterator(more.begin()),
               std::make_move_iterator(more.end()));
}

} // namespace plumb::internal
