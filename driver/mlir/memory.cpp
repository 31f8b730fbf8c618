#include "driver/mlir/memory.h"

#include "ir/build.h"
#include "ir/error.h"
#include "ir/walk.h"

namespace plumb::internal {
namespace {

using Symbol = ModuleOutline::Symbol;

/// Stores poison to each element.
Stmt spoil(const Parameter& global) {
  std::vector<Expr> at;
  for (size_t d = 0; d < global.dimensions.size(); ++d)
    at.push_back(Expr::variable(concat('d', d), i64));
  Stmt stmt = Store{read(global.symbol, at),
                    apply(Op::PoisonIf, {boolean(true), constant(global.symbol.type(), 0)})};
  for (size_t d = 0; d < at.size(); ++d)
    stmt = For{at[d],
               constant(i64, 0),
               cast(i64, global.dimensions[d].extent),
               LoopKind::Serial,
               {std::move(stmt)}};
  return stmt;
}

void addAtEnd(Function& function, Stmt stmt) {
  Block& body = function.body.value();
  bool returns = !body.empty() && body.back().as<Return>() != nullptr;
  body.insert(body.end() - (returns ? 1 : 0), std::move(stmt));
}

void giveToCallees(Function& function, const std::set<size_t>& parameters) {
  forEachStmt(function.body.value(), [&](Stmt& stmt) {
    if (auto* call = stmt.as<Call>(); call != nullptr && call->mayNotReturn)
      for (size_t i : parameters) call->arguments.push_back(function.parameters[i].symbol);
  });
}

using Edit = std::function<void(Function&)>;

/// Under each choice that the step leaves open.
void edit(Step& step, const Edit& ofBefore, const Edit& ofAfter) {
  auto edited = [&](const Sides& sides) {
    Function before = *sides.before();
    Function after = *sides.after();
    ofBefore(before);
    ofAfter(after);
    return Sides::of(std::move(before), std::move(after));
  };
  step.sides = edited(step.sides);
  if (step.otherChoice) step.otherChoice = edited(*step.otherChoice);
}

std::vector<ArgumentMemory> memoryOfArguments(const ImportedFunction& was,
                                              const Distinctness& assumed) {
  std::vector<ArgumentMemory> memory;
  for (size_t i = 0; i < was.argumentOf.size(); ++i)
    memory.push_back({was.function->parameters[i].isWritten() ? ArgumentMemory::Pointer
                                                              : ArgumentMemory::Private,
                      assumed.all || assumed.arguments[was.argumentOf[i]]});
  return memory;
}

} // namespace

void shareMemory(MlirSide& before, MlirSide& after, const Distinctness& assumed, Step& step) {
  const ImportedFunction& was = before.imported;
  const ImportedFunction& is = after.imported;
  std::array sides{&before, &after};
  std::map<std::string, std::array<std::optional<Parameter>, 2>> globals;
  for (size_t s = 0; s < sides.size(); ++s) {
    auto& [imported, function] = *sides.at(s);
    for (const Parameter& global :
         std::span(function.parameters).subspan(imported.argumentOf.size()))
      globals[imported.globals.at(global.symbol.name())].at(s) = global;
    function.parameters.resize(imported.argumentOf.size());
  }
  step.memory = memoryOfArguments(was, assumed);
  std::set<size_t> reachable = was.exposed;
  reachable.insert(is.exposed.begin(), is.exposed.end());

  for (const auto& [path, forms] : globals) {
    Parameter& old = before.function.parameters.emplace_back(forms[0] ? *forms[0] : *forms[1]);
    Parameter& now = after.function.parameters.emplace_back(forms[1] ? *forms[1] : *forms[0]);
    const Symbol* first = was.outline->find(path);
    const Symbol* second = is.outline->find(path);
    if (old.role == Parameter::Scalar) {
      auto [least, most] = (forms[0] ? was : is).machineRanges.at(path);
      for (const auto& [side, value] : {std::pair(&before, old.symbol), {&after, now.symbol}})
        side->function.body->insert(
            side->function.body->begin(),
            Assume{both(atMost(constant(i64, least), value), atMost(value, constant(i64, most))),
                   FaultKind::Undefined, "no machine has this " + path});
    }
    if (was.returnedByCallees.contains(path) || is.returnedByCallees.contains(path)) {
      reachable.insert(step.memory.size());
      step.memory.push_back({ArgumentMemory::Pointer, false});
      continue;
    }
    if (first == nullptr && second == nullptr) {
      step.memory.push_back({ArgumentMemory::Private, true});
      continue;
    }
    auto isState = [](const Symbol* symbol) { return symbol != nullptr && symbol->isState(); };
    const Symbol& symbol = isState(first) ? *first : *second;
    step.memory.push_back(
        {symbol.isShared() ? ArgumentMemory::Global : ArgumentMemory::Private, assumed.all});
    bool isKept = isState(first) && isState(second);
    if (!symbol.isPrivate || symbol.isExternal || (isKept && (first->isRead || second->isRead))) {
      reachable.insert(step.memory.size() - 1);
      continue;
    }
    // No later call can see what BEFORE leaves in it; and if it is new, AFTER may not rely on it.
    addAtEnd(before.function, spoil(old));
    if (!isState(first)) after.function.body->insert(after.function.body->begin(), spoil(now));
    if (!isKept && symbol.isRead && symbol.initialValue)
      step.unmodelledFreedom = concat("only one side keeps state in @", path);
    if (!isKept && symbol.isRead && !is.opaqueCallees.empty())
      step.unmodelledChange =
          concat("only one side keeps state in @", path, ", and a callee may call back");
  }

  // The caller may have been given those addresses.
  auto typeOf = [](const Expr& buffer) { return buffer.type(); };
  if (std::ranges::equal(was.pointedAt, is.pointedAt, {}, typeOf, typeOf)) {
    for (MlirSide* side : sides)
      for (const Expr& buffer : side->imported.pointedAt)
        addAtEnd(side->function, Call{"the caller, through a pointer", {buffer}});
  } else if (!was.pointedAt.empty()) {
    step.unmodelledChange = "it takes the addresses of other allocations than before";
  }

  for (MlirSide* side : sides) giveToCallees(side->function, reachable);
}

bool exposeArguments(const ImportedFunction& was, Step& step) {
  if (step.sides.kind() != Sides::Changed || !was.outline->hasSharedState ||
      was.opaqueCallees.empty())
    return false;
  std::set<size_t> arguments;
  for (size_t i = 0; i < step.memory.size(); ++i)
    if (step.memory[i].kind == ArgumentMemory::Pointer && !step.memory[i].isAssumedDistinct)
      arguments.insert(i);
  if (arguments.empty()) return false;
  auto expose = [&](Function& function) { giveToCallees(function, arguments); };
  edit(step, expose, expose);
  return true;
}

std::vector<std::string> ignoreScratch(const ImportedFunction& was, const ImportedFunction& is,
                                       Step& step) {
  std::vector<std::string> names;
  if (step.sides.kind() != Sides::Changed) return names;
  for (const Parameter& global :
       std::span(was.function->parameters).subspan(was.argumentOf.size())) {
    const std::string& path = was.globals.at(global.symbol.name());
    const Symbol* kept = is.outline->find(path);
    const Symbol* symbol = was.outline->find(path);
    if (symbol == nullptr || !symbol->mayBeScratch || kept == nullptr || !kept->isState() ||
        (kept->isRead && !kept->mayBeScratch))
      continue;
    names.push_back("@" + path);
    edit(step, [&](Function& function) { addAtEnd(function, spoil(global)); }, [](Function&) {});
  }
  return names;
}

} // namespace plumb::internal
