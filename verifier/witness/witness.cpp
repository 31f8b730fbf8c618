#include "verifier/witness/witness.h"

#include "ir/well_formed.h"
#include "verifier/algorithm/definitions.h"
#include "verifier/algorithm/equality.h"
#include "verifier/algorithm/requirements.h"
#include "verifier/symbolic/entry.h"
#include "verifier/witness/nests.h"

namespace plumb::internal {
namespace {

void proveNests(Prover& prover, const Function& function, ProvedNests& proved) {
  if (proved.contains(function)) return;
  proveNestsComputeFuncs(prover, function);
  proved.insert(function);
}

bool isRightWithoutRequirements(Prover& prover, const Function& function, Term given) {
  Prover::Scope scope(prover);
  prover.assume(given);
  try {
    proveNestsComputeFuncs(prover, function, OwnRequirements::Ignore);
    return true;
  } catch (const Unproved&) {
    return false;
  }
}

void requireNoNeedlessRefusal(Prover& prover, const Function& algorithm, const Function& after) {
  Term accepted = entryConditionsOf(prover, after).required;
  Requirements asked = requirementsOf(prover, algorithm);
  Term granted = asked.least;
  // Room for the tails of pieces may be asked for, unless they are shown to need none.
  if (asked.most != asked.least && !prover.holds(implies(asked.least, accepted)) &&
      !isRightWithoutRequirements(prover, after, asked.least))
    granted = asked.most;
  prover.require(implies(granted, accepted),
                 "only what the algorithm and its tails rule out is refused");
  if (prover.holds(!granted))
    throw Unproved{
        "no arguments meet what the algorithm and its tails require, so every run is refused"};
}

} // namespace

bool ProvedNests::contains(const Function& function) {
  std::scoped_lock lock(mutex);
  return functions.contains(&function);
}

void ProvedNests::insert(const Function& function) {
  std::scoped_lock lock(mutex);
  functions.insert(&function);
}

void proveByWitnesses(Prover& prover, const Function& before, const Function& after,
                      ProvedNests& proved) {
  for (const Function* side : {&before, &after})
    if (std::optional<Malformation> fault = findMalformedFunc(*side))
      throw Unproved{"the funcs that are given as hints are ill-formed: " + fault->message};
  proveNests(prover, after, proved);
  proveSameAlgorithm(prover, before, after);
  if (before.isAlgorithm()) {
    requireNoNeedlessRefusal(prover, before, after);
    return;
  }

  // Where the definition is poison, BEFORE is free to give a value that AFTER does not.
  if (Definitions(prover, before).mayBePoison())
    throw Unproved{"the algorithm may give poison, so two bodies that compute it may differ"};
  prover.require(
      same(entryConditionsOf(prover, before).required, entryConditionsOf(prover, after).required),
      "both sides refuse the same arguments");
  try {
    proveNests(prover, before, proved);
  } catch (const Unproved& failure) {
    throw Unproved{"before the step: " + failure.reason, {}, failure.after};
  }
}

} // namespace plumb::internal
