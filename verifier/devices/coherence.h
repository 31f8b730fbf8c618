#pragma once

#include "ir/function.h"

namespace plumb::internal {

/// Whether it has separate memories, a kernel, or a thread loop.
bool hasDeviceCode(const Function& function);

/// Shows that a function with separate memories never uses a stale copy, and hands each buffer on
/// with a true record, however its arguments arrive. Throws Unproved.
void proveCoherent(const Function& function);

/// The function without its transfers and kernel boundaries. If it is coherent, this means the
/// same.
Function onOneMemory(const Function& function);

} // namespace plumb::internal
