#pragma once

#include <string>

namespace plumb::internal {

/// A module to put beside the text's functions, for the ops that no pass lowers; or nothing.
std::string loweringScriptFor(const std::string& text);

/// The passes that take a module to the LLVM dialect, with no optimisation.
std::string loweringForRunner(const std::string& harness);

} // namespace plumb::internal
