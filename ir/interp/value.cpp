#include "ir/interp/value.h"

#include "ir/semantics.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace plumb::internal {
namespace {

uint32_t flawWhen(Value condition, uint32_t kind) {
  return condition.isSymbolic() ? condition.term : condition.isTrue() ? kind : flaw::none;
}

bool isUnary(Op op) {
  return op == Op::Cast || op == Op::Bitcast || op == Op::Not || (op >= Op::Neg && op <= Op::Log);
}

/// Whether one operand that may be anything lets the result be anything.
bool keepsUndef(Op op, Type result, Type operand) {
  if (op == Op::Cast) return !result.isFloat() && !operand.isFloat() && result.bits <= operand.bits;
  return op == Op::Add || op == Op::Sub || op == Op::Xor || op == Op::Not || op == Op::Neg ||
         op == Op::Bitcast;
}

} // namespace

FaultKind flaw::kindOf(uint32_t flaw) {
  return flaw == poison ? FaultKind::Poison
         : flaw == race ? FaultKind::Race
                        : FaultKind::Uninitialized;
}

const char* flaw::describe(uint32_t flaw) {
  return flaw == poison ? "poison"
         : flaw == race ? "a value left by racing stores"
                        : "an uninitialised value";
}

uint32_t Arithmetic::merge(uint32_t a, uint32_t b) {
  if (a == flaw::none || a == b) return b;
  if (b == flaw::none || a < flaw::firstTerm) return a;
  return b < flaw::firstTerm ? b : flawWhen(either({0, a}, {0, b}), flaw::poison);
}

Value Arithmetic::spoil(Value value, Value condition, uint32_t kind) {
  value.flaw = merge(merge(value.flaw, condition.flaw), flawWhen(condition, kind));
  return value;
}

void Arithmetic::noteRounding(Op op, Type type, std::initializer_list<uint64_t> values) {
  rounded = op == Op::Div || op == Op::Sqrt || isLibraryFunction(op) ||
            std::ranges::any_of(values, [&](uint64_t bits) {
              double size = std::fabs(toFloat(type, bits));
              return size != std::floor(size) ||
                     size >= double(uint64_t{1} << unsigned(type.precision()));
            });
}

uint64_t Arithmetic::withNoise(Op op, Type type, uint64_t a, uint64_t b, uint64_t computed) {
  constexpr int bitsOfNoise = 6;
  double value = toFloat(type, computed);
  bool rounds = (op >= Op::Add && op <= Op::Div) || op == Op::Sqrt || isLibraryFunction(op);
  if (!rounds || !std::isfinite(value)) return computed;
  // A sum that cancels would have been rounded in another order.
  double size = op == Op::Add || op == Op::Sub
                    ? std::max(std::fabs(toFloat(type, a)), std::fabs(toFloat(type, b)))
                    : value;
  roundingNoise = roundingNoise * 6364136223846793005ULL + 1442695040888963407ULL;
  double error = std::ldexp(double(int64_t(roundingNoise)), bitsOfNoise - type.precision() - 62);
  return size == 0 ? computed : fromFloat(type, value + size * error);
}

uint64_t Arithmetic::fromMemory(Type type, uint64_t raw) const {
  return fromRaw(rules.keepsNaNBits && type.isFloat() ? type.withKind(Type::UInt) : type, raw);
}

uint64_t Arithmetic::withNaNBits(Op op, Type result, uint64_t operand, uint64_t computed) const {
  if (!isNaNScalar(result, computed)) return computed;
  uint64_t sign = uint64_t{1} << (result.bits - 1U);
  switch (op) {
  case Op::Bitcast: return fromMemory(result, operand);
  case Op::Neg: return operand ^ sign;
  case Op::Abs: return operand & ~sign;
  default:
    return variesNaNs ? computed ^ (sign | (sign - 1) >> (result.bits - result.precision() + 1U))
                      : computed;
  }
}

bool Arithmetic::mayBeUndef(Value value) const {
  return value.flaw == flaw::uninitialized || (hasPartialUndef && value.flaw >= flaw::firstTerm);
}

Value Arithmetic::settled(Type type, Value value) {
  return undefAs && value.flaw == flaw::uninitialized ? undefAs(type) : value;
}

Value Arithmetic::apply(Op op, Type type, Value a, Value b, Overflow overflow) {
  narrowedUndef |= (mayBeUndef(a) || mayBeUndef(b)) && !keepsUndef(op, type, type);
  a = settled(type, a);
  b = settled(type, b);
  Value value, leaves;
  if (a.isSymbolic() || b.isSymbolic()) {
    std::tie(value, leaves) = domain->applyWrapping(op, type, a.sound(), b.sound());
  } else {
    Computed computed = compute(op, type, type, a.bits, b.bits);
    value.bits = computed.bits;
    leaves.bits = computed.overflow ? 1 : 0;
  }
  value.flaw = merge(a.flaw, b.flaw);
  return overflow == Overflow::Poison ? spoil(value, leaves, flaw::poison) : value;
}

Value Arithmetic::fusedMultiplyAdd(Type type, Value a, Value b, Value c) {
  narrowedUndef |= mayBeUndef(a) || mayBeUndef(b);
  for (Value* operand : {&a, &b, &c}) *operand = settled(type, *operand);
  Value value;
  if ((a.term | b.term | c.term) != 0)
    value = domain->apply(Op::Fma, type, type, std::array{a.sound(), b.sound(), c.sound()});
  else
    value.bits =
        withNaNBits(Op::Fma, type, 0, internal::fusedMultiplyAdd(type, a.bits, b.bits, c.bits));
  if (roundingNoise != 0 && !value.isSymbolic())
    value.bits = withNoise(Op::Add, type, value.bits, c.bits, value.bits);
  if (!rounded) noteRounding(Op::Fma, type, {a.bits, b.bits, c.bits, value.bits});
  value.flaw = merge(merge(a.flaw, b.flaw), c.flaw);
  return value;
}

Value Arithmetic::apply(Op op, Type result, Type operand, Value a, Value b) {
  // A run on all data stands for every such function, so it may not compute with one.
  if (op == Op::Uninterpreted && domain != nullptr) {
    Value value = domain->apply(op, result, operand, std::array{a.sound(), b.sound()});
    value.flaw = merge(a.flaw, b.flaw);
    return value;
  }
  if ((a.term | b.term | a.flaw | b.flaw) == 0) {
    Computed computed = compute(op, result, operand, a.bits, b.bits);
    overflowed |= computed.overflow;
    if (!rounded && result.isFloat() && result == operand)
      noteRounding(op, result, {a.bits, b.bits, computed.bits});
    if (roundingNoise != 0 && result.isFloat() && result == operand)
      computed.bits = withNoise(op, result, a.bits, b.bits, computed.bits);
    if (rules.keepsNaNBits) computed.bits = withNaNBits(op, result, a.bits, computed.bits);
    return {computed.bits, 0, computed.poison ? flaw::poison : flaw::none};
  }
  if (mayBeUndef(a) || mayBeUndef(b)) {
    // Both may be the same value, as in `u - u`.
    narrowedUndef |= !keepsUndef(op, result, operand) || (!isUnary(op) && a.flaw == b.flaw);
    if (undefAs && (a.flaw == flaw::uninitialized || b.flaw == flaw::uninitialized))
      return apply(op, result, operand, settled(operand, a), settled(operand, b));
  }
  Value value{0, 0, merge(a.flaw, b.flaw)};
  if (value.isCertainlyFlawed()) return value;
  uint32_t inherited = value.flaw;
  std::array operands{a.sound(), b.sound()};
  if (!a.isSymbolic() && !b.isSymbolic())
    value.bits = compute(op, result, operand, a.bits, b.bits).bits;
  else
    value = domain->apply(op, result, operand, std::span(operands).first(isUnary(op) ? 1 : 2));
  if (rules.keepsNaNBits && !a.isSymbolic() && !b.isSymbolic())
    value.bits = withNaNBits(op, result, a.bits, value.bits);
  value.flaw = inherited;
  if (op != Op::Shl && op != Op::Shr) return value;
  Value amount = apply(Op::Cast, u64, operand, operands[1], operands[1]);
  return spoil(value, apply(Op::Le, boolType, u64, {operand.bits}, amount), flaw::poison);
}

Value Arithmetic::select(Type type, Value condition, Value a, Value b) {
  narrowedUndef |= mayBeUndef(condition);
  condition = settled(boolType, condition);
  Value chosen = condition.isTrue() ? a : b;
  if (condition.isSymbolic()) {
    if ((a.flaw == flaw::uninitialized) != (b.flaw == flaw::uninitialized)) {
      hasPartialUndef = true;
      a = settled(type, a);
      b = settled(type, b);
    }
    chosen =
        domain->apply(Op::Select, type, type, std::array{condition.sound(), a.sound(), b.sound()});
    chosen.flaw = a.flaw == b.flaw
                      ? a.flaw
                      : flawWhen(select(boolType, condition.sound(), a.flawed(), b.flawed()),
                                 flaw::uninitialized);
  }
  chosen.flaw = merge(condition.flaw, chosen.flaw);
  return chosen;
}

Value Arithmetic::same(Type type, Value a, Value b) {
  if (a.isSymbolic() || b.isSymbolic()) return domain->same(type, a.sound(), b.sound());
  return {sameScalar(type, a.bits, b.bits) ? 1U : 0U};
}

} // namespace plumb::internal
