#include "verifier/step_check.h"

#include "ir/text/text.h"
#include "verifier/bounded/bounded.h"
#include "verifier/bounded/pointer_samples.h"
#include "verifier/bounded/slices.h"
#include "verifier/excerpts.h"
#include "verifier/methods.h"
#include "verifier/static_faults.h"
#include "verifier/symbolic/entry.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/SaveAndRestore.h>

namespace plumb::internal {
namespace {

constexpr const char* identity = "identity";
constexpr const char* tryReading = "read that part of the step's diff, which Plumb cannot judge";

void giveUp(StepReport& report, const std::string& why, const char* advice = "") {
  report.verdict = Verdict::Unknown;
  report.advice = advice;
  report.reason += (report.reason.empty() ? "" : "; and ") + why;
}

/// No other line makes a step `proved`.
void grantProof(const Step& step, const char* method, StepReport& report) {
  report.method = method;
  report.reason.clear();
  report.advice.clear();
  if (step.unmodelledChange.empty())
    report.verdict = Verdict::Proved;
  else
    giveUp(report, step.unmodelledChange, tryReading);
}

class StepChecker {
public:
  StepChecker(const Step& step, const SolverOptions& options, Aliasing aliasing,
              ProvedNests& provedNests, StepReport& report)
      : step(step), before(*step.before()), after(*step.after()),
        prover(before, options, Overlap(step, aliasing)), provedNests(provedNests), report(report) {
  }

  void check() {
    llvm::scope_exit count(
        [&] { report.queries += prover.solver.queries() + prover.otherQueries; });
    prover.options.checkDeadline();
    if (step.graphs[0]) return checkGraphs();
    if (step.onlyInputs) return checkOneRun();
    if (std::optional<Difference> fault = findStaticFault(step)) {
      report.method = "well-formed";
      return refute(*fault, before, after, std::nullopt);
    }
    // A wrong step is mostly quick to refute and slow to fail to prove, so effort comes in rounds.
    if (proveQuickly() || search(BoundedGoal::QuickSearch)) return;
    if (std::ranges::any_of(attempts, [](const Attempt& a) { return a.failure.gaveUp; }) &&
        search(BoundedGoal::Samples))
      return;
    if (prove(Solver::Exact) ||
        (search(BoundedGoal::Verdict) && report.verdict != Verdict::Bounded))
      return;
    for (const Attempt& attempt : attempts)
      if (!attempt.failure.isLarge && refuteBySlices(attempt)) return;
  }

private:
  struct Attempt {
    const char* method;
    Unproved failure;
  };

  /// Samples cover nothing, so such a step is never `bounded`.
  void checkGraphs() {
    for (Solver::Effort effort : {Solver::Linear, Solver::Exact}) {
      if (prove(effort)) return;
      report.reason = whyNotProved();
      if (effort == Solver::Exact && !step.unmodelledFreedom.empty()) return;
      if (std::optional<Failure> failure =
              samplePointerFunctions(prover, step, effort == Solver::Exact)) {
        report.method = "bounded";
        return refute(failure->difference, before, after, std::move(failure->trial.inputs));
      }
    }
  }

  void checkOneRun() {
    Shapes shapes(prover, before, after);
    Comparison::Result run =
        Comparison(prover, shapes, step).run({shapes.smallest(), *step.onlyInputs}, INT64_MAX / 2);
    report.method = "bounded";
    if (!run.difference) return giveUp(report, "it is only known on one sample");
    refute(*run.difference, before, after, *step.onlyInputs);
  }

  /// Z3's older arithmetic is the quicker on most of a pipeline's queries.
  bool proveQuickly() {
    llvm::SaveAndRestore arithmetic(prover.solver.usesOlderArithmetic,
                                    !before.origin &&
                                        before.rules.overflow == Overflow::AssumedAbsent);
    return prove(Solver::Quick);
  }

  /// Whether that settled the step, one way or the other.
  bool prove(Solver::Effort effort) {
    prover.mostEffort = effort;
    attempts.clear();
    ProofTask task{step, before, after, prover, provedNests};
    for (const Method& method : methods()) {
      if (method.isForGraphs != bool(step.graphs[0]) || !method.applies(task)) continue;
      report.method = method.name;
      try {
        method.prove(task);
        if (method.isPrecondition) continue;
        acceptProof(method.name);
        return true;
      } catch (Unproved& failure) {
        attempts.insert(attempts.begin(), {method.name, std::move(failure)});
      } catch (const Unsupported& obstacle) {
        attempts.insert(attempts.begin(), {method.name, {obstacle.what()}});
      }

      if (method.isLastResort) {
        attempts.erase(attempts.begin());
        continue;
      }
      if (attempts[0].failure.isLarge && refuteBySlices(attempts[0])) return true;
      if (method.isPrecondition) break;
    }
    return false;
  }

  /// A proof says nothing if BEFORE never runs.
  void acceptProof(const char* method) {
    if (method != std::string_view(identity)) {
      EntryConditions entry = entryConditionsOf(prover, before);
      if (Term runs = entry.required && entry.assumed;
          !holdsOfPlainSizes(prover, before, runs) && prover.holds(!runs)) {
        report.warnings.emplace_back("the program before the step is undefined or refuses on every "
                                     "input, so anything refines it");
        if (prover.holds(!entry.required)) {
          report.reason.clear();
          return giveUp(report,
                        "no arguments meet its requirements, so there is nothing to compare");
        }
      }
    }
    grantProof(step, method, report);
  }

  /// The difference's statements are in `was` and `is`.
  void refute(const Difference& difference, const Function& was, const Function& is,
              std::optional<Inputs> inputs) {
    report.reason.clear();
    report.sizes.clear();
    if (!step.unmodelledFreedom.empty())
      return giveUp(
          report,
          concat("the sides differ (", difference.message, "), but ", step.unmodelledFreedom),
          tryReading);
    report.verdict = Verdict::Refuted;
    auto [old, now] = excerptsOf(difference, was, is);
    Counterexample& example = report.counterexample.emplace(Counterexample{
        difference.kind, difference.message, difference.expected, difference.actual, old, now});
    if (!inputs) return;
    example.parameters = before.parameters;
    example.spelling = before.spelling();
    example.inputs = std::move(*inputs);
    example.replayed = true;
  }

  bool refuteBySlices(const Attempt& attempt) {
    for (const Slice& slice : attempt.failure.slices) {
      std::optional<Failure> failure = runSlice(prover, step, slice);
      if (!failure) continue;
      report.method = attempt.method;
      report.advice.clear();
      // An imported slice keeps its lines; any other would be printed as it is cut.
      if (!before.origin) failure->difference.before = failure->difference.after = nullptr;
      refute(failure->difference, before.origin ? slice.before : before,
             before.origin ? slice.after : after, std::move(failure->trial.inputs));
      return true;
    }
    return false;
  }

  [[nodiscard]] std::string reasonOf(const Unproved& failure) const {
    auto lineIn = [](const Function& side, const Stmt* stmt) {
      return side.origin ? stmt->line : list(side).lines.at(stmt);
    };
    if (failure.after != nullptr)
      return concat(failure.reason, " (line ", lineIn(after, failure.after), " after)");
    return failure.before != nullptr
               ? concat(failure.reason, " (line ", lineIn(before, failure.before), " before)")
               : failure.reason;
  }

  [[nodiscard]] std::string whyNotProved() const {
    if (attempts.empty())
      return prover.overlap.any()  ? "no method for all sizes covers these arguments overlapping"
             : after.isAlgorithm() ? "no method for all sizes compares loops with a later algorithm"
                                   : "the loops have no hints that tie them to the algorithm";
    std::string reason = reasonOf(attempts[0].failure);
    if (attempts.size() > 1 && attempts.back().method == std::string_view("dataflow"))
      reason += "; and " + reasonOf(attempts.back().failure);
    return reason;
  }

  /// Runs both sides, first where the methods failed. Returns whether that gave a verdict.
  bool search(BoundedGoal goal) {
    std::vector<Term> suspicions;
    std::vector<const char*> sources;
    for (const Attempt& attempt : attempts) {
      // A method that lists several has narrowed them down.
      suspicions.insert(suspicions.begin(), attempt.failure.suspicions.begin(),
                        attempt.failure.suspicions.end());
      sources.insert(sources.begin(), attempt.failure.suspicions.size(), attempt.method);
      suspicions.push_back(attempt.failure.suspicion);
      sources.push_back(attempt.method);
    }
    report.method = "bounded";
    report.reason = whyNotProved();
    BoundedResult result = checkBounded(prover, step, suspicions, goal);
    report.verdict = Verdict::Unknown;
    report.advice = result.advice;
    report.queries += result.queries;
    if (result.neverDefined)
      report.warnings.emplace_back("the program before the step may be undefined on every input");
    if (!result.reason.empty()) report.reason += "; and " + result.reason;

    if (result.failure) {
      if (result.suspicion) report.method = sources[*result.suspicion];
      refute(result.failure->difference, before, after, std::move(result.failure->trial.inputs));
    } else if (result.coverage == BoundedResult::EveryRun) {
      grantProof(step, "bounded", report);
    } else if (result.coverage == BoundedResult::None) {
      return false;
    } else if (step.unmodelledChange.empty()) {
      report.verdict = Verdict::Bounded;
      report.sizes = result.sizes;
    } else {
      report.reason.clear();
      giveUp(report, step.unmodelledChange, tryReading);
    }
    return true;
  }

  const Step& step;
  const Function& before;
  const Function& after;
  Prover prover;
  ProvedNests& provedNests;
  StepReport& report;
  /// Of this round; the latest first.
  std::vector<Attempt> attempts;
};

void checkChanged(const Step& step, const SolverOptions& options, Aliasing aliasing,
                  ProvedNests& provedNests, StepReport& report) {
  if (std::optional<std::string> mismatch = signatureMismatch(*step.before(), *step.after()))
    return giveUp(report, "the two sides cannot be compared: " + *mismatch);
  try {
    StepChecker(step, options, aliasing, provedNests, report).check();
    if (!step.otherChoice || report.verdict == Verdict::Refuted) return;
    Step other = step;
    other.sides = *step.otherChoice;
    StepReport first = std::exchange(report, {step.pass, step.function, true});
    StepChecker(other, options, aliasing, provedNests, report).check();
    if (report.verdict <= first.verdict) report = first;
  } catch (const OutOfTime&) {
    giveUp(report, "the time limit was reached", "give a longer --timeout");
  } catch (const Unsupported& obstacle) {
    giveUp(report, obstacle.what());
  } catch (const LimitError& obstacle) {
    giveUp(report, obstacle.what());
  }
}

} // namespace

StepReport checkStep(const Step& step, SolverOptions options, Aliasing aliasing,
                     ProvedNests& provedNests, bool keepsObligations) {
  StepReport report{step.pass, step.function, step.changesAnything(), Verdict::Unknown, "none"};
  ProofLog log(report.method);
  if (keepsObligations) options.log = &log;
  switch (step.sides.kind()) {
  case Sides::Unchanged:
    grantProof({step.pass, step.function, step.sides}, identity, report);
    break;
  case Sides::Changed: checkChanged(step, options, aliasing, provedNests, report); break;
  case Sides::Unreadable:
    giveUp(report, step.sides.reason(),
           "check this pass on a program without that, or read the step's diff");
  }
  if (report.verdict != Verdict::Bounded) report.sizes.clear();
  if (report.verdict == Verdict::Unknown && report.advice.empty())
    report.advice =
        "check a smaller program, or smaller sizes; 'plumb gui' shows what was not shown";
  report.obligations = std::move(log.obligations);
  report.omittedObligations = log.omitted;
  return report;
}

} // namespace plumb::internal
