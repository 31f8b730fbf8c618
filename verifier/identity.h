#pragma once

#include "ir/function.h"

namespace plumb::internal {

/// Whether two well-formed bodies differ in nothing but names, messages and hints.
bool sameUpToRenaming(const Function& before, const Function& after);

} // namespace plumb::internal
