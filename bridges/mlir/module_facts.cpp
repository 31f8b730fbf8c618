#include "bridges/mlir/module_facts.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/xxhash.h>
#include <mlir/IR/DialectResourceBlobManager.h>

namespace plumb::internal {
namespace {

/// `visit` gets the op that refers to a symbol, and the symbol if it is defined.
void forEachReference(mlir::Operation* root,
                      const std::function<void(mlir::Operation*, mlir::Operation*)>& visit) {
  root->walk([&](mlir::Operation* op) {
    op->getAttrDictionary().walk<mlir::WalkOrder::PreOrder>([&](mlir::SymbolRefAttr symbol) {
      if (mlir::Operation* target = mlir::SymbolTable::lookupNearestSymbolFrom(op, symbol))
        visit(op, target);
      return mlir::WalkResult::skip();
    });
  });
}

std::string textOf(mlir::Operation* op) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  op->print(stream, mlir::OpPrintingFlags().useLocalScope().assumeVerified());
  return text;
}

std::string resourcesIn(mlir::Attribute attribute) {
  std::string hashes;
  attribute.walk([&](mlir::DenseResourceElementsAttr resource) {
    llvm::ArrayRef<char> data = resource.getData();
    hashes += concat(' ', llvm::xxh3_64bits(llvm::StringRef(data.data(), data.size())));
  });
  return hashes;
}

} // namespace

ModuleFacts::ModuleFacts(const ParsedModule& module) {
  for (auto [name, function] : module.functions()) defined.insert(function.getName().str());
  forEachReference(module.root, [&](mlir::Operation* user, mlir::Operation* symbol) {
    isOnlyCalled.try_emplace(symbol, true).first->second &=
        user->getName().getStringRef() == "func.call";
  });
  module.root->walk([&](mlir::Operation* op) {
    if (op->getName().getStringRef() != "memref.global" || op->hasAttr("constant")) return;
    std::string text;
    if (mlir::Attribute value = op->getAttr("initial_value"))
      llvm::raw_string_ostream(text) << value << resourcesIn(value);
    initialValues[mlir::SymbolTable::getSymbolName(op).str()] += llvm::xxh3_64bits(text);
  });
}

uint64_t ModuleFacts::hashOf(mlir::Operation* op) {
  if (auto found = hashes.find(op); found != hashes.end()) return found->second;
  std::string text = textOf(op);
  op->walk([&](mlir::Operation* inner) { text += resourcesIn(inner->getAttrDictionary()); });
  return hashes[op] = llvm::xxh3_64bits(text);
}

void ModuleFacts::describe(mlir::FunctionOpInterface function, ImportedFunction& imported) {
  imported.text = textOf(function);
  llvm::raw_string_ostream(imported.signature) << function.getFunctionType();
  imported.isOnlyCalled = function.isPrivate() && isOnlyCalled.lookup(function);
  imported.defined = defined;
  imported.initialValues = initialValues;
  llvm::SetVector<mlir::Operation*> reached;
  reached.insert(function);
  std::string all;
  for (size_t i = 0; i < reached.size(); ++i) {
    all += concat(' ', hashOf(reached[i]));
    forEachReference(reached[i],
                     [&](mlir::Operation*, mlir::Operation* symbol) { reached.insert(symbol); });
  }
  imported.fingerprint = llvm::xxh3_64bits(all);
}

} // namespace plumb::internal
