#pragma once

#include "verifier/dataflow/sources.h"

namespace plumb::internal::dataflow {

/// Iterations of a loop that may run together, of which one stores what another touches.
struct Race {
  /// By depth, down to that loop.
  std::vector<const For*> loops;
  /// From the counters of one iteration to those of the other.
  Relation iterations;
};

/// Those that there are at any values of the parameters.
std::vector<Race> racesIn(const Program& program, Polyhedra& polyhedra, Sources& sources);

} // namespace plumb::internal::dataflow
