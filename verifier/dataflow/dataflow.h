#pragma once

#include "verifier/symbolic/prover.h"

namespace plumb::internal::dataflow {

/// Compares what is computed from what, and not when or where. Its cost depends on the text, and
/// not on the sizes. Bounds, conditions and the subscripts of stores must be affine.
///
///     for i { t[i] = a[i] + 1 }                  for i in tiles { for j in tile i {
///     for i { b[i] = t[i] * 2 }        and           b[j] = (a[j] + 1) * 2 } }
///
/// both define `b[i]` as `(a[i] + 1) * 2`. AFTER must also stay in bounds, and not race.
/// With `keepsFloatOrder`, no float reduction's order is taken to be open. Throws Unproved.
void prove(Prover& prover, const Function& before, const Function& after, bool keepsFloatOrder);

} // namespace plumb::internal::dataflow
