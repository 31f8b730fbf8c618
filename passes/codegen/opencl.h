#pragma once

#include "ir/stmt.h"
#include "passes/bugs.h"

namespace plumb::internal {

/// Adds the kernel, which must have the form of ir/kernel.h, to a program in OpenCL C 1.2.
void appendOpenCl(const Kernel& kernel, std::string& program, const Bugs& bugs);

} // namespace plumb::internal
