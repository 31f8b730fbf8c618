#pragma once

#include "bridges/mlir/conventions.h"
#include "bridges/mlir/module_facts.h"

namespace plumb::internal {

/// With its own arguments and results, unless there is a `convention`.
ImportedFunction importFunction(const ParsedModule& module, ModuleFacts& facts,
                                mlir::FunctionOpInterface function,
                                const Convention* convention = nullptr);

} // namespace plumb::internal
