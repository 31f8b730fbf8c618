#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace plumb::internal {

/// What a fuzzed program may call: MLIR's runtime, `@note(i64)`, which logs its argument, and
/// `@peek(i64)`, which logs the byte at that address.
std::map<std::string, void*> hostFunctions();
/// All that they have printed and logged since this was last called.
std::string takeHostLog();

/// The words of a memref's descriptor.
struct Descriptor {
  Descriptor(const uint64_t* words, size_t rank, int64_t elementBytes);
  /// In the order of their subscripts.
  [[nodiscard]] std::vector<char*> elements() const;

  char* first = nullptr;
  std::span<const int64_t> sizes, strides;
  int64_t elementBytes;
};

} // namespace plumb::internal
