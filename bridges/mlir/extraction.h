#pragma once

#include "bridges/mlir/module.h"

namespace plumb::internal {

/// Has each `gpu.launch` run its threads one after another. Throws Unsupported.
void replaceLaunchesWithLoops(mlir::Operation* scope);

/// A lowering first folds the ops that it lowers, and MLIR's folds of `complex` and `tosa`
/// arithmetic change results. This hides their operands from it.
void keepFromFolding(mlir::Operation* scope);

/// Gives each scalable vector the lanes that it has at that `vscale`, so that any machine can run
/// it. Returns whether anything depended on that. Throws Unsupported.
bool fixVscale(mlir::Operation* scope, int64_t vscale);

/// Cuts the module down to the function and what it uses, made ready to run on the host beside
/// another such module: each symbol gets `prefix`, and launches become loops. Throws Unsupported.
mlir::FunctionOpInterface extractFunction(const ParsedModule& module, const std::string& name,
                                          const std::string& prefix);

/// Whether it declares a function that every runner has.
bool isOfLibrary(mlir::Operation* symbol);

} // namespace plumb::internal
