#pragma once

#include <llvm/Support/JSON.h>

namespace plumb::internal {

/// For users' files: it allows a byte order mark, and refuses deep nesting.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text);

} // namespace plumb::internal
