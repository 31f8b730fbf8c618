#include "driver/mlir/steps.h"

#include "driver/mlir/memory.h"
#include "ir/build.h"
#include "ir/error.h"
#include "ir/walk.h"
#include "verifier/identity.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

#include <algorithm>

namespace plumb::internal {
namespace {

using Symbol = ModuleOutline::Symbol;

/// With their precisions, since a wider one rounds otherwise.
std::set<std::pair<Op, int>> libraryFunctionsIn(const Function& function) {
  std::set<std::pair<Op, int>> found;
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    for (const Expr& root : expressionsOf(stmt))
      walk(root, [&](const Expr& e) {
        if (isLibraryFunction(e.op())) found.emplace(e.op(), e.type().precision());
        return true;
      });
  });
  return found;
}

/// An op may have the flags that all ops like it had, or if there were none, that every op had.
bool gainsFlags(const ImportedFunction& was, const ImportedFunction& is) {
  return std::ranges::any_of(is.flagged, [&](const auto& op) {
    auto [first, end] = was.flagged.equal_range(op.first);
    unsigned allowed = first != end ? fastMathFlags : was.flagged.empty() ? 0 : was.looseEverywhere;
    for (; first != end; ++first) allowed &= first->second;
    return (op.second & ~allowed) != 0;
  });
}

/// The first argument that the step calls `noalias`, though it may overlap another; or 0.
size_t gainsNoAlias(const ImportedFunction& is, const Step& step) {
  auto isShared = [](const ArgumentMemory& m) { return m.kind != ArgumentMemory::Private; };
  for (size_t i = 0; i < is.argumentOf.size(); ++i)
    if (isShared(step.memory[i]) && !step.memory[i].isAssumedDistinct &&
        is.stated.arguments[is.argumentOf[i]] &&
        (std::ranges::count_if(step.memory, isShared) > 1 || !is.opaqueCallees.empty()))
      return is.argumentOf[i] + 1;
  return 0;
}

std::string obstacleToProof(const ImportedFunction& was, const ImportedFunction& is,
                            const Step& step) {
  if (gainsFlags(was, is))
    return "the step has fastmath flags after it that not every float op had before";
  if (size_t argument = gainsNoAlias(is, step))
    return concat("after the step, it promises that argument ", argument, " overlaps no other");
  return obstacleToProof(was.caveats, is.caveats);
}

std::string obstacleToRefutation(const ImportedFunction& was, const ImportedFunction& is) {
  if (std::string why = obstacleToRefutation(was.caveats, is.caveats); !why.empty()) return why;
  // They are paired by their order in the text, which need not be that of a run.
  if (was.returnedByCallees.size() > 1 || is.returnedByCallees.size() > 1)
    return "several calls of functions without a body give memrefs";
  // It may be a library's function that does what an op did.
  for (const auto& [callee, type] : is.opaqueCallees)
    if (!was.opaqueCallees.contains(callee) &&
        (was.outline->find(callee) == nullptr || (was.prints && callee.starts_with("print"))))
      return concat("it now calls @", callee, ", which has no body");
  return "";
}

/// Why the two are not functions of the same arguments and callees, if they are not.
std::string obstacleToComparison(const ImportedFunction& was, const ImportedFunction& is) {
  if (was.signature != is.signature)
    return concat("its type changes from ", was.signature, " to ", is.signature);
  for (const auto& [callee, type] : was.opaqueCallees)
    if (auto now = is.opaqueCallees.find(callee);
        now != is.opaqueCallees.end() && now->second != type)
      return concat("the type of @", callee, " changes from ", type, " to ", now->second);
  return "";
}

/// A callee that only one side has the body of.
std::string calleeSeenOnce(const ImportedFunction& was, const ImportedFunction& is) {
  for (auto [one, other] : {std::pair(&was, &is), std::pair(&is, &was)})
    for (const auto& [callee, type] : one->opaqueCallees)
      if (const Symbol* symbol = other->outline->find(callee);
          symbol != nullptr && symbol->kind == Symbol::Function)
        return callee;
  return "";
}

Function withOtherChoice(MlirSide side) {
  for (Stmt& stmt : side.function.body.value())
    if (auto* let = stmt.as<Let>(); let != nullptr && let->var == side.imported.openChoice)
      let->value = boolean(true);
  return std::move(side.function);
}

/// Empty if both are in the IR, and can be compared there.
std::optional<Sides> incomparableSides(const ImportedFunction& was, const ImportedFunction& is) {
  if (std::string callee = calleeSeenOnce(was, is); !callee.empty()) {
    // A log may mix functions and whole modules.
    bool isFragment = was.isFragment || is.isFragment;
    if (isFragment && was.text == is.text) return Sides::unchanged();
    return Sides::unreadable(
        concat("only one side has the body of @", callee,
               isFragment ? "; for a log, use --mlir-print-ir-module-scope" : ""));
  }
  if (!was.function || !is.function)
    return was.fingerprint == is.fingerprint
               ? Sides::unchanged()
               : Sides::unreadable(was.function ? is.unsupported : was.unsupported);
  if (std::string why = obstacleToComparison(was, is); !why.empty()) return Sides::unreadable(why);
  return std::nullopt;
}

Step stepBetween(const std::string& pass, const ImportedFunction& was, const ImportedFunction& is,
                 const Distinctness& assumed) {
  std::optional<Sides> incomparable = incomparableSides(was, is);
  Step step{pass, was.name, incomparable.value_or(Sides::unchanged()), {}, was.text, is.text};
  if (incomparable) return step;

  MlirSide before{was};
  MlirSide after{is};
  shareMemory(before, after, assumed, step);
  before.function.rules.keepsNaNBits |= after.function.rules.keepsNaNBits;
  after.function.rules = before.function.rules;
  after.function.rules.overflow = Overflow::Wraps;
  bool isUnchanged = was.fingerprint == is.fingerprint &&
                     !signatureMismatch(before.function, after.function) &&
                     sameUpToRenaming(before.function, after.function);
  if (isUnchanged) {
    auto both = std::make_shared<const Function>(std::move(before.function));
    step.sides = Sides::of(both, both);
    return step;
  }

  step.floats = {.zeroHasNoSign = (was.looseAnywhere & looseZeros) != 0,
                 .roundingIsFree = (was.looseAnywhere & ~looseZeros) != 0,
                 .mayApproximate =
                     libraryFunctionsIn(before.function) != libraryFunctionsIn(after.function) ||
                     was.approximates || is.approximates,
                 .valuesAreFinite = was.approximates || is.approximates,
                 .onlyReorders = (was.looseAnywhere & fastMathFlags) == 0,
                 .repeatsReductions = was.caveats.repeatsReductions};
  if (step.unmodelledChange.empty()) step.unmodelledChange = obstacleToProof(was, is, step);
  if (step.unmodelledFreedom.empty()) step.unmodelledFreedom = obstacleToRefutation(was, is);
  addFaults(was.caveats, is.caveats, after.function);
  if (is.openChoice) step.otherChoice = Sides::of(withOtherChoice(before), withOtherChoice(after));
  step.sides = Sides::of(std::move(before.function), std::move(after.function));
  return step;
}

void assume(Trace& trace, const std::string& assumption) {
  if (!llvm::is_contained(trace.assumptions, assumption)) trace.assumptions.push_back(assumption);
}

/// Arguments that a pass adds at the end hold results, and are the caller's new memory.
Distinctness inherited(Distinctness assumed, const ImportedFunction& is) {
  size_t count = is.stated.arguments.size();
  if (count < assumed.arguments.size()) assumed.arguments = is.stated.arguments;
  assumed.arguments.resize(count, true);
  return assumed;
}

/// What has become of something that is not a function with a body, if that may matter.
std::string changeTo(const Symbol& was, const Symbol* is) {
  if (was.kind == Symbol::Declaration) return "";
  if (!was.isPrivate && is == nullptr) return "it is gone after the step";
  if (is == nullptr) return "";
  if (!was.isPrivate && is->isPrivate) return "other modules can no longer use it";
  if (was.kind == Symbol::Function) return "";
  if (was.kind == Symbol::Other)
    return was.fingerprint == is->fingerprint
               ? ""
               : "attributes or ops that stand outside any function change, and are not compared";
  // What a private constant holds is compared where it is used.
  if (was.isPrivate && !(was.isState() && is->isState() && was.isRead)) return "";
  if (was.initialValue != is->initialValue && (was.initialValue || !was.isPrivate))
    return "its initial value changes";
  return was.isPrivate || was.fingerprint == is->fingerprint ? "" : "its declaration changes";
}

} // namespace

void MlirSteps::add(const std::string& pass, const ImportedFunction& was,
                    const ImportedFunction& is) {
  Latest& known = latest[was.name];
  if (known.text != was.text) known = {was.text, was.stated};
  Distinctness assumed = known.assumed;
  std::optional<Convention> convention = known.lowering && is.signature == was.signature
                                             ? known.lowering
                                             : conventionBetween(was, is, assumed.returnsValues);
  if (is.isLowered && !is.readsOffset &&
      llvm::is_contained(llvm::map_range(was.argumentTypes, std::mem_fn(&ValueType::kind)),
                         ValueType::Tensor))
    assume(trace, "a tensor is passed as a contiguous memref to lowered code that reads no offset");
  if (convention && convention->loweredResults)
    known = {is.text, assumed, convention};
  else
    known = {is.text, inherited(known.lowering ? was.stated : assumed, is)};
  if (was.isLowered && !convention && assumed.arguments.size() != was.stated.arguments.size())
    assumed = was.stated;
  if (convention && !was.isOnlyCalled) {
    assumed.arguments.resize(convention->arguments.size(), true);
    return addComparable(pass, reimporters[0].import(was, *convention),
                         reimporters[1].import(is, *convention), assumed);
  }
  addComparable(pass, was, is, assumed);
}

void MlirSteps::addWrapper(const std::string& pass, const ImportedFunction& was,
                           const ImportedFunction* is) {
  Latest known = latest.at(was.name);
  if (is == nullptr || !known.lowering || (is->isPrivate && !was.isPrivate))
    return trace.steps.push_back({pass, was.name, Sides::unreadable("its C wrapper is missing")});
  known.text = is->text;
  known.lowering->isWrapper = true;
  known.assumed.arguments.resize(known.lowering->arguments.size(), true);
  ImportedFunction original = reimporters[0].import(was, *known.lowering);
  original.name = is->name;
  original.isOnlyCalled = false;
  std::erase_if(original.caveats.guarantees,
                [](llvm::StringRef text) { return text.contains("llvm.emit_c_interface"); });
  addComparable(pass, original, reimporters[1].import(*is, *known.lowering), known.assumed);
  latest[is->name] = std::move(known);
}

void MlirSteps::addComparable(const std::string& pass, const ImportedFunction& was,
                              const ImportedFunction& is, const Distinctness& assumed) {
  // A pass may rely on what its callers give it, and on what they do with its results.
  if (was.isOnlyCalled && !is.isFragment)
    return assume(trace, was.isPrivate
                             ? "a private function that is only called matters only to its callers"
                             : "a function that only its module uses matters only to those uses");
  for (const std::string& assumption :
       llvm::concat<const std::string>(was.assumptions, is.assumptions))
    assume(trace, assumption);
  // What is only perhaps observed refutes nothing, so it is compared in a step of its own.
  Step strict = stepBetween(pass, was, is, assumed);
  std::vector<std::string> observers = ignoreScratch(was, is, trace.steps.emplace_back(strict));
  if (!observers.empty())
    strict.unmodelledFreedom = "a later call may overwrite that before it reads it";
  if (exposeArguments(was, strict)) {
    observers.emplace_back("its callees");
    strict.unmodelledFreedom =
        "that needs a callee, or a later call, to reach the memory by a global";
  }
  if (!observers.empty()) {
    strict.function += " with " + join(observers, ", ");
    trace.steps.push_back(std::move(strict));
  }
  if (assumed.returnsValues && !was.stated.returnsValues)
    assume(trace, "callers do not care which memory holds a result that was a tensor");
  if (llvm::StringRef(was.source ? was.source->text : was.text).contains("<__elided__>"))
    assume(trace, "a constant whose contents are left out of the text does not change");
  if (!was.opaqueCallees.empty())
    assume(trace, "a function without a body touches only globals and what it is given, and keeps "
                  "no pointer");
  if (llvm::StringRef(was.signature).rsplit(") -> ").first.contains("strided<"))
    assume(trace, "an argument's dynamic strides are positive and keep its elements apart, and its "
                  "offset is not negative");
}

void MlirSteps::add(const std::string& pass, const ImportedModule& before,
                    const ImportedModule& after) {
  auto giveUp = [&](const std::string& name, const std::string& why) {
    trace.steps.push_back({pass, name, Sides::unreadable(why)});
  };
  llvm::StringMap<const ImportedFunction*> results;
  for (const ImportedFunction& is : after.functions) results[is.name] = &is;
  for (const ImportedFunction& was : before.functions) {
    const ImportedFunction* is = results.lookup(was.name);
    if (is == nullptr && !was.isPrivate) giveUp(was.name, "the function is gone after the step");
    if (is == nullptr) continue;
    add(pass, was, *is);
    std::string wrapper = was.name;
    wrapper.insert(wrapper.rfind(':') + 1, "_mlir_ciface_");
    if (is->isLowered && !was.isLowered && before.outline->find(wrapper) == nullptr &&
        (results.contains(wrapper) ||
         llvm::StringRef(was.text).split('\n').first.contains("llvm.emit_c_interface")))
      addWrapper(pass, was, results.lookup(wrapper));
  }
  for (const auto& [path, symbol] : before.outline->symbols)
    if (symbol.kind != Symbol::Function || results.contains(path))
      if (std::string change = changeTo(symbol, after.outline->find(path)); !change.empty())
        giveUp(path, change);
  // A new module's data layout bears only on its own functions, and is checked where they are used.
  for (const auto& [path, symbol] : after.outline->symbols)
    if (symbol.kind == Symbol::Other && !symbol.isPrivate &&
        before.outline->find(path) == nullptr &&
        (!symbol.isOnlyLayout || before.outline->modules.contains(path)))
      giveUp(path, "attributes or ops now stand outside any function, and are not compared");
}

} // namespace plumb::internal
