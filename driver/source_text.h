#pragma once

#include <cstdint>
#include <string>

namespace plumb::internal {

/// Windows' shell saves a program's output as UTF-16. Throws UserError.
std::string asUtf8(const std::string& path, std::string text);
/// Throws UserError if the text is longer.
void requireAtMost(int64_t bytes, const std::string& path, const std::string& text);

} // namespace plumb::internal
