#pragma once

#include "ir/type.h"

#include <map>
#include <span>
#include <vector>

namespace plumb::internal {

/// How a language's users write elements and values. Only messages depend on it.
enum class Spelling : uint8_t {
  Plumb,
  Mlir, ///< `%a[y, x]`, and integers with a sign
};

std::string showElement(Spelling spelling, const std::string& buffer,
                        std::span<const int64_t> coordinates);
/// The type that values of `type` are shown as.
Type shownType(Spelling spelling, Type type);
std::string showValue(Spelling spelling, Type type, uint64_t bits);

/// The foreign text that a function was imported from. Statements name its lines.
struct Origin {
  Spelling spelling = Spelling::Plumb;
  std::string text;
  /// Where the text is a compiler's output: by line, the line of the user's own file that it came
  /// from.
  std::map<int, std::string> ancestors = {};
};

} // namespace plumb::internal
