#include "verifier/bounded/all_data.h"

#include "verifier/bounded/plain_domain.h"
#include "verifier/bounded/term_domain.h"

#include <algorithm>

namespace plumb::internal {
namespace {

/// Outputs are asked about a few at a time; a shape that needs more questions is too large.
constexpr size_t outputsPerQuery = 8;
constexpr size_t mostQueries = 64;

/// Terms cost about this many times what plain numbering does.
constexpr int64_t costOfTerms = 8;

/// Empty unless both sides compute the very same things.
std::optional<AllDataResult> comparePlainly(const Comparison& sides, const Shapes& shapes,
                                            const Trial& trial, const SolverOptions& options,
                                            int64_t maxWork) {
  PlainDomain domain;
  Inputs inputs = trial.inputs;
  for (size_t i = 0; i < inputs.arguments.size(); ++i)
    for (Value& element : shapes.isKnob(i) ? std::span<Value>() : inputs.arguments[i].elements)
      element = domain.fresh();
  RunOptions running{&domain, maxWork, [&] { options.checkDeadline(); }};
  try {
    Outcome was = interpret(sides.before, inputs, running);
    if (was.status != Outcome::Finished || was.overflowed)
      return AllDataResult{.kind = AllDataResult::NeverDefined, .work = was.work / costOfTerms};
    Outcome is = interpret(sides.after, inputs, running);
    auto refines = [](Value a, Value b) { return a.isCertainlyFlawed() || a == b; };
    auto sameCall = [&](const Outcome::Called& a, const Outcome::Called& b) {
      return sameOutline(a, b) &&
             std::ranges::equal(a.arguments, b.arguments, [&](const auto& x, const auto& y) {
               return std::ranges::equal(x.second, y.second, refines);
             });
    };
    auto sameBuffer = [&](const auto& a, const auto& b) {
      return std::ranges::equal(a, b, refines, &Outcome::Written::value, &Outcome::Written::value);
    };
    bool agree = is.status == Outcome::Finished && !is.overflowed &&
                 (is.undefinedIf.isFalse() || is.undefinedIf == was.undefinedIf) &&
                 !was.undefinedIf.isTrue() &&
                 std::ranges::equal(was.results, is.results, refines) &&
                 std::ranges::equal(was.buffers, is.buffers, sameBuffer) &&
                 std::ranges::equal(was.calls, is.calls, sameCall);
    if (agree)
      return AllDataResult{.kind = AllDataResult::Agree,
                           .work = (was.work + is.work) / costOfTerms,
                           .reachBefore = was.reach,
                           .reachAfter = is.reach};
    return std::nullopt;
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

class SymbolicTrial {
public:
  SymbolicTrial(const Comparison& sides, const Shapes& shapes, const Trial& trial,
                const SolverOptions& options)
      : sides(sides), options(options), solver(options), symbolic(trial.inputs) {
    result.inputs = trial.inputs;
    for (size_t i = 0; i < symbolic.arguments.size(); ++i) {
      const Expr& symbol = sides.before.parameters[i].symbol;
      for (size_t k = 0; !shapes.isKnob(i) && k < symbolic.arguments[i].elements.size(); ++k) {
        unknowns.push_back(terms.fresh(symbol.name(), symbol.type()));
        places.push_back(&result.inputs.arguments[i].elements[k].bits);
        symbolic.arguments[i].elements[k] = TermDomain::valueOf(unknowns.back());
      }
    }
  }

  AllDataResult run(int64_t maxWork) {
    try {
      result.kind = compare(maxWork);
    } catch (const Unsupported& obstacle) {
      result.obstacle = obstacle.what();
      result.work = std::max(result.work, maxWork);
    }
    result.queries = solver.queries();
    return std::move(result);
  }

private:
  Outcome interpret(const Function& function, int64_t maxWork) {
    Outcome outcome = internal::interpret(function, symbolic,
                                          {&domain, maxWork, [&] { options.checkDeadline(); }});
    result.work += outcome.work;
    return outcome;
  }

  Term isTrue(Value condition) { return domain.termOf(boolType, condition); }

  void addDifference(Type type, Value expected, Value actual) {
    if (expected.isCertainlyFlawed() || expected == actual) return;
    Term differs = !isTrue(expected.flawed()) &&
                   (isTrue(actual.flawed()) ||
                    !same(domain.termOf(type, expected), domain.termOf(type, actual)));
    if (!differs.isFalse()) differences.push_back(differs);
  }

  AllDataResult::Kind compare(int64_t maxWork) {
    Outcome expected = interpret(sides.before, maxWork);
    if (expected.overflowed || expected.status != Outcome::Finished)
      return AllDataResult::NeverDefined;
    Outcome actual = interpret(sides.after, maxWork);
    if (actual.overflowed) return AllDataResult::NeverDefined;
    result.reachBefore = expected.reach;
    result.reachAfter = actual.reach;
    for (const auto& [storage, symbol] : domain.addresses) {
      unknowns.push_back(symbol);
      places.push_back(&result.inputs.addresses[storage]);
    }

    for (const auto& [number, symbol] : domain.answers) {
      unknowns.push_back(symbol);
      places.push_back(&result.inputs.answers[number]);
    }

    Term defined = !isTrue(expected.undefinedIf);
    if (!defined.isTrue() &&
        solver.check({}, defined, Solver::Linear).result == Solver::Unsatisfiable)
      return AllDataResult::NeverDefined;
    if (actual.status != Outcome::Finished ||
        !std::ranges::equal(expected.calls, actual.calls, sameOutline))
      return search(defined, terms.truth(true));
    for (size_t c = 0; c < expected.calls.size(); ++c)
      for (size_t i = 0; i < expected.calls[c].arguments.size(); ++i) {
        const auto& [type, values] = expected.calls[c].arguments[i];
        for (size_t k = 0; k < values.size(); ++k)
          addDifference(type, values[k], actual.calls[c].arguments[i].second[k]);
      }
    if (!actual.undefinedIf.isFalse()) differences.push_back(isTrue(actual.undefinedIf));
    for (size_t i = 0; i < expected.buffers.size(); ++i)
      for (size_t k = 0; k < expected.buffers[i].size(); ++k)
        addDifference(sides.before.parameters[i].symbol.type(), expected.buffers[i][k].value,
                      actual.buffers[i][k].value);
    for (size_t i = 0; i < expected.results.size(); ++i)
      addDifference(sides.before.resultTypes()[i], expected.results[i], actual.results[i]);

    for (size_t first = 0; first < differences.size(); first += outputsPerQuery) {
      if (first >= mostQueries * outputsPerQuery)
        throw Unsupported("too many outputs need the solver");
      Term any = terms.truth(false);
      for (size_t i = first; i < std::min(first + outputsPerQuery, differences.size()); ++i)
        any = any || differences[i];
      if (AllDataResult::Kind kind = search(defined, any); kind != AllDataResult::Agree)
        return kind;
    }
    return AllDataResult::Agree;
  }

  AllDataResult::Kind search(Term defined, Term differs) {
    Solver::Answer answer =
        solver.check(std::array{defined}, differs,
                     domain.noOverflow.empty() ? Solver::Exact : Solver::Linear, unknowns);
    if (answer.result != Solver::Unsatisfiable && !domain.noOverflow.empty())
      answer = solver.check(std::array{defined, allOf(terms, domain.noOverflow)}, differs,
                            Solver::Exact, unknowns);
    if (answer.result == Solver::Satisfiable && !domain.addresses.empty()) {
      // Storage does not overlap, so a counterexample must keep it well apart.
      std::vector<Term> facts{defined, allOf(terms, domain.noOverflow)};
      for (const auto& [storage, address] : domain.addresses)
        facts.push_back(isZero(address / (Wide{1} << 36U) - (2 * storage + 1)));
      answer = solver.check(facts, differs, Solver::Exact, unknowns);
      if (answer.result == Solver::Unsatisfiable) return AllDataResult::Undecided;
    }
    for (size_t i = 0; i < answer.values.size(); ++i) *places[i] = answer.values[i];
    return answer.result == Solver::Unsatisfiable ? AllDataResult::Agree
           : answer.result == Solver::Satisfiable ? AllDataResult::Suspect
                                                  : AllDataResult::Undecided;
  }

  const Comparison& sides;
  const SolverOptions& options;
  Terms terms;
  TermDomain domain{terms};
  Solver solver;
  Inputs symbolic;
  AllDataResult result;
  /// The symbols, and where in `result` each one's value goes.
  std::vector<Term> unknowns;
  std::vector<uint64_t*> places;
  std::vector<Term> differences;
};

} // namespace

AllDataResult compareOnAllData(const Comparison& sides, const Shapes& shapes, const Trial& trial,
                               const SolverOptions& options, int64_t maxWork, bool plainOnly) {
  if (std::optional<AllDataResult> plain =
          comparePlainly(sides, shapes, trial, options, maxWork * costOfTerms))
    return std::move(*plain);
  if (plainOnly) return {};
  return SymbolicTrial(sides, shapes, trial, options).run(maxWork);
}

} // namespace plumb::internal
