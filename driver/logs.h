#pragma once

#include <string>
#include <string_view>

/// What the logs of all compilers have in common.
namespace plumb::internal {

/// Starts the heading of each of MLIR's dumps.
inline constexpr std::string_view mlirDumpHeading = "// -----// IR Dump ";

/// As the compiler wrote it: without colours and carriage returns, and without what a CI service
/// put before each line, such as the time. Lines keep their numbers.
std::string plainLog(std::string_view log);

/// The first line, from the first dump on if there is one, in which a compiler or its shell tells
/// of a crash, and the next few. Empty if there is none.
std::string crashIn(std::string_view log);

} // namespace plumb::internal
