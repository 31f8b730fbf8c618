#pragma once

#include "bridges/mlir/import.h"

#include <functional>

namespace plumb::internal {

/// Offers valid modules that are one edit simpler than the last that `keep` accepted, until it
/// accepts none. Returns that one. Throws UserError if `source` is not valid.
std::string shrinkMlir(const MlirText& source, const std::function<bool(const std::string&)>& keep);

} // namespace plumb::internal
