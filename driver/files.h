#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// Both throw UserError. The path `-` is standard input or output.
namespace plumb::internal {

/// Refuses more than `limit` bytes without reading them all.
std::string readFile(const std::string& path, int64_t limit);
/// The file changes at once, and only if all of `content` was written.
void writeFile(const std::string& path, std::string_view content);
void makeDirectory(const std::string& path);

/// The name that messages use.
inline std::string displayName(const std::string& path) { return path == "-" ? "<stdin>" : path; }

} // namespace plumb::internal
