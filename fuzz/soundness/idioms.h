#pragma once

#include <map>
#include <string>
#include <vector>

namespace plumb::internal {

/// The files of fuzz/soundness/idioms, whose README.md gives their notation.
struct Idioms {
  /// By name. An idiom is a few lines of MLIR with choices in them; a rule is a part that they
  /// share.
  std::map<std::string, std::string> statements, rules;

  static const Idioms& builtIn();
};

/// The files' text, which the build supplies.
const char* idiomText();

} // namespace plumb::internal
