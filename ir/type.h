#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace plumb::internal {

/// Wide enough for every value of every integer type.
__extension__ using Wide = __int128;
std::string toString(Wide value);
/// Euclidean: the remainder is never negative. Both give 0 for a zero divisor.
Wide divide(Wide a, Wide b);
Wide modulo(Wide a, Wide b);

struct Type {
  /// The two 16-bit floats come only from MLIR: no text names them, and no code is generated for
  /// them.
  enum Kind : uint8_t { Bool, Int, UInt, Float, BrainFloat };
  Kind kind = Int;
  uint8_t bits = 32;
  uint16_t lanes = 1;

  bool operator==(const Type&) const = default;

  [[nodiscard]] constexpr bool isBool() const { return kind == Bool; }
  [[nodiscard]] constexpr bool isFloat() const { return kind >= Float; }
  /// The bits in a float's significand, with the hidden one.
  [[nodiscard]] constexpr int precision() const {
    return kind == BrainFloat ? 8 : bits == 16 ? 11 : bits == 32 ? 24 : 53;
  }
  [[nodiscard]] constexpr bool isSigned() const { return kind == Int; }
  [[nodiscard]] constexpr bool isInteger() const { return kind == Int || kind == UInt; }
  /// Arithmetic on `i32` and `i64` is taken not to overflow; every other integer type wraps.
  [[nodiscard]] constexpr bool isExact() const { return kind == Int && (bits == 32 || bits == 64); }
  [[nodiscard]] constexpr bool isVector() const { return lanes > 1; }
  [[nodiscard]] constexpr Type withLanes(int n) const { return {kind, bits, uint16_t(n)}; }
  [[nodiscard]] constexpr Type withKind(Kind k) const { return {k, bits, lanes}; }
  [[nodiscard]] constexpr Type element() const { return withLanes(1); }
  /// The size of one lane in memory.
  [[nodiscard]] constexpr int bytes() const {
    return bits <= 8 ? 1 : bits <= 16 ? 2 : bits <= 32 ? 4 : 8;
  }
  [[nodiscard]] constexpr Wide min() const { return isSigned() ? -(Wide{1} << (bits - 1)) : 0; }
  [[nodiscard]] constexpr Wide max() const {
    return (Wide{1} << (bits - (isSigned() ? 1 : 0))) - 1;
  }
  [[nodiscard]] constexpr bool holds(Wide value) const { return min() <= value && value <= max(); }
  [[nodiscard]] constexpr bool holds(Type t) const { return holds(t.min()) && holds(t.max()); }

  [[nodiscard]] std::string str() const;
  /// Reads `u8`, `f32x4` and the like.
  static std::optional<Type> parse(std::string_view name);
};

inline constexpr Type boolType{Type::Bool, 1};
inline constexpr Type u8{Type::UInt, 8};
inline constexpr Type u16{Type::UInt, 16};
inline constexpr Type u32{Type::UInt, 32};
inline constexpr Type u64{Type::UInt, 64};
inline constexpr Type i8{Type::Int, 8};
inline constexpr Type i16{Type::Int, 16};
inline constexpr Type i32{Type::Int, 32};
inline constexpr Type i64{Type::Int, 64};
inline constexpr Type f16{Type::Float, 16};
inline constexpr Type bf16{Type::BrainFloat, 16};
inline constexpr Type f32{Type::Float, 32};
inline constexpr Type f64{Type::Float, 64};

} // namespace plumb::internal
