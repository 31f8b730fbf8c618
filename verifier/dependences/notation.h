#pragma once

#include "verifier/smt/terms.h"

#include <map>

namespace plumb::internal {

/// Writes terms as isl reads them. What is not affine but is the same in every iteration becomes a
/// parameter; anything else that is not affine throws Unproved.
class Notation {
public:
  void addLoop(Term variable, size_t depth) { loops[variable] = depth; }
  bool varies(Term term);
  /// The loops' variables are `prefix` and their depth.
  std::string write(Term term, char prefix);
  /// `pieces` with the parameters so far, in their ranges.
  [[nodiscard]] std::string
  relation(const std::vector<std::pair<std::string, std::string>>& pieces) const;

  /// When a parameter is outside the range of its term, or is not what its term wraps to.
  std::string impossibleParameters();
  /// That the parameters, by their names, have these values.
  [[nodiscard]] Term formulaOf(Terms& terms, const std::map<std::string, Wide>& values) const;

private:
  std::string parameter(Term term);

  TermMap<size_t> loops;
  TermMap<bool> varying;
  std::map<uint32_t, Term> parameters;
};

/// What a Wrap wraps, with each unsigned symbol of its width read as signed. That changes nothing
/// modulo the width, and an argument is then one parameter however it is used.
Term overSignedAtoms(Term wrapped);

/// `prefix0, prefix1, ...`
std::string variablesUpTo(size_t depth, char prefix);

} // namespace plumb::internal
