#include "ir/expr.h"

#include "ir/error.h"
#include "ir/limits.h"
#include "ir/typing.h"

#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <memory>
#include <mutex>

namespace plumb::internal {
namespace {

uint64_t mix(uint64_t seed, uint64_t value) {
  uint64_t mixed = (seed ^ value) * 0x9E3779B97F4A7C15ULL + (seed >> 7U);
  return mixed ^ (mixed >> 31U);
}

/// Every node but the symbols, chained through `next`.
class Table {
public:
  const ExprNode*& chainOf(uint32_t place) { return chains[place & (chains.size() - 1)]; }

  void add(const ExprNode* node) {
    if (++count > chains.size())
      for (const ExprNode* moved : std::exchange(chains, Chains(4 * chains.size())))
        while (moved != nullptr) link(std::exchange(moved, moved->next));
    link(node);
  }

  void remove(const ExprNode* node) {
    const ExprNode** at = &chainOf(node->place);
    while (*at != node) at = &(*at)->next;
    *at = node->next;
    --count;
  }

  std::mutex mutex;

private:
  using Chains = std::vector<const ExprNode*>;
  void link(const ExprNode* node) { node->next = std::exchange(chainOf(node->place), node); }

  Chains chains = Chains(1 << 12);
  size_t count = 0;
};

/// False if its last reference has gone, and it only waits to leave the table.
bool retain(const ExprNode& node) {
  uint32_t count = node.references.load(std::memory_order_relaxed);
  while (count > 0)
    if (node.references.compare_exchange_weak(count, count + 1, std::memory_order_relaxed))
      return true;
  return false;
}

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

Expr Expr::make(Op op, Type type, std::span<const Expr> operands, uint64_t bits) {
  uint64_t stableHash = mix(mix(uint64_t(op) + 1, type.kind * 256U + type.bits), bits);
  uint64_t place = stableHash;
  for (const Expr& operand : operands) place = mix(place, ExprHash()(operand));

  std::scoped_lock lock(table().mutex);
  for (const ExprNode* old = table().chainOf(place); old != nullptr; old = old->next)
    if (old->place == uint32_t(place) && old->op == op && old->type == type && old->bits == bits &&
        std::ranges::equal(old->operands, operands) && retain(*old))
      return Expr(old);

  checkOperands(op, type, operands);
  auto node = std::make_unique<ExprNode>();
  node->op = op;
  node->type = type;
  node->bits = bits;
  node->readsMemory = op == Op::Read || op == Op::Load;
  node->stableHash = stableHash;
  node->place = place;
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
  node->operands.assign(operands.begin(), operands.end());
  table().add(node.get());
  return Expr(node.release());
}

void Expr::destroy() noexcept {
  if (!isSymbol()) {
    std::scoped_lock lock(table().mutex);
    table().remove(node);
  }
  delete node;
}

std::optional<int64_t> Expr::asInt() const {
  if (!is(Op::Const) || type().isFloat()) return std::nullopt;
  if (!type().isSigned() && int64_t(bits()) < 0) return std::nullopt;
  return int64_t(bits());
}

} // namespace plumb::internal
