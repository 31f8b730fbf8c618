#pragma once

#include "driver/interrupts.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// These throw UserError. The path `-` is standard input or output.
namespace plumb::internal {

/// Refuses more than `limit` bytes without reading them all.
std::string readFile(const std::string& path, int64_t limit);
/// The file changes at once, and only if all of `content` was written.
void writeFile(const std::string& path, std::string_view content);
void makeDirectory(const std::string& path);
bool fileExists(const std::string& path);
/// Sorted, at any depth, and leaving out what is hidden. A file gives itself.
std::vector<std::string> filesUnder(const std::string& path);

/// A folder that is removed with all that is in it.
struct TemporaryFolder {
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::string path;

private:
  OnInterrupt removal;
};

/// The name that messages use.
inline std::string displayName(const std::string& path) { return path == "-" ? "<stdin>" : path; }

} // namespace plumb::internal
