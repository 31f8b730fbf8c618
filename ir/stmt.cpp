#include "ir/stmt.h"

#include <array>

namespace plumb::internal {

const char* nameOf(LoopKind kind) {
  constexpr std::array names{"serial", "parallel", "vectorized", "unrolled"};
  return names.at(size_t(kind));
}

const char* nameOf(FaultKind kind) {
  constexpr std::array names{"value", "bounds",    "uninitialized", "undefined", "poison",
                             "race",  "alignment", "lifetime",      "scope",     "expansion"};
  return names.at(size_t(kind));
}

} // namespace plumb::internal
