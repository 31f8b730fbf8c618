#pragma once

#include "ir/function.h"

#include <functional>

namespace plumb::internal {

/// Why a value is indeterminate. Computing with one is no fault; it becomes one on reaching an
/// output, an address or a branch. Numbers from `firstTerm` up are terms that say when it is.
namespace flaw {
inline constexpr uint32_t none = 0, uninitialized = 1, poison = 2, race = 3, firstTerm = 4;
FaultKind kindOf(uint32_t flaw);
const char* describe(uint32_t flaw);
} // namespace flaw

/// A scalar: concrete `bits`, or, if `term` is not 0, a term of the symbolic domain.
struct Value {
  uint64_t bits = 0;
  uint32_t term = 0;
  uint32_t flaw = flaw::none;

  [[nodiscard]] bool isSymbolic() const { return term != 0; }
  [[nodiscard]] bool isFalse() const { return term == 0 && bits == 0; }
  [[nodiscard]] bool isTrue() const { return term == 0 && bits != 0; }
  [[nodiscard]] bool isCertainlyFlawed() const {
    return flaw != flaw::none && flaw < flaw::firstTerm;
  }
  /// A bool that says whether the value is indeterminate.
  [[nodiscard]] Value flawed() const {
    return flaw >= flaw::firstTerm ? Value{0, flaw} : Value{flaw != flaw::none ? 1U : 0U};
  }
  [[nodiscard]] Value sound() const { return {bits, term}; }
  bool operator==(const Value&) const = default;
};

/// Lets the interpreter run on data that is not known.
class SymbolicDomain {
public:
  struct Case {
    Value condition;
    std::vector<int64_t> values;
  };

  virtual ~SymbolicDomain() = default;
  /// The operator's value where it is not poison. `operand` is the type of the last operand.
  virtual Value apply(Op op, Type result, Type operand, std::span<const Value> operands) = 0;
  /// For `i32` or `i64` arithmetic that may overflow: the wrapped value, and whether it did. A
  /// domain that cannot tell says that it did not.
  virtual std::pair<Value, Value> applyWrapping(Op op, Type type, Value a, Value b) = 0;
  /// Whether the two are the same value; unlike `==`, NaN is itself and -0 is not +0.
  virtual Value same(Type type, Value a, Value b) = 0;
  /// Every way these integers can turn out. Throws Unsupported if there are too many.
  virtual std::vector<Case> enumerate(Type type, std::span<const Value> values) = 0;
  /// Where the storage with this number starts.
  virtual Value address(int storage) = 0;
  /// The value with this place among all that callees write.
  virtual Value answer(size_t number, Type type) = 0;

  /// While a run lasts: on which data it performs the operation at hand.
  const Value* guard = nullptr;
  /// The `bits` of the expression at hand, as in ir/reassociation.h; and a number for its place.
  uint8_t freedom = 0;
  uint32_t site = 0;
};

/// The operators on Values: concrete where they can be, and with flaws carried along.
class Arithmetic {
public:
  explicit Arithmetic(SymbolicDomain* domain, LanguageRules rules = {})
      : domain(domain), rules(rules) {}

  /// For a unary operator, `b` repeats `a`.
  Value apply(Op op, Type result, Type operand, Value a, Value b);
  /// For `i32` or `i64` arithmetic whose overflow is not assumed absent.
  Value apply(Op op, Type type, Value a, Value b, Overflow overflow);
  /// The scalar whose bytes in memory are the low bytes of `raw`.
  [[nodiscard]] uint64_t fromMemory(Type type, uint64_t raw) const;
  /// A flaw in the arm that is not chosen goes no further.
  Value select(Type type, Value condition, Value a, Value b);
  Value fusedMultiplyAdd(Type type, Value a, Value b, Value c);
  /// `value`, given the flaw `kind` where `condition` holds.
  Value spoil(Value value, Value condition, uint32_t kind);
  Value same(Type type, Value a, Value b);
  Value both(Value a, Value b) { return a.isTrue() ? b : apply(Op::And, boolType, boolType, a, b); }
  Value either(Value a, Value b) {
    return a.isFalse() ? b : apply(Op::Or, boolType, boolType, a, b);
  }
  Value negation(Value a) { return apply(Op::Not, boolType, boolType, a, a); }

  SymbolicDomain* domain;
  LanguageRules rules;
  /// If set, it gives the value that an uninitialised operand has.
  std::function<Value(Type)> undefAs;
  /// Whether a NaN that arithmetic gives has other bits than usual, as it may.
  bool variesNaNs = false;
  /// As in RunOptions. It changes with each use.
  uint64_t roundingNoise = 0;
  /// An uninitialised operand met an operator that cannot give just any result, such as `&`.
  bool narrowedUndef = false;
  /// Exact arithmetic on sound values left its type, so the run is outside what is assumed.
  bool overflowed = false;

  /// Some float in some operation was not a whole number small enough to be exact, so it may have
  /// been rounded.
  bool rounded = false;

private:
  void noteRounding(Op op, Type type, std::initializer_list<uint64_t> values);
  uint64_t withNoise(Op op, Type type, uint64_t a, uint64_t b, uint64_t computed);
  uint32_t merge(uint32_t a, uint32_t b);
  [[nodiscard]] bool mayBeUndef(Value value) const;
  Value settled(Type type, Value value);
  uint64_t withNaNBits(Op op, Type result, uint64_t operand, uint64_t computed) const;

  /// Whether some value is uninitialised on only some data.
  bool hasPartialUndef = false;
};

} // namespace plumb::internal
