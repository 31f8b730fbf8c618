// LLVM's `opt`, which also prints what each pass changed. `-print-changed` would print either the
// whole module each time, or a function without the attributes and metadata that it names.

#include "bridges/llvm/import/modules.h"

#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

extern "C" int optMain(int argc, char** argv,
                       llvm::ArrayRef<std::function<void(llvm::PassBuilder&)>> callbacks);

namespace {

class Dumper {
public:
  explicit Dumper(llvm::PassInstrumentationCallbacks& callbacks) : callbacks(callbacks) {}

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
      if (std::exchange(texts[name], text) == text) return;
      llvm::outs() << "; *** IR Dump After " << (pass.empty() ? className : pass) << " on "
                   << (name.empty() ? "[module]" : "a function") << " ***\n"
                   << text;
      llvm::outs().flush();
    };
    for (llvm::Value* held : scope.functions)
      if (auto* function = llvm::dyn_cast_or_null<llvm::Function>(held);
          function != nullptr && !function->isDeclaration() && function->hasName())
        dump(function->getName().str(), plumb::internal::textAlone(*function));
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
  std::vector<Scope> scopes;
  std::map<std::string, std::string> texts;
};

void addDumper(llvm::PassBuilder& builder) {
  llvm::PassInstrumentationCallbacks& callbacks = *builder.getPassInstrumentationCallbacks();
  auto dumper = std::make_shared<Dumper>(callbacks);
  callbacks.registerBeforeNonSkippedPassCallback(
      [dumper](llvm::StringRef, llvm::Any unit) { dumper->enter(std::move(unit)); });
  callbacks.registerAfterPassCallback(
      [dumper](llvm::StringRef pass, const llvm::Any&, const llvm::PreservedAnalyses&) {
        dumper->leave(pass);
      });
  callbacks.registerAfterPassInvalidatedCallback(
      [dumper](llvm::StringRef pass, const llvm::PreservedAnalyses&) { dumper->leave(pass); });
}

} // namespace

int main(int argc, char** argv) { return optMain(argc, argv, {addDumper}); }
