#include "ir/stmt.h"

#include <array>

namespace plumb::internal {

Stmt::Stmt(const Stmt& other) = default;
Stmt::Stmt(Stmt&& other) noexcept = default;
Stmt& Stmt::operator=(const Stmt& other) = default;
Stmt& Stmt::operator=(Stmt&& other) noexcept = default;
Stmt::~Stmt() = default;
bool Stmt::operator==(const Stmt& other) const { return node == other.node; }

const char* nameOf(LoopKind kind) {
  constexpr std::array names{"serial",   "parallel",  "vectorized",
                             "unrolled", "gpu_block", "gpu_thread"};
  return names.at(size_t(kind));
}

const char* nameOf(Memory memory) {
  constexpr std::array names{"auto", "heap", "stack", "shared", "device"};
  return names.at(size_t(memory));
}

const char* nameOf(FaultKind kind) {
  constexpr std::array names{"value",     "bounds",     "uninitialized", "undefined", "poison",
                             "race",      "stale-copy", "alignment",     "lifetime",  "scope",
                             "expansion", "endless",    "unsupported"};
  return names.at(size_t(kind));
}

} // namespace plumb::internal
