// Parses a module, and imports the func dialect.

#include "bridges/mlir/import.h"

#include "bridges/mlir/importer.h"
#include "ir/error.h"
#include "ir/limits.h"

#include <mlir/IR/BuiltinOps.h>
#include <mlir/InitAllDialects.h>
#include <mlir/Interfaces/FunctionInterfaces.h>
#include <mlir/Parser/Parser.h>

#include <ranges>

namespace plumb::internal {
namespace {

/// MLIR's parser recurses without a limit of its own.
void checkNesting(std::string_view text, const std::string& file) {
  Location where{file, 1, 0};
  int depth = 0;
  char ignoreUntil = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    char c = text[i];
    ++where.column;
    if (c == '\n') where = {std::move(where.file), where.line + 1, 0};
    if (ignoreUntil != 0)
      ignoreUntil = c == '\n' || (c == ignoreUntil && text[i - 1] != '\\') ? '\0' : ignoreUntil;
    else if (c == '"' || text.substr(i).starts_with("//"))
      ignoreUntil = c == '"' ? c : '\n';
    else if (std::string_view("([{<").find(c) != std::string_view::npos)
      ++depth;
    else if (std::string_view(")]}>").find(c) != std::string_view::npos)
      depth = std::max(depth - 1, 0);
    if (depth > limits::nesting)
      throw UserError(where, concat("brackets are nested more than ", limits::nesting, " deep"));
  }
}

Parameter importArgument(Importer& importer, mlir::BlockArgument argument) {
  std::string name = concat("arg", argument.getArgNumber());
  auto type = mlir::dyn_cast<mlir::MemRefType>(argument.getType());
  if (!type)
    return {Parameter::Scalar,
            importer.values[argument] = Expr::variable(name, importer.typeOf(argument.getType()))};
  if (!type.getLayout().isIdentity() || type.getRank() > limits::rank)
    importer.unsupported("an argument with a layout, or of such a rank");
  std::vector<std::optional<int64_t>> extents;
  for (int64_t size : std::views::reverse(type.getShape())) {
    if (size > limits::coordinate) importer.unsupported("so large an argument");
    extents.push_back(mlir::ShapedType::isDynamic(size) ? std::nullopt : std::optional(size));
  }
  Parameter parameter = Parameter::dense(
      Parameter::InOut, Expr::buffer(name, importer.typeOf(type.getElementType())), extents);
  std::vector<Expr> sizes;
  for (const Parameter::Dimension& d : std::views::reverse(parameter.dimensions))
    sizes.push_back(cast(i64, d.extent));
  importer.memrefs[argument] = Importer::MemRef::contiguous(parameter.symbol, sizes);
  return parameter;
}

Function importFunction(mlir::FunctionOpInterface source) {
  Importer importer;
  importer.op = source;
  if (source->getName().getStringRef() != "func.func") importer.unsupported();
  Function function{source.getName().str()};
  for (mlir::BlockArgument argument : source.getArguments())
    function.parameters.push_back(importArgument(importer, argument));
  for (mlir::Operation& op : source.front()) {
    importer.op = &op;
    llvm::StringRef dialect = op.getName().getDialectNamespace();
    if (dialect == "arith") {
      importArith(importer);
    } else if (dialect == "index") {
      importIndex(importer);
    } else if (dialect == "memref") {
      importMemRef(importer);
    } else if (op.getName().getStringRef() == "func.return") {
      Return result;
      for (mlir::Value value : op.getOperands()) result.values.push_back(importer.valueOf(value));
      importer.body.emplace_back(result);
    } else {
      importer.unsupported();
    }
  }
  function.body = std::move(importer.body);
  return function;
}

/// Functions in nested modules are told apart by the modules' names.
std::string qualifiedName(mlir::FunctionOpInterface function) {
  std::string name = function.getName().str();
  for (mlir::Operation* outer = function->getParentOp(); outer->getParentOp() != nullptr;
       outer = outer->getParentOp()) {
    auto symbol = outer->getAttrOfType<mlir::StringAttr>(mlir::SymbolTable::getSymbolAttrName());
    name = concat(symbol ? symbol.str()
                         : concat(std::distance(outer->getBlock()->begin(), outer->getIterator())),
                  "::", name);
  }
  return name;
}

} // namespace

std::vector<ImportedFunction> importMlir(std::string_view text, const std::string& file) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  checkNesting(text, file);
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  Location where{file};
  std::string cause;
  mlir::ScopedDiagnosticHandler handler(&context, [&](mlir::Diagnostic& diagnostic) {
    if (!cause.empty() || diagnostic.getSeverity() != mlir::DiagnosticSeverity::Error) return;
    if (auto place = diagnostic.getLocation()->findInstanceOf<mlir::FileLineColLoc>())
      where = {file, int(place.getLine()), int(place.getColumn())};
    cause = diagnostic.str();
  });
  std::string terminated(text);
  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::parseSourceString<mlir::ModuleOp>(terminated, &context, file);
  if (!module) throw UserError(where, cause);

  std::vector<ImportedFunction> functions;
  module->walk([&](mlir::FunctionOpInterface source) {
    if (source.isExternal()) return;
    ImportedFunction& imported =
        functions.emplace_back(ImportedFunction{qualifiedName(source), source.isPrivate()});
    try {
      imported.function = importFunction(source);
    } catch (const Unsupported& error) {
      imported.unsupported = error.what();
    }
  });
  return functions;
}

} // namespace plumb::internal
