#pragma once

#include "verifier/symbolic/prover.h"

#include <mutex>
#include <set>

namespace plumb::internal {

/// The bodies that were shown to compute their funcs. One step's AFTER is the next one's BEFORE.
class ProvedNests {
public:
  bool contains(const Function& function);
  void insert(const Function& function);

private:
  std::mutex mutex;
  std::set<const Function*> functions;
};

/// Shows that `after`, a body, computes the algorithm that `before` is or computes, and that it
/// refuses no more than that asks for. Throws Unproved.
void proveByWitnesses(Prover& prover, const Function& before, const Function& after,
                      ProvedNests& proved);

} // namespace plumb::internal
