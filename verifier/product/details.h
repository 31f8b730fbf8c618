#pragma once

#include "verifier/smt/terms.h"

#include <map>

namespace plumb::internal::product {

/// The many facts that a long body gives, such as that each lane of each address is in bounds. No
/// question needs more than a few of them.
class Details {
public:
  explicit Details(Terms& terms) : terms(terms), salt(terms.fresh("salt", u64)) {}

  /// A stack.
  void push(Term fact);
  void pop();
  /// Those that speak only of parts of the claims; then up to `more` others, which share an unknown
  /// with them, the nearest first.
  std::vector<Term> about(std::span<const Term> claims, size_t more = 0);

  /// That something is known of this sum's range.
  void noteBounded(Term sum) { unindexed.push_back(sum); }
  /// The noted sums that, give or take a constant, wrap to what `inner` does. Each has it added.
  std::vector<Term> sumsLike(Term inner, Type type);

private:
  struct Outline {
    /// What its comparisons are sums of.
    std::vector<Term> atoms;
    std::vector<Term> parts = {};
  };
  Outline& outlineOf(Term fact);
  /// The same term for all that are equal modulo 2^bits but for a constant; and that constant.
  std::pair<Term, Wide> residueOf(Term sum, uint8_t bits);

  Terms& terms;
  Term salt;
  std::vector<Term> facts, unindexed;
  TermMap<Outline> outlines;
  TermSet indexed;
  /// By width and residue.
  std::map<std::pair<uint8_t, uint32_t>, std::vector<Term>> sums;
};

} // namespace plumb::internal::product
