#pragma once

#include "ir/interp/interpreter.h"

namespace plumb::internal {

/// Small arguments on which both sides run to their end. Throws Unsupported if it finds none.
Inputs sampleInputs(const Function& before, const Function& after,
                    const std::function<void()>& poll);

/// Whether the interpreter can be given them. Those of a saved report may have been edited.
bool fits(const Inputs& inputs, const Function& function);

} // namespace plumb::internal
