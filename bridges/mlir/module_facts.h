#pragma once

#include "bridges/mlir/module.h"

namespace plumb::internal {

/// Whether it is an `llvm.mlir.global` whose initializer only gives `undef`.
bool startsUndefined(mlir::Operation* global);

/// What a module says of its functions, outside their own bodies.
class ModuleFacts {
public:
  explicit ModuleFacts(const ParsedModule& module);

  /// Fills in all that needs no import of the ops.
  void describe(mlir::FunctionOpInterface function, ImportedFunction& imported);

  std::shared_ptr<ModuleOutline> outline = std::make_shared<ModuleOutline>();

private:
  /// `visit` gets the op that refers to a symbol, and the symbol if it is defined.
  void forEachReference(mlir::Operation* root,
                        const std::function<void(mlir::Operation*, mlir::Operation*)>& visit) const;
  void addSymbolsOf(mlir::Operation* container, const std::string& name);
  /// Of the op's text, and of the resources that it names.
  uint64_t hashOf(mlir::Operation* op);
  /// The same, with all that it refers to.
  uint64_t fingerprintOf(mlir::Operation* op);

  const ParsedModule& module;
  llvm::DenseMap<mlir::Operation*, uint64_t> hashes;
  /// For each symbol, the ops that refer to it.
  llvm::DenseMap<mlir::Operation*, std::vector<mlir::Operation*>> users;
};

} // namespace plumb::internal
