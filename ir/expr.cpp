#include "ir/expr.h"

#include "ir/error.h"
#include "ir/limits.h"
#include "ir/typing.h"

#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <mutex>
#include <ranges>

namespace plumb::internal {
namespace {

bool isSerial = false;

uint64_t mix(uint64_t seed, uint64_t value) {
  uint64_t mixed = (seed ^ value) * 0x9E3779B97F4A7C15ULL + (seed >> 7U);
  return mixed ^ (mixed >> 31U);
}

std::span<Expr> operandsOf(const ExprNode* node) {
  return {reinterpret_cast<Expr*>(const_cast<ExprNode*>(node) + 1), node->operandCount};
}

bool isSymbol(const ExprNode& node) { return node.op == Op::Var || node.op == Op::Buffer; }

/// Owns every node. Many that die are soon made again, so the dead are freed in batches.
class Table {
public:
  /// The nodes in one bucket, linked by `next`. Symbols are never looked up, so they are in none.
  const ExprNode*& chainOf(uint32_t place) { return chains[place & (chains.size() - 1)]; }

  void add(ExprNode* node) {
    if (nodes.size() >= nextSweep) sweep();
    nodes.push_back(node);
    link(node);
  }

  std::unique_lock<std::mutex> lock() {
    return isSerial ? std::unique_lock<std::mutex>() : std::unique_lock(mutex);
  }

private:
  static constexpr size_t smallestBatch = 1 << 10;

  void link(ExprNode* node) {
    if (!isSymbol(*node)) node->next = std::exchange(chainOf(node->place), node);
  }

  /// Operands are older than their users, so going backwards frees whole expressions.
  void sweep() {
    for (ExprNode*& node : std::views::reverse(nodes)) {
      if (node->references.load(std::memory_order_acquire) > 0) continue;
      if (isSymbol(*node)) std::destroy_at(reinterpret_cast<std::string*>(node + 1));
      std::ranges::destroy(operandsOf(node));
      ::operator delete(std::exchange(node, nullptr));
    }
    std::erase(nodes, nullptr);
    nextSweep = 2 * nodes.size() + smallestBatch;
    chains.assign(std::bit_ceil(2 * nextSweep), nullptr);
    for (ExprNode* node : nodes) link(node);
  }

  /// Oldest first.
  std::vector<ExprNode*> nodes;
  size_t nextSweep = smallestBatch;
  std::vector<const ExprNode*> chains = std::vector<const ExprNode*>(2 * smallestBatch);
  std::mutex mutex;
};

Table& table() {
  // Never destroyed, since expressions held by other statics may outlive it.
  static auto* const instance = new Table;
  return *instance;
}

const ExprNode* newSymbol(Op op, std::string name, Type type) {
  auto* node = new (::operator new(sizeof(ExprNode) + sizeof(std::string))) ExprNode;
  node->op = op;
  node->type = type;
  node->stableHash = llvm::xxh3_64bits(name);
  node->symbols = uint64_t{1} << (node->stableHash % 64);
  node->place = mix(0, std::hash<const void*>()(node));
  new (node + 1) std::string(std::move(name));
  std::unique_lock lock = table().lock();
  table().add(node);
  return node;
}

} // namespace

Expr Expr::variable(std::string name, Type type) {
  return Expr(newSymbol(Op::Var, std::move(name), type));
}

Expr Expr::buffer(std::string name, Type element) {
  return Expr(newSymbol(Op::Buffer, std::move(name), element));
}

Expr Expr::make(Op op, Type type, std::span<const Expr> operands, uint64_t bits) {
  uint64_t stableHash = mix(mix(uint64_t(op) + 1, type.kind * 256U + type.bits), bits);
  uint64_t place = stableHash;
  for (const Expr& operand : operands) place = mix(place, ExprHash()(operand));

  Table& nodes = table();
  std::unique_lock lock = nodes.lock();
  for (const ExprNode* old = nodes.chainOf(place); old != nullptr; old = old->next)
    if (old->place == uint32_t(place) && old->op == op && old->type == type && old->bits == bits &&
        std::ranges::equal(operandsOf(old), operands)) {
      Expr found(old);
      found.retain();
      return found;
    }

  checkOperands(op, type, operands);
  for (const Expr& operand : operands)
    if (operand.node->depth >= limits::expressionDepth)
      throw LimitError(concat("an expression is more than ", limits::expressionDepth, " deep"));
  auto* node = new (::operator new(sizeof(ExprNode) + operands.size_bytes())) ExprNode;
  node->op = op;
  node->type = type;
  node->operandCount = operands.size();
  node->bits = bits;
  node->readsMemory = op == Op::Read || op == Op::Load;
  node->stableHash = stableHash;
  node->place = place;
  for (const Expr& operand : operands) {
    const ExprNode& part = *operand.node;
    node->depth = std::max<uint16_t>(node->depth, part.depth + 1);
    node->treeSize = std::min(node->treeSize + part.treeSize, 1U << 30U);
    node->readsMemory |= part.readsMemory;
    node->symbols |= part.symbols;
    node->stableHash = mix(node->stableHash, part.stableHash);
  }
  std::ranges::uninitialized_copy(operands, operandsOf(node));
  nodes.add(node);
  return Expr(node);
}

void Expr::retain() const noexcept {
  if (isSerial)
    node->references.store(node->references.load(std::memory_order_relaxed) + 1,
                           std::memory_order_relaxed);
  else
    node->references.fetch_add(1, std::memory_order_relaxed);
}

void Expr::release() const noexcept {
  if (isSerial)
    node->references.store(node->references.load(std::memory_order_relaxed) - 1,
                           std::memory_order_relaxed);
  else
    node->references.fetch_sub(1, std::memory_order_release);
}

const std::string& Expr::name() const {
  static const std::string none;
  return isSymbol() ? *reinterpret_cast<const std::string*>(node + 1) : none;
}

void promiseSerialExpressions() { isSerial = true; }

} // namespace plumb::internal
