#include "ir/semantics.h"

#include "ir/error.h"
#include "ir/typing.h"

#include <llvm/ADT/APFloat.h>

#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace plumb::internal {
namespace {

Computed truth(bool value) { return {value ? 1U : 0U}; }

[[noreturn]] void notComputable(Op op) {
  throw std::logic_error(concat("'", spelling(op), "' is not a scalar operator"));
}

const llvm::fltSemantics& formatOf(Type half) {
  return half.kind == Type::BrainFloat ? llvm::APFloat::BFloat() : llvm::APFloat::IEEEhalf();
}
llvm::APFloat halfOf(Type type, uint64_t bits) {
  return {formatOf(type), llvm::APInt(16, uint16_t(bits))};
}
uint64_t bitsOf(const llvm::APFloat& half) { return half.bitcastToAPInt().getZExtValue(); }

Computed convert(Type to, Type from, uint64_t a) {
  if (!from.isFloat()) {
    Wide value = toInteger(from, a);
    if (to.isBool()) return truth(value != 0);
    if (to.isInteger()) return {fromInteger(to, value)};
    if (to.bits == 16) {
      llvm::APFloat half(formatOf(to));
      half.convertFromAPInt(llvm::APInt(64, a), from.isSigned(),
                            llvm::APFloat::rmNearestTiesToEven);
      return {bitsOf(half)};
    }
    return {fromFloat(to, to.bits == 32 ? double(float(value)) : double(value))};
  }
  double value = toFloat(from, a);
  if (to.isBool()) return truth(value != 0);
  if (to.isFloat()) return {fromFloat(to, value)};
  if (std::isnan(value)) return {0};
  if (value <= double(to.min())) return {fromInteger(to, to.min())};
  return {fromInteger(to, value >= double(to.max()) ? to.max() : Wide(value))};
}

template <class F> Computed onFloats(Op op, Type type, F a, F b) {
  auto result = [&](F value) { return Computed{fromFloat(type, value)}; };
  switch (op) {
  case Op::Add: return result(a + b);
  case Op::Sub: return result(a - b);
  case Op::Mul: return result(a * b);
  case Op::Div: return result(a / b);
  case Op::Mod: return result(a - b * std::floor(a / b));
  case Op::Min: return result(a < b ? a : b);
  case Op::Max: return result(b < a ? a : b);
  case Op::Eq: return truth(a == b);
  case Op::Ne: return truth(a != b);
  case Op::Lt: return truth(a < b);
  case Op::Le: return truth(a <= b);
  case Op::Neg: return result(-a);
  case Op::Abs: return result(std::fabs(a));
  case Op::Sqrt: return result(std::sqrt(a));
  case Op::Floor: return result(std::floor(a));
  case Op::Ceil: return result(std::ceil(a));
  case Op::Exp: return result(std::exp(a));
  case Op::Exp2: return result(std::exp2(a));
  case Op::Expm1: return result(std::expm1(a));
  case Op::Log2: return result(std::log2(a));
  case Op::Log10: return result(std::log10(a));
  case Op::Log1p: return result(std::log1p(a));
  case Op::Cbrt: return result(std::cbrt(a));
  case Op::Erf: return result(std::erf(a));
  case Op::Sin: return result(std::sin(a));
  case Op::Cos: return result(std::cos(a));
  case Op::Tan: return result(std::tan(a));
  case Op::Asin: return result(std::asin(a));
  case Op::Acos: return result(std::acos(a));
  case Op::Atan: return result(std::atan(a));
  case Op::Sinh: return result(std::sinh(a));
  case Op::Cosh: return result(std::cosh(a));
  case Op::Tanh: return result(std::tanh(a));
  case Op::Asinh: return result(std::asinh(a));
  case Op::Acosh: return result(std::acosh(a));
  case Op::Atanh: return result(std::atanh(a));
  case Op::Erfc: return result(std::erfc(a));
  case Op::Atan2: return result(std::atan2(a, b));
  case Op::Pow: return result(std::pow(a, b));
  case Op::TruncRem: return result(std::fmod(a, b));
  case Op::Log: return result(std::log(a));
  default: notComputable(op);
  }
}

Computed onIntegers(Op op, Type result, Type type, uint64_t aBits, uint64_t bBits) {
  Wide a = toInteger(type, aBits);
  Wide b = toInteger(type, bBits);
  auto wrapped = [&](Wide value) { return Computed{fromInteger(result, value)}; };
  auto exact = [&](Wide value) {
    uint64_t bits = fromInteger(result, value);
    return Computed{bits, false, result.isExact() && Wide{int64_t(bits)} != value};
  };
  switch (op) {
  case Op::Add: return exact(a + b);
  case Op::Sub: return exact(a - b);
  case Op::Mul: return type.isSigned() ? exact(a * b) : wrapped(Wide{aBits * bBits});
  case Op::Div: return exact(divide(a, b));
  case Op::Mod: return wrapped(modulo(a, b));
  case Op::TruncDiv: return wrapped(b == 0 ? 0 : a / b);
  case Op::TruncRem: return wrapped(b == 0 ? 0 : a % b);
  case Op::Min: return {a < b ? aBits : bBits};
  case Op::Max: return {a < b ? bBits : aBits};
  case Op::And: return {aBits & bBits};
  case Op::Or: return {aBits | bBits};
  case Op::Xor: return {aBits ^ bBits};
  case Op::Not: return wrapped(-1 - a);
  case Op::Shl:
  case Op::Shr:
    if (b < 0 || b >= type.bits) return {0, true};
    return wrapped(op == Op::Shl ? Wide{aBits << bBits} : a >> bBits);
  case Op::Eq: return truth(a == b);
  case Op::Ne: return truth(a != b);
  case Op::Lt: return truth(a < b);
  case Op::Le: return truth(a <= b);
  case Op::Abs: return wrapped(a < 0 ? -a : a);
  // A run needs some one function.
  case Op::Uninterpreted:
    return {std::rotl(aBits * 0x9E3779B97F4A7C15ULL, 29) + bBits * 0xD6E8FEB86659FD93ULL};
  default: notComputable(op);
  }
}

} // namespace

uint64_t fromFloat(Type type, double value) {
  if (type.bits == 16) {
    llvm::APFloat half(std::isnan(value) ? NAN : value);
    bool losesInformation = false;
    half.convert(formatOf(type), llvm::APFloat::rmNearestTiesToEven, &losesInformation);
    return bitsOf(half);
  }
  if (std::isnan(value)) return type.bits == 32 ? 0x7FC00000U : 0x7FF8000000000000U;
  return type.bits == 32 ? std::bit_cast<uint32_t>(float(value)) : std::bit_cast<uint64_t>(value);
}

double toFloat(Type type, uint64_t bits) {
  if (type.bits == 16) return halfOf(type, bits).convertToDouble();
  return type.bits == 32 ? std::bit_cast<float>(uint32_t(bits)) : std::bit_cast<double>(bits);
}

uint64_t fromRaw(Type type, uint64_t raw) {
  return type.isFloat() ? fromFloat(type, toFloat(type, raw)) : fromInteger(type, raw);
}

std::string showScalar(Type type, uint64_t bits) {
  if (type.isBool()) return bits != 0 ? "true" : "false";
  if (type.isInteger()) return toString(toInteger(type, bits));
  std::array<char, 40> digits{};
  double value = toFloat(type, bits);
  auto end = type.bits <= 32 ? std::to_chars(digits.begin(), digits.end(), float(value))
                             : std::to_chars(digits.begin(), digits.end(), value);
  std::string text(digits.begin(), end.ptr);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

uint64_t fusedMultiplyAdd(Type type, uint64_t a, uint64_t b, uint64_t c) {
  if (type.bits == 64)
    return fromFloat(type, std::fma(toFloat(type, a), toFloat(type, b), toFloat(type, c)));
  if (type.bits == 32)
    return fromFloat(
        type, std::fma(float(toFloat(type, a)), float(toFloat(type, b)), float(toFloat(type, c))));
  llvm::APFloat result = halfOf(type, a);
  result.fusedMultiplyAdd(halfOf(type, b), halfOf(type, c), llvm::APFloat::rmNearestTiesToEven);
  return fromRaw(type, bitsOf(result));
}

Computed compute(Op op, Type result, Type operand, uint64_t a, uint64_t b) {
  if (op == Op::Cast) return convert(result, operand, a);
  if (op == Op::Bitcast) return {fromRaw(result, a)};
  if (!operand.isFloat()) return onIntegers(op, result, operand, a, b);
  if (operand.bits == 64) return onFloats(op, result, toFloat(operand, a), toFloat(operand, b));
  // A float has over twice a half's precision, so rounding twice does a half no harm.
  return onFloats(op, result, float(toFloat(operand, a)), float(toFloat(operand, b)));
}

} // namespace plumb::internal
