#pragma once

#include "driver/arrays/array.h"
#include "ir/function.h"

namespace plumb::internal {

/// What one parameter is given in a run. A scalar is an array of rank 0.
struct RunArgument {
  Array array;
  std::vector<int64_t> origin;
  /// Where an output goes.
  std::string file;
};

/// The flags of `plumb run`, as typed.
struct RunFlags {
  std::vector<std::string> inputs, params, sizes, origins, outputs;
};

/// One argument for each parameter, with inputs read and outputs zeroed. Throws UserError.
std::vector<RunArgument> bindArguments(const Function& function, const RunFlags& flags);

} // namespace plumb::internal
