#include "driver/mlir_steps.h"

#include "ir/error.h"
#include "ir/walk.h"
#include "verifier/identity.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace plumb::internal {
namespace {

/// Gives each side the globals that only the other takes, and both in one order. Functions
/// without a body get them too.
void shareGlobals(Function& before, size_t ownBefore, Function& after, size_t ownAfter) {
  std::map<std::string, std::array<std::optional<Parameter>, 2>> globals;
  for (const Parameter& global : std::span(before.parameters).subspan(ownBefore))
    globals[global.symbol.name()][0] = global;
  for (const Parameter& global : std::span(after.parameters).subspan(ownAfter))
    globals[global.symbol.name()][1] = global;
  before.parameters.resize(ownBefore);
  after.parameters.resize(ownAfter);
  for (const auto& [name, sides] : globals) {
    before.parameters.push_back(sides[0] ? *sides[0] : *sides[1]);
    after.parameters.push_back(sides[1] ? *sides[1] : *sides[0]);
  }
  for (auto [side, own] : {std::pair(&before, ownBefore), std::pair(&after, ownAfter)})
    forEachStmt(side->body.value(), [&](Stmt& stmt) {
      if (auto* call = stmt.as<Call>(); call != nullptr && !call->callee.starts_with(theCaller))
        for (const Parameter& global : std::span(side->parameters).subspan(own))
          call->arguments.push_back(global.symbol);
    });
}

std::set<Op> libraryFunctionsIn(const Function& function) {
  std::set<Op> found;
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    for (const Expr& root : expressionsOf(stmt))
      walk(root, [&](const Expr& e) {
        if (isLibraryFunction(e.op())) found.insert(e.op());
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

std::string doubtAbout(const ImportedFunction& was, const ImportedFunction& is) {
  if (was.signature != is.signature)
    return concat("its type changes from ", was.signature, " to ", is.signature);
  if (gainsFlags(was, is))
    return "the step has fastmath flags after it that not every float op had before";
  for (const std::string& liberty : is.liberties)
    if (is.liberties.count(liberty) > was.liberties.count(liberty))
      return "after the step, it " + liberty;
  for (const auto& [name, value] : is.initialValues)
    if (was.initialValues.contains(name) && was.initialValues.at(name) != value)
      return concat("the initial value of @", name, " changes");
  return "";
}

/// A callee that only one side has the body of, as when a log mixes functions and whole modules.
std::string calleeSeenOnce(const ImportedFunction& was, const ImportedFunction& is) {
  for (auto [one, other] : {std::pair(&was, &is), std::pair(&is, &was)})
    for (const std::string& callee : one->opaqueCallees)
      if (other->defined.contains(callee)) return callee;
  return "";
}

Step stepBetween(const std::string& pass, const ImportedFunction& was, const ImportedFunction& is) {
  Step step{.pass = pass, .function = was.name, .beforeText = was.text, .afterText = is.text};
  if (std::string callee = calleeSeenOnce(was, is); !callee.empty()) {
    if (was.text != is.text)
      step.unsupported = concat("only one side has the body of @", callee,
                                "; for a log, use --mlir-print-ir-module-scope");
    return step;
  }
  if (!was.function || !is.function) {
    if (was.fingerprint != is.fingerprint)
      step.unsupported = was.function ? is.unsupported : was.unsupported;
    return step;
  }
  Function before = *was.function;
  Function after = *is.function;
  shareGlobals(before, was.ownParameters, after, is.ownParameters);
  bool isUnchanged = was.fingerprint == is.fingerprint && was.initialValues == is.initialValues &&
                     !signatureMismatch(before, after) && sameUpToRenaming(before, after);
  step.floats = {.zeroHasNoSign = (was.looseAnywhere & looseZeros) != 0,
                 .roundingIsFree = (was.looseAnywhere & ~looseZeros) != 0,
                 .mayApproximate = libraryFunctionsIn(before) != libraryFunctionsIn(after)};
  step.before = std::make_shared<const Function>(std::move(before));
  step.after = isUnchanged ? step.before : std::make_shared<const Function>(std::move(after));
  if (!isUnchanged) step.doubt = doubtAbout(was, is);
  return step;
}

void assume(Trace& trace, const std::string& assumption) {
  if (!llvm::is_contained(trace.assumptions, assumption)) trace.assumptions.push_back(assumption);
}

} // namespace

void addStep(Trace& trace, const std::string& pass, const ImportedFunction& was,
             const ImportedFunction& is) {
  // A pass may rely on what its callers give it, and on what they do with its results.
  if (was.isOnlyCalled && was.function && !is.isFragment)
    return assume(trace, concat("@", was.name, ", which is private, matters only to its callers"));
  trace.steps.push_back(stepBetween(pass, was, is));
  if (!was.opaqueCallees.empty())
    assume(trace, "a function without a body keeps no pointer that it is given");
  if (llvm::StringRef(was.signature).rsplit(") -> ").first.contains("strided<"))
    assume(trace, "an argument's dynamic strides are positive, and its offset is not negative");
}

void addSteps(Trace& trace, const std::string& pass, std::span<const ImportedFunction> before,
              std::span<const ImportedFunction> after) {
  for (const ImportedFunction& was : before) {
    auto is = std::ranges::find(after, was.name, &ImportedFunction::name);
    if (is != after.end())
      addStep(trace, pass, was, *is);
    else if (!was.isPrivate)
      trace.steps.push_back({.pass = pass,
                             .function = was.name,
                             .unsupported = "the function is gone after the step"});
  }
}

} // namespace plumb::internal
