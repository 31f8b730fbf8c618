#include "bridges/llvm/import/dumps.h"

#include "bridges/llvm/import/text_alone.h"

#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/ValueHandle.h>

#include <map>

namespace plumb::internal {
namespace {

class Dumper {
public:
  Dumper(llvm::PassInstrumentationCallbacks& callbacks, DumpReceiver receive)
      : callbacks(callbacks), receive(std::move(receive)) {}

  /// A pass may delete the loop or the group of functions that it ran on, so they are noted first.
  void enter(llvm::Any unit) {
    Scope& scope = scopes.emplace_back();
    auto add = [&](const llvm::Function& function) {
      scope.module = function.getParent();
      scope.functions.emplace_back(const_cast<llvm::Function*>(&function));
    };
    if (const auto* module = llvm::any_cast<const llvm::Module*>(&unit)) scope.module = *module;
    if (const auto* function = llvm::any_cast<const llvm::Function*>(&unit)) add(**function);
    if (const auto* loop = llvm::any_cast<const llvm::Loop*>(&unit))
      add(*(*loop)->getHeader()->getParent());
    if (const auto* group = llvm::any_cast<const llvm::LazyCallGraph::SCC*>(&unit))
      for (const llvm::LazyCallGraph::Node& node : **group) add(node.getFunction());
  }

  void leave(llvm::StringRef className) {
    Scope scope = std::move(scopes.back());
    scopes.pop_back();
    llvm::StringRef pass = callbacks.getPassNameForClassName(className);
    auto dump = [&](const std::string& name, const std::string& text) {
      if (std::exchange(texts[name], text) != text)
        receive((pass.empty() ? className : pass).str(), name.empty(), text);
    };
    for (llvm::Value* held : scope.functions)
      if (auto* function = llvm::dyn_cast_or_null<llvm::Function>(held);
          function != nullptr && !function->isDeclaration() && function->hasName())
        dump(function->getName().str(), textAlone(*function));
    if (scope.module == nullptr || !scope.functions.empty()) return;
    std::string text;
    llvm::raw_string_ostream(text) << *scope.module;
    dump("", text);
  }

private:
  struct Scope {
    const llvm::Module* module = nullptr;
    /// None for a pass on the whole module.
    std::vector<llvm::WeakVH> functions;
  };

  llvm::PassInstrumentationCallbacks& callbacks;
  DumpReceiver receive;
  std::vector<Scope> scopes;
  std::map<std::string, std::string> texts;
};

} // namespace

void dumpChanges(llvm::PassInstrumentationCallbacks& callbacks, DumpReceiver receive) {
  auto dumper = std::make_shared<Dumper>(callbacks, std::move(receive));
  callbacks.registerBeforeNonSkippedPassCallback(
      [dumper](llvm::StringRef, llvm::Any unit) { dumper->enter(std::move(unit)); });
  callbacks.registerAfterPassCallback(
      [dumper](llvm::StringRef pass, const llvm::Any&, const llvm::PreservedAnalyses&) {
        dumper->leave(pass);
      });
  callbacks.registerAfterPassInvalidatedCallback(
      [dumper](llvm::StringRef pass, const llvm::PreservedAnalyses&) { dumper->leave(pass); });
}

} // namespace plumb::internal
