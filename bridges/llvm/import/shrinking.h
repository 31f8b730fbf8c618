#pragma once

#include <functional>
#include <string>

namespace plumb::internal {

/// Offers valid modules that are one edit simpler than the last that `keep` accepted, until it
/// accepts none. Returns that one. `text` must be valid.
std::string shrinkLlvm(std::string text, const std::function<bool(const std::string&)>& keep);

} // namespace plumb::internal
