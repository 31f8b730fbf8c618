#pragma once

#include "ir/function.h"

namespace plumb::internal {

/// How AFTER fails to refine BEFORE.
struct Difference {
  FaultKind kind = FaultKind::Value;
  std::string message;
  std::string expected, actual;
  /// Where it shows; either may be null.
  const Stmt* before = nullptr;
  const Stmt* after = nullptr;
  /// Of two values: whether only the sign of a zero can account for it, and whether they are close.
  bool onlyInSignOfZero = false, isSlight = false;
  /// AFTER's value, if it is a float that is not poison.
  std::optional<double> actualFloat = {};
  /// Whether BEFORE's is a NaN or an infinity.
  bool expectsNoNumber = false;
};

} // namespace plumb::internal
