#pragma once

#include "ir/function.h"

namespace plumb::internal {

struct ImportedFunction {
  std::string name;
  bool isPrivate = false;
  /// Empty if the function uses something that is not supported, which `unsupported` names.
  std::optional<Function> function;
  std::string unsupported;
};

/// The functions that the module defines, each op by its documented meaning: none of MLIR's own
/// folders or lowerings runs. Throws UserError if the text is not valid MLIR.
std::vector<ImportedFunction> importMlir(std::string_view text, const std::string& file);

} // namespace plumb::internal
