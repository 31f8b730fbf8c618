#include "verifier/symbolic/prover.h"

#include "ir/error.h"
#include "ir/limits.h"

#include <array>

namespace plumb::internal {

Prover::Prover(const Function& function, const SolverOptions& options, Overlap overlap)
    : scalars(terms, function.rules.keepsNaNBits), solver(options), options(options),
      overlap(std::move(overlap)), conjunctions{terms.truth(true)} {
  for (const Parameter& parameter : function.parameters) {
    const std::string& name = parameter.symbol.name();
    SymbolicArgument& argument = arguments.emplace_back();
    if (!parameter.isBuffer()) {
      Type type = parameter.symbol.type();
      argument.value = scalars.fromSymbol(type, terms.fresh(name, scalars.symbolType(type)));
      continue;
    }
    argument.elements = terms.declare(name, parameter.symbol.type());
    argument.address = terms.fresh(name + ".address", u64);
    auto part = [&](const Expr& e, Wide least, Wide most = i64.max()) {
      return e.is(Op::Const) ? terms.scalar(e.type(), e.bits())
                             : terms.call(terms.declare({e.name(), e.type(), least,
                                                         std::min(most, e.type().max())}),
                                          {});
    };
    Term packed = terms.number(1);
    for (const Parameter::Dimension& d : parameter.dimensions) {
      Term min = part(d.min, i32.min());
      Term extent = part(d.extent, 0, limits::bufferBytes);
      argument.dimensions.push_back(
          {min, extent, parameter.isDense() ? packed : part(d.stride, i64.min())});
      if (parameter.isDense()) packed = packed * extent;
    }
  }
}

void Prover::assume(Term fact) {
  Term all = conjunctions.back() && fact;
  if (all == conjunctions.back()) return;
  facts.push_back(fact);
  conjunctions.push_back(all);
}

void Prover::keepFacts(size_t count) {
  facts.resize(count);
  conjunctions.resize(count + 1);
}

Solver::Result Prover::decide(Term goal, Solver::Effort effort, size_t factsUsed) {
  if (goal.isTrue() || (conjunctions[factsUsed] && !goal).isFalse()) return Solver::Unsatisfiable;
  effort = std::min(effort, mostEffort);
  std::tuple key(conjunctions[factsUsed]->id, goal->id, effort);
  if (auto found = answers.find(key); options.cache && found != answers.end()) return found->second;
  auto ask = [&] { return solver.check(std::span(facts).first(factsUsed), !goal, effort).result; };
  Solver::Result result = ask();
  // The newer arithmetic is far better on remainders.
  if (result == Solver::Undecided && mostEffort == Solver::Quick &&
      std::exchange(solver.usesOlderArithmetic, false))
    result = ask();
  return answers[key] = result;
}

void Prover::require(Term goal, const std::string& claim, size_t factsUsed) {
  factsUsed = std::min(factsUsed, facts.size());
  if (options.log != nullptr) options.log->claim(claim);
  Solver::Result result = decide(goal, Solver::Exact, factsUsed);
  if (options.log != nullptr)
    options.log->conclude(std::array{"holds", "not shown", "undecided"}.at(result));
  if (result != Solver::Unsatisfiable)
    throw Unproved{concat(result == Solver::Undecided ? "the solver gave up on showing that "
                                                      : "could not show that ",
                          claim),
                   conjunctions[factsUsed] && !goal};
}

std::optional<int64_t> Prover::onlyValue(Term term) {
  if (term.is(TermKind::Const))
    return i64.holds(term->value) ? std::optional(int64_t(term->value)) : std::nullopt;
  Solver::Answer answer = solver.check(facts, terms.truth(true), Solver::Linear, std::array{term});
  if (answer.result != Solver::Satisfiable) return std::nullopt;
  auto value = int64_t(answer.values[0]);
  return holds(isZero(term - value)) ? std::optional(value) : std::nullopt;
}

} // namespace plumb::internal
