#pragma once

#include "bridges/mlir/module.h"

namespace plumb::internal {

/// Has each `gpu.launch` run its threads one after another. Throws Unsupported.
void replaceLaunchesWithLoops(mlir::Operation* scope);

/// Cuts the module down to the function and what it uses, made ready to run on the host beside
/// another such module: each symbol gets `prefix`, and launches become loops. Throws Unsupported.
mlir::FunctionOpInterface extractFunction(const ParsedModule& module, const std::string& name,
                                          const std::string& prefix);

/// Whether it declares a function that every runner has.
bool isOfLibrary(mlir::Operation* symbol);

} // namespace plumb::internal
