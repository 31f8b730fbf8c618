#pragma once

#include "fuzz/random.h"

#include <string>
#include <vector>

namespace plumb::internal {

/// A module whose `@f` has loops over three pointers, as clang would leave it before any pass. On
/// the inputs of native_runs.h it ends, and nothing but an overflow makes it undefined.
/// Some passes only act on loops of one shape, so it mostly has that if `passes` names one of them.
std::string randomLlvmFunction(Random& random, std::string_view passes);

struct LlvmPassChoice {
  /// Those that bring a function into the form that loop passes need, and the loop passes.
  std::string preparation;
  std::vector<std::string> passes;
  /// Flags for `opt`. They make passes act where they would not pay, and change no meaning.
  std::vector<std::string> flags;

  [[nodiscard]] std::string pipeline() const;
};
LlvmPassChoice randomLlvmPasses(Random& random);

/// With one small change to one line of a function's body. It may not be valid.
std::string mutateLlvm(const std::string& text, Random& random);

} // namespace plumb::internal
