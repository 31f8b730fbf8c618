#pragma once

#include "verifier/symbolic/prover.h"

namespace plumb::internal {

/// What an algorithm and its tails ask of the arguments, worked out with no help from the compiler.
/// A func's tails depend on the pieces that it is computed in, and on how tightly its region is
/// bounded, so there are two answers.
struct Requirements {
  /// If every piece fits its splits exactly.
  Term least;
  /// If every piece has the longest tail that it could. No compiler may ask for more.
  Term most;
};

Requirements requirementsOf(Prover& prover, const Function& algorithm);

} // namespace plumb::internal
