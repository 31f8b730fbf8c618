#pragma once

#include "bridges/mlir/module.h"

namespace plumb::internal {

/// What a module says of its functions, outside their own bodies.
class ModuleFacts {
public:
  explicit ModuleFacts(const ParsedModule& module);
  /// Fills in all that needs no import of the ops.
  void describe(mlir::FunctionOpInterface function, ImportedFunction& imported);

private:
  /// Of the op's text, and of the resources that it names.
  uint64_t hashOf(mlir::Operation* op);

  llvm::DenseMap<mlir::Operation*, uint64_t> hashes;
  /// For each symbol, whether all that refers to it is a call.
  llvm::DenseMap<mlir::Operation*, bool> isOnlyCalled;
  std::set<std::string> defined;
  std::map<std::string, uint64_t> initialValues;
};

} // namespace plumb::internal
