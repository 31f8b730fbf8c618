#pragma once

#include "ir/error.h"
#include "ir/interp/interpreter.h"

#include <llvm/ADT/DenseMap.h>

namespace plumb::internal {

/// Symbolic data that only numbers each distinct computation. It knows no algebra, so it is many
/// times faster than terms; and most loop transformations compute the very same things.
class PlainDomain final : public SymbolicDomain {
public:
  Value fresh() { return {0, next++}; }

  Value apply(Op op, Type result, Type operand, std::span<const Value> operands) override {
    std::array<uint32_t, 3> in{};
    for (size_t i = 0; i < operands.size(); ++i)
      in[i] = operands[i].isSymbolic() ? operands[i].term : intern({operands[i].bits, 0}).term;
    if (op == Op::Select && in[1] == in[2]) return operands[1];
    if ((op == Op::Add || op == Op::Mul) && in[1] < in[0]) std::swap(in[0], in[1]);
    uint32_t kind =
        1U + (uint32_t(op) << 24U | uint32_t(result.kind) << 21U | uint32_t(result.bits) << 12U |
              uint32_t(operand.kind) << 9U | uint32_t(operand.bits) << 1U);
    return intern({uint64_t{in[0]} << 32U | in[1], uint64_t{in[2]} << 32U | kind});
  }

  std::pair<Value, Value> applyWrapping(Op op, Type type, Value a, Value b) override {
    return {apply(op, type, type, std::array{a, b}), {}};
  }

  Value same(Type type, Value a, Value b) override {
    return a == b ? Value{1} : apply(Op::Const, boolType, type, std::array{a, b});
  }
  std::vector<Case> enumerate(Type /*type*/, std::span<const Value> /*values*/) override {
    throw Unsupported("an address depends on the data");
  }
  Value address(int storage) override { return intern({uint64_t(storage), 2}); }
  Value answer(size_t number, Type type) override {
    return intern({number == undefAnswer(type) ? number + (++undefUses << 16U) : number, 4});
  }

  /// Each use of an uninitialised value is another unknown, and this counts them.
  size_t undefUses = 0;

private:
  /// An operation's second half is odd.
  Value intern(std::pair<uint64_t, uint64_t> key) {
    auto [found, added] = numbers.try_emplace(key, next);
    next += added ? 1 : 0;
    return {0, found->second};
  }

  llvm::DenseMap<std::pair<uint64_t, uint64_t>, uint32_t> numbers;
  uint32_t next = flaw::firstTerm;
};

} // namespace plumb::internal
