#include "verifier/algorithm/definitions.h"

#include "ir/walk.h"

namespace plumb::internal {

Symbolic FuncSymbol::at(Terms& terms, const std::vector<Term>& coordinates) const {
  return {terms.call(value, coordinates),
          poison ? terms.call(*poison, coordinates) : terms.truth(false)};
}

std::vector<Term> anyStep(Terms& terms, const Func& func, size_t stage) {
  std::vector<Term> step;
  step.reserve(func.rank() + func.stages[stage].domain.size());
  for (const Expr& variable : func.variables) step.push_back(terms.fresh(variable.name(), i32));
  for (const ReductionVar& r : func.stages[stage].domain)
    step.push_back(terms.fresh(r.var.name(), i32));
  return step;
}

Definitions::Definitions(Prover& prover, const Function& function)
    : SymbolicEvaluator(prover, function) {
  for (size_t i = 0; i < function.parameters.size(); ++i)
    if (function.parameters[i].role == Parameter::Input)
      symbols[function.parameters[i].symbol] = {prover.arguments[i].elements, {}};
  for (const Func& func : function.funcs) {
    funcs[func.buffer] = &func;
    FuncSymbol symbol{terms.declare(func.name(), func.buffer.type()), {}};
    restart(Unfolding::None);
    Term flawed = terms.truth(false);
    for (size_t s = 0; s < func.stages.size(); ++s) {
      std::vector<Term> step = anyStep(terms, func, s);
      for (const Expr& e : expressionsOf(func.stages[s]))
        flawed = flawed || atStep(e, func, s, step, symbol).flawed;
    }
    if (!(flawed || steeringFlawed).isFalse()) {
      symbol.poison = terms.declare(func.name() + ".poison", boolType);
      poisonous = true;
    }
    symbols[func.buffer] = symbol;
  }
  restart(Unfolding::None);
}

FuncSymbol Definitions::stateOf(const Func& func) {
  FuncSymbol state{terms.declare(func.name() + ".now", func.buffer.type()), {}};
  if (symbolOf(func).poison) state.poison = terms.declare(func.name() + ".now.poison", boolType);
  return state;
}

void Definitions::share(const Func& func, const FuncSymbol& symbol) {
  symbols[func.buffer] = symbol;
  sharedFuncs.insert(func.buffer);
}

void Definitions::restart(Unfolding how) {
  unfolding = how;
  unfolded.clear();
  reads.clear();
  steeringFlawed = terms.truth(false);
}

Symbolic Definitions::atStep(const Expr& e, const Func& func, size_t stage,
                             std::span<const Term> step, const FuncSymbol& state) {
  std::vector<Expr> names = func.variables;
  for (const ReductionVar& r : func.stages[stage].domain) names.push_back(r.var);
  updated = func.buffer;
  updatedState = state;
  return evaluateAt(e, names, step);
}

Term Definitions::isInDomain(const Func& func, size_t stage, std::span<const Term> step) {
  Term inside = terms.truth(true);
  size_t next = func.rank();
  for (const ReductionVar& r : func.stages[stage].domain) {
    Symbolic min = evaluate(r.min);
    Symbolic extent = evaluate(r.extent);
    // Such a bound is undefined behaviour, whichever element is asked for.
    if (function.rules.overflow == Overflow::Poison)
      prover.assume(!(min.flawed || extent.flawed));
    else if (!(min.flawed || extent.flawed).isFalse())
      throw Unproved{concat("the bounds of ", r.var.name(), " may be poison")};
    inside = inside && TermInterval{min.value, min.value + extent.value - 1}.contains(step[next++]);
  }
  return inside;
}

Symbolic Definitions::access(const Expr& e) {
  if (!e.mask().isInt(1))
    throw Unproved{concat("a definition reads '", e.accessed().name(), "' under a mask")};
  std::vector<Term> coordinates;
  for (const Expr& index : e.indices()) {
    Symbolic coordinate = evaluate(index);
    steeringFlawed = steeringFlawed || coordinate.flawed;
    coordinates.push_back(coordinate.value);
  }
  bool isOwn = e.accessed() == updated;
  Symbolic opaque = (isOwn ? updatedState : symbols.at(e.accessed())).at(terms, coordinates);
  auto func = funcs.find(e.accessed());
  bool unfolds = unfolding == Unfolding::All ||
                 (unfolding == Unfolding::Unshared && !sharedFuncs.contains(e.accessed()));
  if (!unfolds || isOwn || func == funcs.end() || func->second->stages.size() > 1) {
    reads.push_back(opaque.value);
    return opaque;
  }
  if (auto found = unfolded.find(opaque.value); found != unfolded.end()) return found->second;
  prover.options.checkDeadline();
  Symbolic value = evaluateAt(func->second->stages[0].value, func->second->variables, coordinates);
  return unfolded[opaque.value] = value;
}

} // namespace plumb::internal
