#pragma once

#include "bridges/mlir/import.h"
#include "ir/error.h"

#include <mlir/IR/BuiltinOps.h>
#include <mlir/IR/SymbolTable.h>
#include <mlir/Interfaces/FunctionInterfaces.h>

namespace plumb::internal {

/// A parsed module, with what its text called things and where they stand.
class ParsedModule {
public:
  /// Throws UserError if the text is not valid MLIR.
  ParsedModule(mlir::MLIRContext& context, const MlirText& source);

  /// Each function that has a body. Those in nested modules are told apart by the modules' names.
  [[nodiscard]] std::vector<std::pair<std::string, mlir::FunctionOpInterface>> functions() const;
  /// Of a symbol, like `inner::f`. A module with no name has its place among its siblings for one.
  [[nodiscard]] std::string pathOf(mlir::Operation* op) const;
  /// Null if it is not defined.
  [[nodiscard]] mlir::Operation* lookUp(mlir::Operation* user, mlir::SymbolRefAttr symbol) const {
    return symbolTables.lookupNearestSymbolFrom(user, symbol);
  }
  /// Like `%sum`.
  [[nodiscard]] std::string nameOf(mlir::Value value) const;
  [[nodiscard]] ValueTypes types() const;
  /// In the text itself.
  [[nodiscard]] int lineOf(mlir::Operation* op) const { return positions.lookup(op).first; }
  /// In the user's own file, if the text says where that is.
  [[nodiscard]] Location placeOf(mlir::Operation* op) const;

  [[nodiscard]] const MlirText& text() const { return source; }

  mlir::ModuleOp root;
  std::shared_ptr<Origin> origin;

private:
  void traceAncestors();
  void restoreArgumentNames(llvm::ArrayRef<llvm::StringRef> lines);

  MlirText source;
  mlir::OwningOpRef<mlir::ModuleOp> outer;
  llvm::DenseMap<mlir::Value, std::string> names;
  mutable mlir::SymbolTableCollection symbolTables;
  /// Lines and columns.
  llvm::DenseMap<mlir::Operation*, std::pair<int, int>> positions;
};

/// Whether the op is part of a script that tells a pass what to do, and so no part of the program.
bool isTransformScript(mlir::Operation* op);

/// It has every dialect, and allows others.
std::unique_ptr<mlir::MLIRContext> newMlirContext();

} // namespace plumb::internal
