#include "driver/mlir/dump_tree.h"

#include "driver/files.h"
#include "ir/error.h"
#include "ir/limits.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

namespace plumb::internal {

std::optional<std::string> logOfDumpTree(const std::string& folder) {
  // A name like `3_1_cse.mlir` counts the dumps at each level, from the outermost.
  std::set<std::pair<std::vector<unsigned>, std::string>> files;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry(folder, error, false), end;
       entry != end && !error; entry.increment(error)) {
    std::vector<unsigned> counts;
    llvm::StringRef name = llvm::sys::path::filename(entry->path());
    for (unsigned count = 0; !name.consumeInteger(10, count) && name.consume_front("_");)
      counts.push_back(count);
    if (!counts.empty() && name.ends_with(".mlir")) files.emplace(counts, entry->path());
  }
  if (error) throw UserError({folder}, "cannot read it: " + error.message());
  if (files.empty()) return std::nullopt;
  std::string log;
  for (const auto& [counts, path] : files) {
    log += readFile(path, limits::irBytes) + "\n";
    if (std::ssize(log) > limits::irBytes) break;
  }
  return log;
}

} // namespace plumb::internal
