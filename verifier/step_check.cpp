#include "verifier/step_check.h"

#include "ir/text/text.h"
#include "ir/walk.h"
#include "verifier/algorithm/equality.h"
#include "verifier/assumptions.h"
#include "verifier/bounded/bounded.h"
#include "verifier/dependences/dependences.h"
#include "verifier/devices/barriers.h"
#include "verifier/devices/coherence.h"
#include "verifier/excerpts.h"
#include "verifier/identity.h"
#include "verifier/lockstep/distribution.h"
#include "verifier/lockstep/lockstep.h"
#include "verifier/static_faults.h"
#include "verifier/symbolic/entry.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

namespace plumb::internal {
namespace {

constexpr const char* neverDefined =
    "the program before the step is undefined or refuses on every input, so anything refines it";

/// The statement of `original` that stands where `stmt` does in its `copy`; or null.
const Stmt* twinOf(const Stmt* stmt, const Function& copy, const Function& original) {
  std::vector<const Stmt*> copies;
  forEachStmt(copy.statements(), [&](const Stmt& each) { copies.push_back(&each); });
  auto next = copies.begin();
  const Stmt* twin = nullptr;
  forEachStmt(original.statements(), [&](const Stmt& each) {
    if (*next++ == stmt) twin = &each;
  });
  return twin;
}

class StepChecker {
public:
  StepChecker(const Step& step, const SolverOptions& options, Aliasing aliasing,
              ProvedNests& provedNests, StepReport& report)
      : step(step), before(*step.before), after(*step.after),
        prover(before, options, Overlap(step, aliasing)), provedNests(provedNests), report(report) {
  }

  void check() {
    llvm::scope_exit count([&] { report.queries += prover.solver.queries(); });
    prover.options.checkDeadline();
    if (std::optional<Difference> fault = findStaticFault(step)) {
      report.method = "well-formed";
      refute(*fault);
    } else if (sameUpToRenaming(before, after)) {
      report.method = "identity";
      report.verdict = Verdict::Proved;
    } else {
      // A wrong step is mostly quick to refute and slow to fail to prove, so effort comes in
      // rounds.
      for (auto [effort, goal] : {std::pair(Solver::Quick, BoundedGoal::Glance),
                                  std::pair(Solver::Exact, BoundedGoal::Verdict)}) {
        if (!attempts.empty() && attempts[0].failure.gaveUp) searchBounded(BoundedGoal::Samples);
        if (report.verdict == Verdict::Refuted) break;
        prover.mostEffort = effort;
        attempts.clear();
        if (proveForAllSizes())
          acceptProof();
        else
          searchBounded(goal);
        if (report.verdict != Verdict::Unknown) break;
      }
    }
    withdrawWhatIsBlocked();
  }

private:
  struct Attempt {
    const char* method;
    Unproved failure;
  };

  bool attempt(const char* method, const std::function<void()>& prove) {
    report.method = method;
    try {
      prove();
      return true;
    } catch (const Unproved& failure) {
      attempts.insert(attempts.begin(), {method, failure});
    } catch (const Unsupported& obstacle) {
      attempts.insert(attempts.begin(), {method, {obstacle.what()}});
    }
    return false;
  }

  /// BEFORE is its form on one memory wherever it is defined, and AFTER is once it is coherent.
  void proveOnOneMemory() {
    Function was = onOneMemory(before);
    Function is = onOneMemory(after);
    if (sameUpToRenaming(was, is)) return;
    was = withoutBarriers(was);
    is = withoutBarriers(is);
    // Loops that BEFORE shares too are compared as they are.
    proveRewritten(
        was, withSharedLoopsApart(was, was) ? is : withSharedLoopsApart(is, was).value_or(is));
  }

  /// Neither is what the user sees, so a failure has no line.
  void proveRewritten(const Function& was, const Function& is) {
    try {
      proveInLockStep(prover, was, is);
    } catch (Unproved& failure) {
      failure.before = failure.after = nullptr;
      throw;
    }
  }

  /// Loops with hints are the work of a compiler that takes overflow to be absent, and are proved
  /// under that rule.
  void proveByHints() {
    if (before.rules.overflow == Overflow::AssumedAbsent)
      return proveByWitnesses(prover, before, after, provedNests);
    std::array sides{before, after};
    for (Function& side : sides) side.rules.overflow = Overflow::AssumedAbsent;
    ProvedNests ofTheseCopies;
    try {
      proveByWitnesses(prover, sides[0], sides[1], ofTheseCopies);
    } catch (Unproved& failure) {
      failure.before = twinOf(failure.before, sides[0], before);
      failure.after = twinOf(failure.after, sides[1], after);
      throw;
    }
    if (checkBounded(prover, step, {}, BoundedGoal::Glance).failure)
      throw Unproved{"it overflows where it did not"};
  }

  bool proveForAllSizes() {
    bool areLoops = !before.isAlgorithm() && !after.isAlgorithm();
    bool usesDevices = hasDeviceCode(before) || hasDeviceCode(after);
    if (after.separateMemories && !attempt("coherence", [&] { proveCoherent(after); }))
      return false;
    // It keeps each access in its order, wherever the buffers lie.
    if (areLoops && !usesDevices &&
        attempt("lock-step", [&] { proveInLockStep(prover, before, after); }))
      return true;
    if (!prover.overlap.any() && proveForDistinctBuffers()) return true;
    // Fixed sizes are first run on all data, which is quicker unless they are large.
    return areLoops && before.funcs.empty() && !usesDevices &&
           (prover.mostEffort == Solver::Exact || !Shapes(prover, before, after).isFixed()) &&
           attempt("dependences", [&] { proveByDependences(prover, before, after); });
  }

  bool proveForDistinctBuffers() {
    if (after.isAlgorithm())
      return before.isAlgorithm() && attempt("definitions", [&] {
               step.contract.factorsReductions ? proveFactored(prover, step)
                                               : proveSameAlgorithm(prover, before, after);
             });
    if (!before.isAlgorithm() && (hasDeviceCode(before) || hasDeviceCode(after))) {
      bool isCopyPass = after.separateMemories && !before.separateMemories;
      if (attempt(isCopyPass ? "coherence" : "lock-step", [&] { proveOnOneMemory(); })) return true;
    }
    if (std::optional<Function> apart =
            hasDeviceCode(after) ? std::nullopt : withSharedLoopsApart(after, before);
        apart && !before.isAlgorithm() &&
        attempt("lock-step", [&] { proveRewritten(before, *apart); }))
      return true;
    return !before.funcs.empty() && !after.funcs.empty() &&
           attempt("witnesses", [&] { proveByHints(); });
  }

  void withdrawWhatIsBlocked() {
    bool isRefuted = report.verdict == Verdict::Refuted;
    if (isRefuted && !step.blocksRefutation.empty())
      report.reason = concat("the sides differ (", report.counterexample->message, "), but ",
                             step.blocksRefutation);
    else if (report.verdict <= Verdict::Bounded && !step.blocksProof.empty())
      report.reason = step.blocksProof;
    else
      return;
    report.verdict = Verdict::Unknown;
    report.advice = "read that part of the step's diff, which Plumb cannot judge";
    report.sizes.clear();
    report.counterexample.reset();
  }

  void acceptProof() {
    report.verdict = Verdict::Proved;
    report.reason.clear();
    report.advice.clear();
    EntryConditions entry = entryConditionsOf(prover, before);
    if (!prover.holds(!(entry.required && entry.assumed))) return;
    report.warnings.emplace_back(neverDefined);
    if (!prover.holds(!entry.required)) return;
    report.verdict = Verdict::Unknown;
    report.reason = "no arguments meet its requirements, so there is nothing to compare";
  }

  Counterexample& refute(const Difference& difference) {
    report.verdict = Verdict::Refuted;
    auto [was, is] = excerptsOf(difference, before, after);
    return report.counterexample.emplace(Counterexample{
        difference.kind, difference.message, difference.expected, difference.actual, was, is});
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

  void searchBounded(BoundedGoal goal) {
    std::vector<Term> suspicions;
    std::vector<const char*> methods;
    for (const Attempt& attempt : attempts) {
      suspicions.push_back(attempt.failure.suspicion);
      llvm::append_range(suspicions, attempt.failure.alsoSuspect);
      methods.resize(suspicions.size(), attempt.method);
    }
    report.method = "bounded";
    report.reason =
        attempts.empty()
            ? (prover.overlap.any() ? "no method for all sizes covers these arguments overlapping"
               : after.isAlgorithm()
                   ? "no method for all sizes compares loops with a later algorithm"
                   : "the loops have no hints that tie them to the algorithm")
            : reasonOf(attempts[0].failure);
    if (attempts.size() > 1 && std::string_view(attempts[0].method) == "dependences")
      report.reason = reasonOf(attempts[1].failure) + "; and " + report.reason;
    BoundedResult result = checkBounded(prover, step, suspicions, goal);
    report.advice = result.advice;
    report.verdict = result.verdict;
    report.queries += result.queries;
    report.sizes = result.sizes;
    if (result.neverDefined)
      report.warnings.emplace_back("the program before the step may be undefined on every input");
    if (!result.reason.empty()) report.reason += "; and " + result.reason;
    if (result.verdict == Verdict::Proved || result.failure) report.reason.clear();
    if (!result.failure) return;

    if (result.suspicion) report.method = methods[*result.suspicion];

    Counterexample& example = refute(result.failure->difference);
    example.parameters = before.parameters;
    example.spelling = before.spelling();
    example.inputs = std::move(result.failure->trial.inputs);
    example.replayed = true;
  }

  const Step& step;
  const Function& before;
  const Function& after;
  Prover prover;
  ProvedNests& provedNests;
  StepReport& report;
  /// The latest first.
  std::vector<Attempt> attempts;
};

} // namespace

StepReport checkStep(const Step& step, SolverOptions options, Aliasing aliasing,
                     ProvedNests& provedNests, bool keepsObligations) {
  StepReport report{step.pass, step.function,
                    step.before != step.after || !step.unsupported.empty(), Verdict::Unknown,
                    "none"};
  ProofLog log(report.method);
  if (keepsObligations) options.log = &log;
  auto giveUp = [&](const std::string& why, const char* advice = "") {
    report.verdict = Verdict::Unknown;
    report.advice = advice;
    report.reason += (report.reason.empty() ? "" : "; and ") + why;
  };
  if (!step.unsupported.empty()) {
    giveUp(step.unsupported, "check this pass on a program without that, or read the step's diff");
  } else if (!report.changed) {
    report.verdict = Verdict::Proved;
    report.method = "identity";
  } else if (std::optional<std::string> mismatch = signatureMismatch(*step.before, *step.after)) {
    giveUp("the two sides cannot be compared: " + *mismatch);
  } else {
    try {
      StepChecker(step, options, aliasing, provedNests, report).check();
      if (step.otherAfter && report.verdict != Verdict::Refuted) {
        Step other = step;
        other.before = step.otherBefore;
        other.after = step.otherAfter;
        StepReport first = std::exchange(report, {step.pass, step.function, true});
        StepChecker(other, options, aliasing, provedNests, report).check();
        if (report.verdict <= first.verdict) report = first;
      }
    } catch (const OutOfTime&) {
      giveUp("the time limit was reached", "give a longer --timeout");
    } catch (const Unsupported& obstacle) {
      giveUp(obstacle.what());
    } catch (const LimitError& obstacle) {
      giveUp(obstacle.what());
    }
  }
  if (report.verdict == Verdict::Unknown && report.advice.empty())
    report.advice =
        "check a smaller program, or smaller sizes; 'plumb gui' shows what was not shown";
  report.obligations = std::move(log.obligations);
  report.omittedObligations = log.omitted;
  return report;
}

} // namespace plumb::internal
