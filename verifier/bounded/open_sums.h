#pragma once

#include "ir/interp/value.h"

#include <llvm/ADT/DenseMap.h>

namespace plumb::internal {

/// Symbolic data in which a float reduction whose order is open is known only by its terms.
///
///     BEFORE: reduce(acc, [a, b])       AFTER: (a + b) + acc
///
/// Each of BEFORE's is a new unknown. AFTER gets that unknown where it has combined the same terms,
/// since BEFORE may have taken that very order. So to agree here is a proof, but to differ is not.
class OpenSums final : public SymbolicDomain {
public:
  /// Unless reductions `areRepeated`, all that one instruction sums up is one reduction.
  OpenSums(SymbolicDomain& inner, bool areRepeated, std::function<Value(Type)> fresh)
      : inner(inner), areRepeated(areRepeated), fresh(std::move(fresh)) {}

  Value apply(Op op, Type result, Type operand, std::span<const Value> operands) override;
  std::pair<Value, Value> applyWrapping(Op op, Type type, Value a, Value b) override {
    return inner.applyWrapping(op, type, a, b);
  }
  Value same(Type type, Value a, Value b) override { return inner.same(type, a, b); }
  std::vector<Case> enumerate(Type type, std::span<const Value> values) override {
    return inner.enumerate(type, values);
  }
  Value address(int storage) override { return inner.address(storage); }
  Value answer(size_t number, Type type) override { return inner.answer(number, type); }

  /// Which side is running.
  bool isBefore = true;

private:
  /// Two sums of the terms' hashes, which no order changes; then their count, and what they are.
  using Key = std::tuple<uint64_t, uint64_t, uint64_t>;
  struct Terms {
    std::array<uint64_t, 2> hashes{};
    uint32_t count = 0;
    Op op = Op::Add;
    /// -0 changes no sum, and neither does a second +0.
    bool hasPlusZero = false;

    [[nodiscard]] Key key(Type type) const;
  };
  struct Partial {
    Terms terms;
    uint32_t site = 0;
    /// BEFORE uses it as one term of another reduction, which may not take it apart.
    bool isTerm = false;
  };
  struct Unknown {
    Value value;
    /// What AFTER's own order gives. Another order may give something else.
    std::optional<Value> computed;
  };

  static Terms single(Op op, Type type, Value value);
  static Terms joined(Terms a, const Terms& b);
  Partial* partialOf(Op op, Value value);
  Value stepOfBefore(Op op, Type type, Value a, Value b);
  Value stepOfAfter(Op op, Type type, Value a, Value b, Value computed);

  SymbolicDomain& inner;
  bool areRepeated;
  std::function<Value(Type)> fresh;
  llvm::DenseMap<Key, Unknown> unknowns;
  /// Each by its term: reductions so far; and what BEFORE computes in a fixed order, with whether
  /// it may fuse that wherever it does.
  llvm::DenseMap<uint32_t, Partial> partials;
  llvm::DenseMap<uint32_t, bool> ordered;
};

} // namespace plumb::internal
