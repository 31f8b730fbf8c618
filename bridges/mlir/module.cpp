#include "bridges/mlir/module.h"

#include "ir/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SourceMgr.h>
#include <mlir/AsmParser/AsmParser.h>
#include <mlir/AsmParser/AsmParserState.h>
#include <mlir/IR/Diagnostics.h>
#include <mlir/IR/Verifier.h>
#include <mlir/InitAllDialects.h>
#include <mlir/InitAllExtensions.h>

namespace plumb::internal {
namespace {

/// What `mlir-opt` calls the file that it is given.
constexpr llvm::StringLiteral standardInput = "<stdin>";

constexpr int mostAffineOperators = 1000;

/// Whether an operator of an affine expression starts the text.
bool startsWithOperator(llvm::StringRef text) {
  return llvm::any_of(std::array{"+", "-", "*", "mod", "floordiv", "ceildiv"},
                      [&](llvm::StringRef name) { return text.starts_with(name); });
}

/// MLIR's parser recurses without a limit of its own, over brackets and over affine operators.
void checkNesting(llvm::StringRef text, const std::string& file) {
  int depth = 0;
  int operators = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    llvm::StringRef rest = text.substr(i);
    if (rest.starts_with("//"))
      i = std::min(text.find('\n', i), text.size());
    else if (rest.starts_with("->") || rest.starts_with(">="))
      ++i;
    else if (rest[0] == '"')
      for (++i; i < text.size() && text[i] != '"' && text[i] != '\n';) i += text[i] == '\\' ? 2 : 1;
    else if (llvm::StringRef("([{<").contains(rest[0]))
      ++depth;
    else if (llvm::StringRef(")]}>").contains(rest[0]))
      depth = std::max(depth - 1, 0);
    else if (startsWithOperator(rest))
      ++operators;
    if (llvm::StringRef(",=:{}@").contains(rest[0])) operators = 0;
    if (depth <= limits::nesting && operators <= mostAffineOperators) continue;
    llvm::StringRef read = text.take_front(i);
    throw UserError(
        {file, int(read.count('\n')) + 1, int(i - read.rfind('\n'))},
        depth > limits::nesting
            ? concat("brackets are nested more than ", limits::nesting, " deep")
            : concat("an affine expression has more than ", mostAffineOperators, " operators"));
  }
}

std::string textOf(llvm::SMRange range) {
  return {range.Start.getPointer(), range.End.getPointer()};
}

} // namespace

std::unique_ptr<mlir::MLIRContext> newMlirContext() {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  auto context =
      std::make_unique<mlir::MLIRContext>(registry, mlir::MLIRContext::Threading::DISABLED);
  context->allowUnregisteredDialects();
  return context;
}

ParsedModule::ParsedModule(mlir::MLIRContext& context, const MlirText& source)
    : source(source), outer(mlir::ModuleOp::create(mlir::UnknownLoc::get(&context))) {
  llvm::StringRef text = source.text;
  text.consume_front("\xEF\xBB\xBF");
  checkNesting(text, source.file);
  Location where{source.file};
  std::string cause;
  mlir::ScopedDiagnosticHandler handler(&context, [&](mlir::Diagnostic& diagnostic) {
    if (!cause.empty() || diagnostic.getSeverity() != mlir::DiagnosticSeverity::Error) return;
    auto place = diagnostic.getLocation()->findInstanceOf<mlir::FileLineColLoc>();
    if (place && place.getFilename() == source.file)
      where = {source.file, int(place.getLine()), int(place.getColumn())};
    cause = diagnostic.str();
  });

  llvm::SourceMgr buffers;
  buffers.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(text, source.file), {});
  mlir::AsmParserState state;
  if (mlir::failed(mlir::parseAsmSourceFile(
          buffers, outer->getBody(), mlir::ParserConfig(&context, !source.isFragment), &state)))
    throw UserError(where, cause);
  // Each op is verified by itself, which leaves out only the checks on symbols.
  for (mlir::Operation& op : *outer->getBody())
    if (source.isFragment && mlir::failed(mlir::verify(&op))) throw UserError(where, cause);

  for (const auto& definition : state.getOpDefs()) {
    positions[definition.op] = buffers.getLineAndColumn(definition.loc.Start);
    for (size_t g = 0; g < definition.resultGroups.size(); ++g) {
      unsigned first = definition.resultGroups[g].startIndex;
      unsigned end = g + 1 < definition.resultGroups.size()
                         ? definition.resultGroups[g + 1].startIndex
                         : definition.op->getNumResults();
      for (unsigned i = first; i < end; ++i)
        names[definition.op->getResult(i)] = textOf(definition.resultGroups[g].definition.loc) +
                                             (end - first > 1 ? concat('#', i - first) : "");
    }
  }
  for (const auto& definition : state.getBlockDefs())
    for (auto [argument, place] : llvm::zip(definition.block->getArguments(), definition.arguments))
      if (place.loc.isValid()) names[argument] = textOf(place.loc);

  auto only = llvm::hasSingleElement(*outer->getBody())
                  ? mlir::dyn_cast<mlir::ModuleOp>(outer->getBody()->front())
                  : nullptr;
  root = only ? only : *outer;
  origin = std::make_shared<Origin>(Origin{Spelling::Mlir, text.str()});
  if (source.ancestor != nullptr) traceAncestors();
}

/// Printing renumbers every value, but an argument's location says what it was called.
void ParsedModule::restoreArgumentNames(llvm::ArrayRef<llvm::StringRef> lines) {
  for (auto [name, function] : functions())
    for (mlir::BlockArgument argument : function.getArguments()) {
      auto place = argument.getLoc()->findInstanceOf<mlir::FileLineColLoc>();
      if (!place || place.getFilename() != standardInput || place.getLine() - 1 >= lines.size())
        continue;
      llvm::StringRef old =
          lines[place.getLine() - 1].substr(place.getColumn() - 1).split(':').first.rtrim();
      if (old.starts_with('%') && !old.contains(' ')) names[argument] = old.str();
    }
}

void ParsedModule::traceAncestors() {
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(source.ancestor->text).split(lines, '\n');
  restoreArgumentNames(lines);
  for (auto [op, position] : positions)
    if (Location place = placeOf(op);
        place.file == source.ancestor->file && place.line >= 1 && place.line <= std::ssize(lines))
      origin->ancestors[position.first] =
          concat(place.file, ':', place.line, ": ", lines[place.line - 1].trim().str());
}

Location ParsedModule::placeOf(mlir::Operation* op) const {
  auto place = op->getLoc()->findInstanceOf<mlir::FileLineColLoc>();
  if (place && source.ancestor != nullptr && place.getFilename() == standardInput)
    return {source.ancestor->file, int(place.getLine()), int(place.getColumn())};
  return {source.file, positions.lookup(op).first, positions.lookup(op).second};
}

ValueTypes ParsedModule::types() const {
  ValueTypes found;
  for (auto [value, name] : names) {
    mlir::Operation* op = value.getDefiningOp();
    llvm::raw_string_ostream(
        found[{lineOf(op != nullptr ? op : value.getParentBlock()->getParentOp()), name}])
        << value.getType();
  }
  return found;
}

ValueTypes typesInMlir(const std::string& text) {
  std::unique_ptr<mlir::MLIRContext> context = newMlirContext();
  try {
    return ParsedModule(*context, {"", text, true}).types();
  } catch (const UserError&) {
    return {};
  }
}

std::string ParsedModule::nameOf(mlir::Value value) const {
  auto found = names.find(value);
  return found != names.end() ? found->second : "%_";
}

std::string ParsedModule::pathOf(mlir::Operation* op) const {
  auto symbol = op->getAttrOfType<mlir::StringAttr>(mlir::SymbolTable::getSymbolAttrName());
  std::string name =
      symbol ? symbol.str() : concat(std::distance(op->getBlock()->begin(), op->getIterator()));
  return op->getParentOp() == root ? name : concat(pathOf(op->getParentOp()), "::", name);
}

std::vector<std::pair<std::string, mlir::FunctionOpInterface>> ParsedModule::functions() const {
  std::vector<std::pair<std::string, mlir::FunctionOpInterface>> found;
  root->walk([&](mlir::FunctionOpInterface function) {
    if (!function.isExternal() && !isTransformScript(function))
      found.emplace_back(pathOf(function), function);
  });
  return found;
}

bool isTransformScript(mlir::Operation* op) {
  return op->getName().getDialectNamespace() == "transform";
}

} // namespace plumb::internal
