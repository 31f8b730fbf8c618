#include "ir/expr.h"

#include "ir/error.h"
#include "ir/limits.h"
#include "ir/typing.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>

#include <mutex>

namespace plumb::internal {
namespace {

uint64_t mix(uint64_t seed, uint64_t value) {
  uint64_t mixed = (seed ^ value) * 0x9E3779B97F4A7C15ULL + (seed >> 7U);
  return mixed ^ (mixed >> 31U);
}

struct SameStructure : llvm::DenseMapInfo<const ExprNode*> {
  static unsigned getHashValue(const ExprNode* node) {
    uint64_t hash = node->stableHash;
    for (const Expr& operand : node->operands) hash = mix(hash, ExprHash()(operand));
    return unsigned(hash);
  }
  static bool isEqual(const ExprNode* a, const ExprNode* b) {
    if (a == b) return true;
    auto isMarker = [](const ExprNode* n) { return n == getEmptyKey() || n == getTombstoneKey(); };
    return !isMarker(a) && !isMarker(b) && a->op == b->op && a->type == b->type &&
           a->bits == b->bits && a->operands == b->operands;
  }
};

struct Table {
  std::mutex mutex;
  llvm::DenseSet<const ExprNode*, SameStructure> nodes;
};

Table& table() {
  // Never destroyed, since expressions held by other statics may outlive it.
  static auto* const instance = new Table;
  return *instance;
}

const ExprNode* newSymbol(Op op, std::string name, Type type) {
  auto* node = new ExprNode;
  node->op = op;
  node->type = type;
  node->stableHash = llvm::xxh3_64bits(name);
  node->symbols = uint64_t{1} << (node->stableHash % 64);
  node->name = std::move(name);
  return node;
}

} // namespace

Expr Expr::variable(std::string name, Type type) {
  return Expr(newSymbol(Op::Var, std::move(name), type));
}

Expr Expr::buffer(std::string name, Type element) {
  return Expr(newSymbol(Op::Buffer, std::move(name), element));
}

Expr Expr::make(Op op, Type type, std::vector<Expr> operands, uint64_t bits) {
  checkOperands(op, type, operands);
  // Most expressions exist already, so the one that is looked up stands on the stack.
  ExprNode wanted;
  ExprNode* node = &wanted;
  node->op = op;
  node->type = type;
  node->bits = bits;
  node->readsMemory = op == Op::Read || op == Op::Load;
  node->stableHash = mix(mix(uint64_t(op) + 1, type.kind * 256U + type.bits), bits);
  for (const Expr& operand : operands) {
    const ExprNode& part = *operand.node;
    if (part.depth >= limits::expressionDepth)
      throw LimitError(concat("an expression is more than ", limits::expressionDepth, " deep"));
    node->depth = std::max<uint16_t>(node->depth, part.depth + 1);
    node->treeSize = std::min(node->treeSize + part.treeSize, 1U << 30U);
    node->readsMemory |= part.readsMemory;
    node->symbols |= part.symbols;
    node->stableHash = mix(node->stableHash, part.stableHash);
  }
  node->operands = std::move(operands);

  std::scoped_lock lock(table().mutex);
  auto [found, added] = table().nodes.insert(node);
  if (added) {
    *found = new ExprNode{op,
                          type,
                          node->readsMemory,
                          node->depth,
                          node->treeSize,
                          bits,
                          node->stableHash,
                          node->symbols,
                          std::move(node->operands)};
    return Expr(*found);
  }
  (*found)->references.fetch_add(1, std::memory_order_relaxed);
  return Expr(*found);
}

void Expr::release() noexcept {
  uint32_t count = node->references.load(std::memory_order_relaxed);
  while (count > 1)
    if (node->references.compare_exchange_weak(count, count - 1, std::memory_order_acq_rel)) return;
  {
    // The last reference goes under the lock, so that `make` never revives a dying node.
    std::scoped_lock lock(table().mutex);
    if (node->references.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    if (!isSymbol()) table().nodes.erase(node);
  }
  delete node;
}

std::optional<int64_t> Expr::asInt() const {
  if (!is(Op::Const) || type().isFloat()) return std::nullopt;
  if (!type().isSigned() && int64_t(bits()) < 0) return std::nullopt;
  return int64_t(bits());
}

} // namespace plumb::internal
