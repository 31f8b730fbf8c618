#pragma once

#include "verifier/smt/terms.h"

namespace plumb::internal::product {

/// That a sum is outside an interval. The lanes of a vector ask many such questions about one sum:
/// whether two addresses are far enough apart, or whether a counter has come to its end.
struct Gap {
  /// It has no constant part.
  Term sum;
  /// Both are included. One may be as far out as TermNode::unbounded.
  Wide min, max;

  /// Empty unless the claim says just that.
  static std::optional<Gap> of(Term claim);
  [[nodiscard]] Term claim() const;
  [[nodiscard]] bool covers(const Gap& other) const { return min <= other.min && other.max <= max; }
};

} // namespace plumb::internal::product
