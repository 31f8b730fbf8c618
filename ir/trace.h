#pragma once

#include "ir/function.h"

#include <memory>

namespace plumb::internal {

/// What a pass promises beyond keeping the program's meaning.
struct PassContract {
  /// A moved allocation's size still names the bindings outside its new place.
  bool outerBindingsStayNamed = false;
  /// Nothing overflows that did not. No proof covers this, but samples are tried, for a warning.
  bool addsNoOverflow = false;
};

/// One pass applied to one function. The verifier needs to know nothing else of the compiler.
struct Step {
  std::string pass;
  std::string function;
  std::shared_ptr<const Function> before, after;
  PassContract contract = {};
  /// Set, with `before` or `after` null, when a side could not be brought into the IR.
  std::string unsupported = {};
  /// The two sides as their own compiler prints them, if that is not `.pir`.
  std::string beforeText = {}, afterText = {};
};

struct Trace {
  std::vector<Step> steps;
  /// What the steps take for granted, beyond what the verifier does.
  std::vector<std::string> assumptions = {};
};

} // namespace plumb::internal
