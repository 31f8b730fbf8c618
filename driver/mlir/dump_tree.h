#pragma once

#include <optional>
#include <string>

namespace plumb::internal {

/// The dumps that `--mlir-print-ir-tree-dir` left in a folder, as one log in the order in which
/// they were written. Empty if it has none. Throws UserError.
std::optional<std::string> logOfDumpTree(const std::string& folder);

} // namespace plumb::internal
