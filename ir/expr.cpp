#include "ir/expr.h"

#include "ir/error.h"
#include "ir/limits.h"
#include "ir/typing.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Compiler.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>

namespace plumb::internal {
namespace {

constexpr size_t mostSpareOperands = 3;

bool isSerial = false;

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

  /// Most nodes die young, so the room of one that just died is still in the processor's cache.
  void* takeRoom(size_t operands) {
    if (operands >= spare.size() || spare[operands].count == 0)
      return ::operator new(sizeof(ExprNode) + operands * sizeof(Expr));
    return spare[operands].rooms[--spare[operands].count];
  }

  void returnRoom(void* room, size_t operands) {
    if (LLVM_ADDRESS_SANITIZER_BUILD || operands >= spare.size() ||
        spare[operands].count == spare[operands].rooms.size())
      ::operator delete(room);
    else
      spare[operands].rooms[spare[operands].count++] = room;
  }

  std::unique_lock<std::mutex> lock() {
    return isSerial ? std::unique_lock<std::mutex>() : std::unique_lock(mutex);
  }

private:
  struct Spare {
    size_t count = 0;
    std::array<void*, 1024> rooms;
  };
  using Chains = std::vector<const ExprNode*>;
  void link(const ExprNode* node) { node->next = std::exchange(chainOf(node->place), node); }

  Chains chains = Chains(1 << 12);
  size_t count = 0;
  /// By the number of operands.
  std::array<Spare, mostSpareOperands + 1> spare;
  std::mutex mutex;
};

/// False if its last reference has gone, and it only waits to leave the table.
bool retainIfAlive(const ExprNode& node) {
  uint32_t count = node.references.load(std::memory_order_relaxed);
  if (isSerial) {
    node.references.store(count + 1, std::memory_order_relaxed);
    return true;
  }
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

std::span<Expr> operandsOf(const ExprNode* node) {
  return {reinterpret_cast<Expr*>(const_cast<ExprNode*>(node) + 1), node->operandCount};
}

const ExprNode* newSymbol(Op op, std::string name, Type type) {
  auto* node = new (::operator new(sizeof(ExprNode) + sizeof(std::string))) ExprNode;
  node->op = op;
  node->type = type;
  node->stableHash = llvm::xxh3_64bits(name);
  node->symbols = uint64_t{1} << (node->stableHash % 64);
  new (node + 1) std::string(std::move(name));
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
        std::ranges::equal(operandsOf(old), operands) && retainIfAlive(*old))
      return Expr(old);

  checkOperands(op, type, operands);
  for (const Expr& operand : operands)
    if (operand.node->depth >= limits::expressionDepth)
      throw LimitError(concat("an expression is more than ", limits::expressionDepth, " deep"));
  auto* node = new (nodes.takeRoom(operands.size())) ExprNode;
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

void Expr::release() noexcept {
  uint32_t before = 0;
  if (isSerial) {
    before = node->references.load(std::memory_order_relaxed);
    node->references.store(before - 1, std::memory_order_relaxed);
  } else {
    before = node->references.fetch_sub(1, std::memory_order_acq_rel);
  }
  if (before == 1) destroy();
}

[[gnu::noinline]] void Expr::destroy() noexcept {
  auto* room = const_cast<ExprNode*>(node);
  if (isSymbol()) {
    std::destroy_at(&name());
    ::operator delete(room);
    return;
  }
  // The operands may die too, which must wait until the table is unlocked.
  llvm::SmallVector<Expr, mostSpareOperands> orphans;
  std::unique_lock lock = table().lock();
  table().remove(node);
  std::ranges::move(operandsOf(node), std::back_inserter(orphans));
  table().returnRoom(room, orphans.size());
}

const std::string& Expr::name() const {
  static const std::string none;
  return isSymbol() ? *reinterpret_cast<const std::string*>(node + 1) : none;
}

void promiseSerialExpressions() { isSerial = true; }

std::optional<int64_t> Expr::asInt() const {
  if (!is(Op::Const) || type().isFloat()) return std::nullopt;
  if (!type().isSigned() && int64_t(bits()) < 0) return std::nullopt;
  return int64_t(bits());
}

} // namespace plumb::internal
