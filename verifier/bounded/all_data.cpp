#include "verifier/bounded/all_data.h"

#include "verifier/bounded/open_sums.h"
#include "verifier/bounded/plain_domain.h"
#include "verifier/bounded/term_domain.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal {
namespace {

/// Outputs are asked about a few at a time; a shape that needs more questions is too large.
constexpr size_t outputsPerQuery = 8;
constexpr size_t mostQueries = 64;

/// Terms cost about this many times what plain numbering does.
constexpr int64_t costOfTerms = 8;

bool sameOutline(const Outcome::SharedStore& was, const Outcome::SharedStore& is) {
  return was.parameter == is.parameter && was.element == is.element &&
         is.concurrency <= was.concurrency;
}

/// Whether it is sure to say nothing of the step.
bool isVoid(const Outcome& before) {
  return before.overflowed || (before.status != Outcome::Finished && before.refusedIf.isFalse() &&
                               callsThatCount(before) == 0);
}

/// Empty unless both sides compute the very same things.
std::optional<AllDataResult> comparePlainly(const Comparison& sides, const Shapes& shapes,
                                            const Trial& trial, const SolverOptions& options,
                                            const AllDataOptions& how, bool reorders) {
  PlainDomain domain;
  OpenSums sums(domain, sides.floats.repeatsReductions, [&](Type) { return domain.fresh(); });
  Inputs inputs = trial.inputs;
  for (size_t i = 0; i < inputs.arguments.size(); ++i)
    for (Value& element :
         shapes.isSizeParameter(i) ? std::span<Value>() : inputs.arguments[i].elements)
      element = domain.fresh();
  RunOptions running{.domain = reorders ? static_cast<SymbolicDomain*>(&sums) : &domain,
                     .maxWork = how.maxWork * costOfTerms,
                     .poll = [&] { options.checkDeadline(); },
                     .overlapping = how.overlapping};
  try {
    Outcome was = interpret(sides.before, inputs, running);
    if (was.narrowedUndef) {
      running.undefAs = 0;
      was = interpret(sides.before, inputs, running);
      domain.undefUses = 0;
    }
    if (isVoid(was))
      return AllDataResult{.kind = AllDataResult::NeverDefined, .work = was.work / costOfTerms};
    sums.isBefore = false;
    Outcome is = interpret(sides.after, inputs, running);
    auto refines = [](Value a, Value b) { return a.isCertainlyFlawed() || a == b; };
    auto sameCall = [&](const Outcome::Called& a, const Outcome::Called& b) {
      return sameOutline(a, b) &&
             (a.endedIf == b.endedIf || (b.endedIf.isFalse() && was.refusedIf.isFalse())) &&
             std::ranges::equal(a.arguments, b.arguments, [&](const auto& x, const auto& y) {
               return std::ranges::equal(x.second, y.second, refines);
             });
    };
    auto sameStore = [&](const Outcome::SharedStore& a, const Outcome::SharedStore& b) {
      return sameOutline(a, b) && a.guard == b.guard && refines(a.value, b.value);
    };
    bool agree = was.status == Outcome::Finished && is.status == Outcome::Finished &&
                 !is.overflowed &&
                 (is.undefinedIf.isFalse() || is.undefinedIf == was.undefinedIf) &&
                 !was.undefinedIf.isTrue() && was.refusedIf == is.refusedIf &&
                 std::ranges::equal(was.results, is.results, refines) &&
                 std::ranges::equal(was.calls, is.calls, sameCall) &&
                 std::ranges::equal(was.sharedStores, is.sharedStores, sameStore);
    for (size_t i = 0; agree && i < was.buffers.size(); ++i)
      agree = (!how.overlapping.empty() && how.overlapping[i]) ||
              std::ranges::equal(was.buffers[i], is.buffers[i], refines, &Outcome::Written::value,
                                 &Outcome::Written::value);
    if (agree)
      return AllDataResult{.kind = AllDataResult::Agree,
                           .work = (was.work + is.work) / costOfTerms,
                           .reachBefore = was.reach,
                           .reachAfter = is.reach};
    bool isReordered =
        is.status == Outcome::Finished &&
        !std::ranges::equal(was.sharedStores, is.sharedStores,
                            [](const auto& a, const auto& b) { return sameOutline(a, b); });
    if (isReordered) return AllDataResult{.work = (was.work + is.work) / costOfTerms};
    return std::nullopt;
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

class SymbolicTrial {
public:
  SymbolicTrial(const Comparison& sides, const Shapes& shapes, const Trial& trial,
                const SolverOptions& options, const AllDataOptions& how, bool reorders)
      : sides(sides), options(options), how(how), domain(terms, sides.before.rules.keepsNaNBits),
        solver(options), symbolic(trial.inputs) {
    if (reorders)
      sums.emplace(domain, sides.floats.repeatsReductions,
                   [&](Type type) { return domain.fresh("sum", type).second; });
    result.inputs = trial.inputs;
    for (size_t i = 0; i < symbolic.arguments.size(); ++i) {
      const Expr& symbol = sides.before.parameters[i].symbol;
      for (size_t k = 0; !shapes.isSizeParameter(i) && k < symbolic.arguments[i].elements.size();
           ++k) {
        std::tie(unknowns.emplace_back(), symbolic.arguments[i].elements[k]) =
            domain.fresh(symbol.name(), symbol.type());
        places.push_back(&result.inputs.arguments[i].elements[k].bits);
      }
    }
  }

  AllDataResult run() {
    try {
      result.kind = compare();
    } catch (const Unsupported& obstacle) {
      result.obstacle = obstacle.what();
      result.work = std::max(result.work, how.maxWork);
    }
    result.queries = solver.queries();
    return std::move(result);
  }

private:
  /// On which data a run is undefined, and on which it is refused. They exclude each other.
  struct Ending {
    Term undefined, refused;
  };

  Outcome interpret(const Function& function, bool settlesUndef) {
    if (sums) sums->isBefore = &function == &sides.before;
    Outcome outcome =
        internal::interpret(function, symbolic,
                            {.domain = sums ? static_cast<SymbolicDomain*>(&*sums) : &domain,
                             .maxWork = how.maxWork,
                             .poll = [&] { options.checkDeadline(); },
                             .undefAs = settlesUndef ? std::optional<uint64_t>(0) : std::nullopt,
                             .overlapping = how.overlapping});
    result.work += outcome.work;
    return outcome;
  }

  Term isTrue(Value condition) { return domain.termOf(boolType, condition); }

  Ending endingOf(const Outcome& run) {
    Ending ending{isTrue(run.undefinedIf), isTrue(run.refusedIf)};
    if (run.status == Outcome::Faulted) ending.undefined = !ending.refused;
    if (run.status == Outcome::Refused) ending.refused = !ending.undefined;
    return ending;
  }

  static void add(std::vector<Term>& differences, Term differs) {
    if (!differs.isFalse()) differences.push_back(differs);
  }

  Term differs(Type type, Value expected, Value actual) {
    if (expected.isCertainlyFlawed() || expected == actual) return terms.truth(false);
    return !isTrue(expected.flawed()) &&
           (isTrue(actual.flawed()) ||
            !same(domain.termOf(type, expected), domain.termOf(type, actual)));
  }

  /// The ways in which AFTER may fail to make the call that BEFORE made in this place.
  void compareCall(const Outcome& expected, const Outcome& actual, size_t c,
                   std::vector<Term>& differences) {
    auto isMade = [&](const Outcome& run) {
      return c < run.calls.size() ? !isTrue(run.calls[c].endedIf) : terms.truth(false);
    };
    if (c >= expected.calls.size() || c >= actual.calls.size() ||
        !sameOutline(expected.calls[c], actual.calls[c]))
      return add(differences, isMade(expected) || isMade(actual));
    add(differences, !same(isMade(expected), isMade(actual)));
    for (size_t i = 0; i < expected.calls[c].arguments.size(); ++i) {
      const auto& [type, values] = expected.calls[c].arguments[i];
      for (size_t k = 0; k < values.size(); ++k)
        add(differences,
            isMade(expected) && differs(type, values[k], actual.calls[c].arguments[i].second[k]));
    }
  }

  /// Both ran to their ends, on at least some data.
  void compareOutputs(const Outcome& expected, const Outcome& actual, Term finishes,
                      std::vector<Term>& differences) {
    const std::vector<Parameter>& parameters = sides.before.parameters;
    if (!std::ranges::equal(expected.sharedStores, actual.sharedStores,
                            [](const auto& a, const auto& b) { return sameOutline(a, b); }))
      throw Unsupported("stores to arguments that may overlap change their order");
    for (auto [was, is] : llvm::zip(expected.sharedStores, actual.sharedStores))
      add(differences, !same(isTrue(was.guard), isTrue(is.guard)) ||
                           (isTrue(was.guard) &&
                            differs(parameters[was.parameter].symbol.type(), was.value, is.value)));
    for (size_t i = 0; i < expected.buffers.size(); ++i)
      for (size_t k = 0;
           (how.overlapping.empty() || !how.overlapping[i]) && k < expected.buffers[i].size(); ++k)
        add(differences,
            finishes && differs(parameters[i].symbol.type(), expected.buffers[i][k].value,
                                actual.buffers[i][k].value));
    for (size_t i = 0; i < expected.results.size(); ++i)
      add(differences, finishes && differs(sides.before.resultTypes()[i], expected.results[i],
                                           actual.results[i]));
  }

  AllDataResult::Kind compare() {
    Outcome expected = interpret(sides.before, false);
    if (!expected.narrowedUndef) {
      if (isVoid(expected)) return AllDataResult::NeverDefined;
      Outcome actual = interpret(sides.after, false);
      AllDataResult::Kind kind = compare(expected, actual);
      if (kind == AllDataResult::Agree || !actual.narrowedUndef) return kind;
    }
    expected = interpret(sides.before, true);
    if (isVoid(expected)) return AllDataResult::NeverDefined;
    AllDataResult::Kind kind = compare(expected, interpret(sides.after, true));
    if (kind != AllDataResult::Agree) return kind;
    // With one value for all, two that are unrelated would cancel.
    domain.undefUses = 0;
    expected = interpret(sides.before, true);
    domain.undefUses = 0;
    if (compare(expected, interpret(sides.after, true)) != AllDataResult::Agree)
      throw Unsupported("a result may depend on whether uninitialised values are equal");
    return kind;
  }

  AllDataResult::Kind compare(const Outcome& expected, const Outcome& actual) {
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

    // A callee that ends the program may do so before BEFORE comes to be undefined.
    Ending was = endingOf(expected);
    for (size_t c = 0, count = callsThatCount(expected); c < count && !was.undefined.isFalse();
         ++c) {
      std::vector<Term> differences;
      compareCall(expected, actual, c, differences);
      size_t last = c;
      while (!expected.calls[last].stmt->as<Call>()->mayNotReturn) ++last;
      if (AllDataResult::Kind kind = search(!isTrue(expected.calls[last].endedIf), differences);
          kind != AllDataResult::Agree)
        return kind;
    }

    Term defined = !was.undefined;
    if (!defined.isTrue() &&
        solver.check({}, defined, Solver::Linear).result == Solver::Unsatisfiable)
      return AllDataResult::NeverDefined;
    Ending is = endingOf(actual);
    std::vector<Term> differences;
    add(differences, is.undefined || !same(was.refused, is.refused));
    for (size_t c = 0; c < std::max(expected.calls.size(), actual.calls.size()); ++c)
      compareCall(expected, actual, c, differences);
    if (expected.status == Outcome::Finished && actual.status == Outcome::Finished)
      compareOutputs(expected, actual, !was.refused, differences);
    return search(defined, differences);
  }

  AllDataResult::Kind search(Term defined, const std::vector<Term>& differences) {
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
      for (const auto& [storage, address] : domain.addresses) {
        facts.push_back(isZero(address / (Wide{1} << 36U) - (2 * storage + 1)));
        if (storage < std::ssize(sides.before.parameters))
          facts.push_back(isZero(address % sides.before.parameters[storage].symbol.type().bytes()));
      }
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
  const AllDataOptions& how;
  Terms terms;
  TermDomain domain;
  std::optional<OpenSums> sums;
  Solver solver;
  Inputs symbolic;
  AllDataResult result;
  /// The symbols, and where in `result` each one's value goes.
  std::vector<Term> unknowns;
  std::vector<uint64_t*> places;
};

} // namespace

AllDataResult compareOnAllData(const Comparison& sides, const Shapes& shapes, const Trial& trial,
                               const SolverOptions& options, const AllDataOptions& how) {
  bool mayReorder = sides.floats.roundingIsFree;
  std::optional<AllDataResult> plain = comparePlainly(sides, shapes, trial, options, how, false);
  if (!plain && mayReorder) plain = comparePlainly(sides, shapes, trial, options, how, true);
  if (plain) return std::move(*plain);
  if (how.plainOnly) return {};
  if (mayReorder)
    if (AllDataResult reordered = SymbolicTrial(sides, shapes, trial, options, how, true).run();
        reordered.kind == AllDataResult::Agree || reordered.kind == AllDataResult::NotRun)
      return reordered;
  return SymbolicTrial(sides, shapes, trial, options, how, false).run();
}

} // namespace plumb::internal
