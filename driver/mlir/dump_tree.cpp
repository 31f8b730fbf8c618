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
  // Each count goes with the folder that the next level is in, which keeps an op's dumps together.
  std::set<std::pair<std::vector<std::pair<unsigned, std::string>>, std::string>> files;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry(folder, error, false), end;
       entry != end && !error; entry.increment(error)) {
    std::vector<std::pair<unsigned, std::string>> counts;
    llvm::StringRef name = llvm::sys::path::filename(entry->path());
    for (unsigned count = 0; !name.consumeInteger(10, count) && name.consume_front("_");)
      counts.emplace_back(count, "");
    llvm::StringRef inner = entry->path();
    for (size_t level = counts.size(); level-- > 1;)
      counts[level - 1].second = inner = llvm::sys::path::parent_path(inner);
    if (!counts.empty() && name.ends_with(".mlir")) files.emplace(counts, entry->path());
  }
  if (error) throw UserError({folder}, "cannot read it: " + error.message());
  if (files.empty()) return std::nullopt;
  std::string log;
  for (const auto& [counts, path] : files) {
    log += readFile(path, limits::irBytes) + "\n";
    if (std::ssize(log) > limits::irBytes) break;
  }
  // The names do not say which of two ops came first, and each such dump shows the other op too.
  if (llvm::StringRef(log).contains("' operation") &&
      !llvm::StringRef(log).contains("IR Dump Before"))
    throw UserError({folder}, "with --mlir-print-ir-module-scope, the order of these dumps is not "
                              "known; add --mlir-print-ir-before-all");
  return log;
}

} // namespace plumb::internal
