#pragma once

#include "bridges/mlir/execution.h"
#include "fuzz/random.h"

namespace plumb::internal {

/// The bits of an element: a small number, one at which arithmetic changes its ways, or any.
uint64_t edgeValue(const PassedType& type, Random& random);
/// The bits of a whole number from -4 to 12.
uint64_t smallValue(const PassedType& type, Random& random);

bool isNan(const PassedType& type, uint64_t bits);
/// As MLIR reads it: an integer with its sign, or a float's bits.
std::string literalOf(const PassedType& type, uint64_t bits);

} // namespace plumb::internal
