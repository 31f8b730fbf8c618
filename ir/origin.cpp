#include "ir/origin.h"

#include "ir/error.h"
#include "ir/semantics.h"

namespace plumb::internal {

std::string showElement(Spelling spelling, const std::string& buffer,
                        std::span<const int64_t> coordinates) {
  if (spelling == Spelling::Plumb) return concat(buffer, '(', join(coordinates, ", "), ')');
  return concat(buffer, '[', join(std::vector(coordinates.rbegin(), coordinates.rend()), ", "),
                ']');
}

Type shownType(Spelling spelling, Type type) {
  return spelling == Spelling::Mlir && type.kind == Type::UInt && type.bits > 1
             ? type.withKind(Type::Int)
             : type;
}

std::string showValue(Spelling spelling, Type type, uint64_t bits) {
  Type shown = shownType(spelling, type);
  return showScalar(shown, fromRaw(shown, bits));
}

} // namespace plumb::internal
