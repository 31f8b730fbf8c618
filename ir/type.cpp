#include "ir/type.h"

#include "ir/error.h"
#include "ir/limits.h"

#include <llvm/ADT/StringRef.h>

namespace plumb::internal {

std::string toString(Wide value) {
  std::string digits;
  for (Wide rest = value; digits.empty() || rest != 0; rest /= 10)
    digits.insert(digits.begin(), char('0' + (value < 0 ? -(rest % 10) : rest % 10)));
  return value < 0 ? "-" + digits : digits;
}

Wide modulo(Wide a, Wide b) {
  if (b == 0) return 0;
  // 128-bit division is a library call, and the interpreter divides in its inner loop.
  Wide rest = a == int64_t(a) && b == int64_t(b) && b > 0 ? int64_t(a) % int64_t(b) : a % b;
  return rest >= 0 ? rest : rest + (b < 0 ? -b : b);
}

Wide divide(Wide a, Wide b) {
  if (b == 0) return 0;
  if (a == int64_t(a) && b == int64_t(b) && b > 0)
    return int64_t(a) / int64_t(b) - (int64_t(a) % int64_t(b) < 0 ? 1 : 0);
  return (a - modulo(a, b)) / b;
}

std::string Type::str() const {
  std::string name = isBool()             ? "bool"
                     : kind == BrainFloat ? "bf16"
                                          : concat(isFloat()    ? 'f'
                                                   : isSigned() ? 'i'
                                                                : 'u',
                                                   int(bits));
  return isVector() ? concat(name, 'x', lanes) : name;
}

std::optional<Type> Type::parse(std::string_view name) {
  llvm::StringRef rest(name);
  Type type = boolType;
  if (!rest.consume_front("bool")) {
    Kind kind = Float;
    if (rest.consume_front("i"))
      kind = Int;
    else if (rest.consume_front("u"))
      kind = UInt;
    else if (!rest.consume_front("f"))
      return std::nullopt;
    unsigned bits = 0;
    if (rest.consumeInteger(10, bits) || bits < 1 || bits > 64) return std::nullopt;
    if (kind == Float && bits != 32 && bits != 64) return std::nullopt;
    type = {kind, uint8_t(bits)};
  }
  if (rest.empty()) return type;
  int lanes = 0;
  if (!rest.consume_front("x") || rest.getAsInteger(10, lanes) || lanes < 2 ||
      lanes > limits::lanes)
    return std::nullopt;
  return type.withLanes(lanes);
}

} // namespace plumb::internal
