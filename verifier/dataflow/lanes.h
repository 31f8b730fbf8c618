#pragma once

#include "verifier/dataflow/definitions.h"
#include "verifier/dataflow/polyhedra.h"

namespace plumb::internal::dataflow {

/// Rolls the statements of an unrolled or vectorized body up again, so that isl's work does not
/// grow with their number:
///
///     c[4*i] = a[4*i]; ...; c[4*i + 3] = a[4*i + 3]     becomes     c[4*i + l] = a[4*i + l]
///
/// Each instance keeps its time, so nothing is reordered. `sources` gets, for each statement that
/// is left, the number of the first that it stands for.
std::vector<Statement> rollLanes(Polyhedra& polyhedra, std::vector<Statement> statements,
                                 std::vector<size_t>& sources);

} // namespace plumb::internal::dataflow
