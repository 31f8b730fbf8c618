// Parses a module, and imports each function's arguments and results.

#include "bridges/mlir/import.h"

#include "bridges/mlir/importer.h"
#include "ir/limits.h"
#include "ir/well_formed.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SourceMgr.h>
#include <mlir/AsmParser/AsmParser.h>
#include <mlir/AsmParser/AsmParserState.h>
#include <mlir/IR/BuiltinOps.h>
#include <mlir/IR/Diagnostics.h>
#include <mlir/IR/Verifier.h>
#include <mlir/InitAllDialects.h>
#include <mlir/Interfaces/FunctionInterfaces.h>

namespace plumb::internal {
namespace {

using MemRef = Importer::MemRef;
using Names = llvm::DenseMap<mlir::Value, std::string>;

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

MemRef addDense(Importer& importer, Function& function, const std::string& name, Type element,
                llvm::ArrayRef<int64_t> shape, Parameter::Role role) {
  if (shape.size() > limits::rank ||
      llvm::any_of(shape, [](int64_t size) { return size > limits::coordinate; }))
    importer.unsupported("so large an argument");
  std::vector<std::optional<int64_t>> extents;
  for (int64_t size : llvm::reverse(shape))
    extents.push_back(mlir::ShapedType::isDynamic(size) ? std::nullopt : std::optional(size));
  const Parameter& parameter = function.parameters.emplace_back(
      Parameter::dense(role, Expr::buffer(name, element), extents));
  Point sizes;
  for (const Parameter::Dimension& d : llvm::reverse(parameter.dimensions))
    sizes.push_back(cast(i64, d.extent));
  return MemRef::contiguous(parameter.symbol, sizes, MemRef::Argument);
}

/// A memref with a layout is a window on a flat buffer, and what its type leaves open is passed
/// too.
MemRef addStrided(Importer& importer, Function& function, const std::string& name,
                  mlir::MemRefType type) {
  if (!type.isStrided()) importer.unsupported("an argument whose layout is not strided");
  MemRef memref{addDense(importer, function, name, importer.typeOf(type),
                         {mlir::ShapedType::kDynamic}, Parameter::InOut)
                    .buffer};
  auto part = [&](int64_t known, const std::string& what, int least) {
    if (!mlir::ShapedType::isDynamic(known)) return number(known);
    Expr given = cast(
        i64, function.parameters.emplace_back(Parameter::Scalar, Expr::variable(name + "." + what))
                 .symbol);
    importer.assume(atMost(number(least), given), FaultKind::Undefined,
                    "is given an impossible memref");
    return given;
  };
  auto [strides, offset] = type.getStridesAndOffset();
  memref.offset = part(offset, "offset", 0);
  for (size_t d = 0; d < strides.size(); ++d) {
    memref.sizes.push_back(part(type.getShape()[d], concat("size", d), 0));
    memref.strides.push_back(part(strides[d], concat("stride", d), 1));
  }
  return memref;
}

Importer::Meaning addArgument(Importer& importer, Function& function,
                              mlir::BlockArgument argument) {
  std::string name = importer.nameOf(argument);
  name.erase(name.rfind('.'));
  Type element = importer.typeOf(argument.getType());
  auto scalar = [&](const std::string& called) {
    return function.parameters.emplace_back(Parameter::Scalar, Expr::variable(called, element))
        .symbol;
  };
  auto shaped = mlir::dyn_cast<mlir::ShapedType>(argument.getType());
  if (!shaped) return scalar(name);
  if (!shaped.hasRank()) importer.unsupported("an argument that has no rank");
  if (mlir::isa<mlir::VectorType>(shaped)) {
    Importer::Lanes lanes(pointsOf(importer, shaped.getShape()).size());
    for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = scalar(concat(name, '.', i));
    return lanes;
  }
  auto memref = mlir::dyn_cast<mlir::MemRefType>(shaped);
  if (memref && !memref.getLayout().isIdentity())
    return addStrided(importer, function, name, memref);
  if (!memref && mlir::cast<mlir::RankedTensorType>(shaped).getEncoding())
    importer.unsupported("a tensor with an encoding");
  return addDense(importer, function, name, element, shaped.getShape(),
                  memref ? Parameter::InOut : Parameter::Input);
}

void addGlobals(Importer& importer, Function& function, mlir::Operation* source) {
  std::map<std::string, mlir::MemRefType> changing;
  source->getParentOp()->walk([&](mlir::Operation* op) {
    if (op->getName().getStringRef() != "memref.get_global") return;
    auto name = op->getAttrOfType<mlir::FlatSymbolRefAttr>("name");
    mlir::Operation* global = mlir::SymbolTable::lookupNearestSymbolFrom(op, name);
    if (global != nullptr && !global->hasAttr("constant"))
      changing[name.getValue().str()] = mlir::cast<mlir::MemRefType>(op->getResult(0).getType());
  });
  for (const auto& [name, type] : changing)
    if (type.getLayout().isIdentity() && type.getElementType().isIntOrIndexOrFloat())
      importer.globals[name] = addDense(importer, function, name, importer.typeOf(type),
                                        type.getShape(), Parameter::InOut);
}

/// Scalars and lanes are returned. What a tensor or a memref holds is shown to the caller by a
/// call.
void giveResults(Importer& importer, const std::vector<Importer::Meaning>& results) {
  Return scalars;
  for (size_t i = 0; i < results.size(); ++i) {
    if (const auto* scalar = std::get_if<Expr>(&results[i])) scalars.values.push_back(*scalar);
    if (const auto* lanes = std::get_if<Importer::Lanes>(&results[i]))
      llvm::append_range(scalars.values, *lanes);
    const auto* shaped = std::get_if<MemRef>(&results[i]);
    if (shaped == nullptr) continue;
    Call shown{concat("the caller, with result ", i), {importer.copyOf(*shaped).buffer}};
    llvm::append_range(shown.arguments, shaped->sizes);
    importer.body.emplace_back(std::move(shown));
  }
  if (!scalars.values.empty()) importer.body.emplace_back(std::move(scalars));
}

void importFunction(mlir::FunctionOpInterface source, const Names& names,
                    ImportedFunction& imported) {
  Importer importer;
  importer.op = source;
  importer.names = &names;
  importer.callers = {source};
  if (source->getName().getStringRef() != "func.func") importer.unsupported();
  Function function{source.getName().str()};
  try {
    std::vector<Importer::Meaning> arguments;
    for (mlir::BlockArgument argument : source.getArguments())
      arguments.push_back(addArgument(importer, function, argument));
    imported.ownParameters = function.parameters.size();
    addGlobals(importer, function, source);
    giveResults(importer, importRegion(importer, source.getFunctionBody(), arguments,
                                       source.getResultTypes()));
  } catch (const TypeError& error) {
    importer.unsupported(concat("these types (", error.what(), ')'));
  } catch (const LimitError& error) {
    importer.unsupported(error.what());
  } catch (const std::bad_variant_access&) {
    importer.unsupported("a vector or a tensor in a scalar's place");
  }
  function.body = std::move(importer.body);
  if (std::optional<Malformation> fault = findMalformation(function))
    importer.unsupported("a structure in which " + fault->message + ",");
  imported.function = std::move(function);
  imported.looseAnywhere = importer.looseAnywhere;
  imported.looseEverywhere = importer.looseEverywhere;
}

/// Functions in nested modules are told apart by the modules' names.
std::string qualifiedName(mlir::FunctionOpInterface function, mlir::Operation* root) {
  std::string name = function.getName().str();
  for (mlir::Operation* outer = function->getParentOp(); outer != root;
       outer = outer->getParentOp()) {
    auto symbol = outer->getAttrOfType<mlir::StringAttr>(mlir::SymbolTable::getSymbolAttrName());
    name = concat(symbol ? symbol.str()
                         : concat(std::distance(outer->getBlock()->begin(), outer->getIterator())),
                  "::", name);
  }
  return name;
}

Names namesIn(const mlir::AsmParserState& state) {
  Names names;
  auto add = [&](mlir::Value value, llvm::SMRange range) {
    std::string name(range.Start.getPointer() + 1,
                     std::max(range.Start.getPointer() + 1, range.End.getPointer()));
    std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
    names[value] = name;
  };
  for (const auto& definition : state.getOpDefs())
    for (const auto& group : definition.resultGroups)
      for (mlir::Value result : definition.op->getResults().drop_front(group.startIndex))
        add(result, group.definition.loc);
  for (const auto& definition : state.getBlockDefs())
    for (auto [argument, place] : llvm::zip(definition.block->getArguments(), definition.arguments))
      if (place.loc.isValid()) add(argument, place.loc);
  return names;
}

} // namespace

std::vector<ImportedFunction> importMlir(std::string_view text, const std::string& file,
                                         bool isFragment) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  checkNesting(text, file);
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  Location where{file};
  std::string cause;
  mlir::ScopedDiagnosticHandler handler(&context, [&](mlir::Diagnostic& diagnostic) {
    if (!cause.empty() || diagnostic.getSeverity() != mlir::DiagnosticSeverity::Error) return;
    if (auto place = diagnostic.getLocation()->findInstanceOf<mlir::FileLineColLoc>())
      where = {file, int(place.getLine()), int(place.getColumn())};
    cause = diagnostic.str();
  });

  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(text, file), {});
  mlir::AsmParserState state;
  mlir::OwningOpRef<mlir::ModuleOp> outer = mlir::ModuleOp::create(mlir::UnknownLoc::get(&context));
  if (mlir::failed(mlir::parseAsmSourceFile(sources, outer->getBody(),
                                            mlir::ParserConfig(&context, !isFragment), &state)))
    throw UserError(where, cause);
  // Each op is verified by itself, which leaves out only the checks on symbols.
  for (mlir::Operation& op : *outer->getBody())
    if (isFragment && mlir::failed(mlir::verify(&op))) throw UserError(where, cause);
  Names names = namesIn(state);
  mlir::Operation* root = llvm::hasSingleElement(*outer->getBody()) &&
                                  mlir::isa<mlir::ModuleOp>(outer->getBody()->front())
                              ? &outer->getBody()->front()
                              : outer->getOperation();

  std::vector<ImportedFunction> functions;
  root->walk([&](mlir::FunctionOpInterface source) {
    if (source.isExternal()) return;
    ImportedFunction& imported =
        functions.emplace_back(ImportedFunction{qualifiedName(source, root), source.isPrivate()});
    llvm::raw_string_ostream stream(imported.text);
    source->print(stream, mlir::OpPrintingFlags().useLocalScope().assumeVerified());
    try {
      importFunction(source, names, imported);
    } catch (const Unsupported& error) {
      imported.unsupported = error.what();
    }
  });
  return functions;
}

} // namespace plumb::internal
