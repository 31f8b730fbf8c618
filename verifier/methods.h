#pragma once

#include "ir/trace.h"
#include "verifier/witness/witness.h"

namespace plumb::internal {

/// What a method works on.
struct ProofTask {
  const Step& step;
  const Function& before;
  const Function& after;
  Prover& prover;
  ProvedNests& provedNests;
};

/// A way to prove a step for all sizes and all data.
struct Method {
  const char* name;
  bool (*applies)(const ProofTask&);
  /// Returns if AFTER refines BEFORE. Otherwise it throws Unproved, or Unsupported.
  void (*prove)(const ProofTask&);
  /// It proves nothing by itself, but the methods after it may only be used if it succeeds.
  bool isPrecondition = false;
  /// It is tried on the off chance, so its failure is no reason and no suspicion.
  bool isLastResort = false;
  /// A step that has graphs gets only these methods, since its statements do not say all.
  bool isForGraphs = false;
};

/// In the order in which they are tried.
std::span<const Method> methods();

} // namespace plumb::internal
