#pragma once

#include "driver/arguments.h"
#include "driver/native_call.h"
#include "ir/error.h"
#include "ir/interp/interpreter.h"

/// Each fills in the outputs among `arguments` and returns the best time of `repeat` runs, in
/// seconds. A run that is refused, or fails, throws RunFailure.
namespace plumb::internal {

/// The interpreter's arguments, which must have no padding, for a run of either kind.
std::vector<RunArgument> runArgumentsOf(const Function& function, const Inputs& inputs);

/// `function` must be ready for code generation.
double runNative(const Function& function, std::vector<RunArgument>& arguments, int repeat = 1,
                 const Bugs& bugs = {}, const PlumbAllocator& allocator = {});
double runInterpreted(const Function& function, std::vector<RunArgument>& arguments,
                      int repeat = 1);

} // namespace plumb::internal
