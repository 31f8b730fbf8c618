#include "fuzz/soundness/edge_values.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace plumb::internal {
namespace {

using llvm::APFloat;

uint64_t truncated(const PassedType& type, uint64_t bits) {
  return bits & llvm::maskTrailingOnes<uint64_t>(type.bits);
}

uint64_t bitsOf(const APFloat& value) { return value.bitcastToAPInt().getZExtValue(); }

uint64_t rounded(const PassedType& type, double value) {
  APFloat result(value);
  bool isInexact = false;
  result.convert(*type.floats, APFloat::rmNearestTiesToEven, &isInexact);
  return bitsOf(result);
}

/// Without its sign.
uint64_t edgeFloat(const PassedType& type, Random& random) {
  const llvm::fltSemantics& format = *type.floats;
  int precision = int(APFloat::semanticsPrecision(format));
  uint64_t infinity = bitsOf(APFloat::getInf(format));
  switch (random.between(0, 7)) {
  case 0: return 0;
  case 1: return infinity | random.bits() >> unsigned(65 - precision) | 1U;
  case 2: return bitsOf(APFloat::getQNaN(format));
  case 3:
    return random.pick<uint64_t>(
        {1, infinity, infinity - 1, bitsOf(APFloat::getSmallestNormalized(format))});
  case 4: return rounded(type, random.between(0, 5) + 0.5) - random.between(0, 1);
  case 5: {
    int exponent = random.pick({0, 7, 8, 15, 31, 32, 63, precision - 1, precision});
    return rounded(type, std::ldexp(1, exponent)) + random.between(-1, 1);
  }
  default: return rounded(type, random.between(1, 1'000'000) / 9973.0);
  }
}

uint64_t edgeInteger(const PassedType& type, Random& random) {
  unsigned power =
      random.oneIn(2) ? type.bits - 1 : random.pick<unsigned>({5, 7, 8, 15, 16, 24, 31, 32, 53});
  uint64_t value = (uint64_t{1} << power) + random.between(-2, 1);
  return random.oneIn(4) ? -value : value;
}

} // namespace

uint64_t smallValue(const PassedType& type, Random& random) {
  int value = random.between(-4, 12);
  return type.floats != nullptr ? rounded(type, value) : truncated(type, value);
}

uint64_t edgeValue(const PassedType& type, Random& random) {
  if (random.oneIn(4)) return smallValue(type, random);
  if (random.oneIn(5)) return truncated(type, random.bits());
  if (type.floats == nullptr)
    return truncated(type, random.oneIn(4) ? random.between(-1, 1) : edgeInteger(type, random));
  uint64_t sign = random.bits() & uint64_t{1} << (type.bits - 1);
  return truncated(type, sign | edgeFloat(type, random));
}

bool isNan(const PassedType& type, uint64_t bits) {
  return type.floats != nullptr &&
         APFloat(*type.floats, llvm::APInt(type.bits, truncated(type, bits))).isNaN();
}

std::string literalOf(const PassedType& type, uint64_t bits) {
  if (type.floats != nullptr) return "0x" + llvm::utohexstr(truncated(type, bits));
  return std::to_string(type.bits == 1 ? int64_t(bits & 1U) : llvm::SignExtend64(bits, type.bits));
}

} // namespace plumb::internal
