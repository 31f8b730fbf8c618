#include "bridges/halide/python_literals.h"

#include "ir/error.h"
#include "ir/semantics.h"

#include <cmath>

namespace plumb::internal::halide {

std::string typeName(Type type) {
  if (type.isBool()) return "hl.Bool()";
  return concat(type.isFloat()    ? "hl.Float("
                : type.isSigned() ? "hl.Int("
                                  : "hl.UInt(",
                int(type.bits), ')');
}

std::string number(Type type, uint64_t bits) {
  if (type.isBool()) return bits != 0 ? "True" : "False";
  if (!type.isFloat()) return showScalar(type, bits);
  double value = toFloat(type, bits);
  std::string text = showScalar(f64, fromFloat(f64, value));
  return std::isfinite(value) ? text : concat("float(\"", text, "\")");
}

} // namespace plumb::internal::halide
