#pragma once

namespace plumb::internal {

/// The op that stands for a function's body which MLIR cannot parse. Its `cause` is the op at which
/// MLIR stopped.
inline constexpr const char* unreadableBody = "plumb.unreadable";

} // namespace plumb::internal
