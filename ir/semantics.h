#pragma once

#include "ir/expr.h"

#include <cmath>

/// What each operator means on concrete scalars. A scalar is 64 bits: an integer extended by
/// its type's signedness, a boolean as 0 or 1, a float's IEEE bits with one NaN for all.
namespace plumb::internal {

inline uint64_t fromInteger(Type type, Wide value) {
  unsigned spare = 64U - type.bits;
  uint64_t top = uint64_t(value) << spare;
  return type.isSigned() ? uint64_t(int64_t(top) >> spare) : top >> spare;
}
inline Wide toInteger(Type type, uint64_t bits) {
  return type.isSigned() ? Wide{int64_t(bits)} : Wide{bits};
}
uint64_t fromFloat(Type type, double value);
double toFloat(Type type, uint64_t bits);
/// The scalar whose bytes in memory are the low bytes of `raw`.
uint64_t fromRaw(Type type, uint64_t raw);
inline bool isNaNScalar(Type type, uint64_t bits) {
  return type.isFloat() && std::isnan(toFloat(type, bits));
}
/// Whether the two are one value, as any two NaNs are.
inline bool sameScalar(Type type, uint64_t a, uint64_t b) {
  return a == b || (isNaNScalar(type, a) && isNaNScalar(type, b));
}
/// The shortest text that reads back as the same scalar.
std::string showScalar(Type type, uint64_t bits);

struct Computed {
  uint64_t bits = 0;
  bool poison = false;
  /// Exact arithmetic left its type. `bits` holds the wrapped value.
  bool overflow = false;
};

/// Applies a unary or binary operator whose first operand is an `operand`.
Computed compute(Op op, Type result, Type operand, uint64_t a, uint64_t b);
/// `a * b + c`, rounded once.
uint64_t fusedMultiplyAdd(Type type, uint64_t a, uint64_t b, uint64_t c);

} // namespace plumb::internal
