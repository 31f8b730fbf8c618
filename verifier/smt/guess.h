#pragma once

#include "verifier/smt/term.h"

namespace plumb::internal {

/// The terms in these formulas, each after its operands.
std::vector<Term> partsOf(std::span<const Term> formulas);
bool isNonlinear(Term formula);

/// Tries a few arbitrary interpretations. If one makes every formula true, returns what it gives
/// the `wanted` terms. Two large or floating-point terms that differ at all differ almost
/// everywhere, yet a solver can take minutes to find where.
std::optional<std::vector<uint64_t>> guessModel(std::span<const Term> formulas,
                                                std::span<const Term> wanted);

} // namespace plumb::internal
