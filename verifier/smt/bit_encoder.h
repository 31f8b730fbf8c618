#pragma once

#include "verifier/smt/terms.h"

#include <map>

#include "verifier/smt/z3_library.h"

namespace plumb::internal {

/// Writes terms for Z3 with each integer a signed bit vector that is wide enough for its range. It
/// says as much as the exact encoding, and is far quicker on floats and bit operations. Only
/// verifier/smt includes this.
class BitEncoder {
public:
  explicit BitEncoder(Z3_context context) : z3(context) {}

  /// Empty if some integer that matters has no bounds.
  std::optional<std::vector<Z3_ast>> assertions(std::span<const Term> formulas);
  /// A term's value; an integer's as an integer.
  Z3_ast valueOf(Term term);

private:
  Z3_ast encode(Term term);
  /// An integer, modulo 2 to the power of `width`.
  Z3_ast low(Term term, unsigned width);
  Z3_ast translate(Term term, unsigned width);
  Z3_ast primitive(Term term, unsigned width);
  Z3_ast quotientOrRemainder(Term term, unsigned width);
  Z3_ast uninterpreted(Term term);
  Z3_ast number(Wide value, unsigned width);
  Z3_ast resized(Z3_ast bits, unsigned width, bool isSigned = true);

  Z3_context z3;
  std::map<std::pair<uint32_t, unsigned>, Z3_ast> encoded;
  std::vector<Z3_ast> ranges;
};

} // namespace plumb::internal
