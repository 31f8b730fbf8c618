#include "verifier/bounded/bounded.h"

#include "verifier/bounded/all_data.h"
#include "verifier/bounded/samples.h"
#include "verifier/bounded/wishes.h"
#include "verifier/smt/guess.h"
#include "verifier/symbolic/entry.h"

#include <algorithm>
#include <set>

namespace plumb::internal {
namespace {

// Effort is counted in the interpreter's operations, so a verdict does not depend on the machine.
constexpr int64_t suspectRunWork = 400'000'000;
constexpr int64_t sampleRunWork = 10'000'000;
constexpr int64_t glancingWork = 2'000'000;
constexpr int64_t samplingWork = 30'000'000;
constexpr int64_t symbolicRunWork = 1'000'000;
constexpr int64_t symbolicWork = 1'500'000;
constexpr int64_t exhaustiveWork = 40'000'000;
constexpr int64_t workPerQuery = 20'000;
constexpr size_t largeSuspicion = 400;

class BoundedSearch {
public:
  BoundedSearch(Prover& prover, const Step& step)
      : prover(prover), before(*step.before), after(*step.after), shapes(prover, before, after),
        comparison(prover, shapes, step) {
    EntryConditions entry = entryConditionsOf(prover, before);
    admissible =
        comparison.requirements ? comparison.requirements->least : entry.required && entry.assumed;
    if (step.contract.setsRequirements)
      admissible = (before.isAlgorithm() ? prover.terms.truth(true) : admissible) &&
                   entryConditionsOf(prover, after).required;
    if (!shapes.closest(admissible, shapes.smallest())) admissible = prover.terms.truth(true);
  }

  BoundedResult run(const std::vector<Term>& suspicions, BoundedGoal goal) {
    if (shapes.isFixed() && !prover.options.alias && runExhaustively(goal))
      return std::move(result);
    if (followEach(suspicions, false)) return std::move(result);
    if (!before.isAlgorithm() && !after.isAlgorithm() && !comparison.contract.setsRequirements &&
        follow(!same(entryConditionsOf(prover, before).required,
                     entryConditionsOf(prover, after).required)))
      return std::move(result);

    int64_t workLimit =
        comparison.work + (goal == BoundedGoal::Glance ? glancingWork : samplingWork);
    for (const Shape& wish : wishesFor(shapes, before, after)) {
      if (comparison.work >= workLimit) break;
      if (sample(shapes.closest(admissible, wish), sampleRunWork)) return std::move(result);
    }
    // Loops of a fixed length need buffers that long.
    for (int64_t times = 1; timesApplied == 0 && !shapes.knobs().empty() && times <= 4; times *= 2)
      if (sample(shapes.closest(admissible, uniform(times * (largestConstantIn(before) + 2))),
                 sampleRunWork))
        return std::move(result);

    if (goal == BoundedGoal::Verdict && !followEach(suspicions, true) && !runOnAllData())
      conclude();
    result.newOverflow = comparison.newOverflow;
    return std::move(result);
  }

private:
  [[nodiscard]] Shape uniform(Wide extent) const {
    Shape shape = shapes.smallest();
    for (size_t k = 0; k < shape.values.size(); ++k)
      shape.values[k] = shapes.knobs()[k].isExtent()                     ? extent
                        : shapes.knobs()[k].kind == Shapes::Knob::Scalar ? 1
                                                                         : 0;
    return shape;
  }

  /// Every size at which BEFORE is defined has the elements that it surely touches. If AFTER
  /// touches no more, one run on all data stands for them all.
  [[nodiscard]] bool standsForAllSizes(const AllDataResult& run, const Shape& shape) const {
    for (size_t k = 0; k < shape.values.size(); ++k) {
      auto [kind, parameter, d, symbol] = shapes.knobs()[k];
      const Outcome::Reach& was = run.reachBefore[parameter];
      if (was.possible[d] > shape.values[k] ||
          run.reachAfter[parameter].possible[d] > was.certain[d])
        return false;
    }
    return true;
  }

  /// Whether that settled it.
  bool runExhaustively(BoundedGoal goal) {
    for (int64_t times = 1; times <= (shapes.knobs().empty() ? 1 : 8); times *= 2) {
      Shape shape = uniform(times * (largestConstantIn(before) + 2));
      std::optional<Inputs> inputs = shapes.layOut(shape);
      if (!inputs) return false;
      Trial trial{shape, std::move(*inputs)};
      AllDataResult run = compareOnAllData(comparison, shapes, trial, prover.options,
                                           exhaustiveWork, goal == BoundedGoal::Glance);
      result.queries += run.queries;
      if (run.kind == AllDataResult::NeverDefined) continue;
      if (run.kind == AllDataResult::Agree && standsForAllSizes(run, shape))
        result.verdict = Verdict::Proved;
      if (run.kind == AllDataResult::NotRun) sample(shape, suspectRunWork);
      trial.inputs = std::move(run.inputs);
      if (run.kind == AllDataResult::Suspect) refute(trial, comparison.run(trial, suspectRunWork));
      if (run.kind == AllDataResult::Undecided && !sample(shape, suspectRunWork))
        result.reason = "the solver gave up on comparing the results";
      return result.verdict != Verdict::Unknown || !result.reason.empty();
    }
    return false;
  }

  /// A large formula is slow to solve, so samples get their chance first.
  bool followEach(const std::vector<Term>& suspicions, bool large) {
    for (size_t i = 0; i < suspicions.size() && !result.failure; ++i)
      if (suspicions[i].exists() &&
          (partsOf(std::array{suspicions[i]}).size() > largeSuspicion) == large &&
          follow(suspicions[i]))
        result.suspicion = i;
    return result.failure.has_value();
  }

  /// A failed obligation need not reach an output at the smallest shape, so others are tried too.
  bool follow(Term suspicion) {
    if (suspicion.isFalse()) return false;
    Term condition = suspicion && admissible;
    std::optional<Shape> smallest = shapes.closest(condition, shapes.smallest());
    if (!smallest) return sample(shapes.closest(suspicion, shapes.smallest()), suspectRunWork);
    int applied = timesApplied;
    if (sample(smallest, suspectRunWork) ||
        sample(shapes.closest(condition, roomier(*smallest)), suspectRunWork))
      return true;
    // BEFORE was undefined there: most likely, a buffer is too short for some count.
    Wide longest = 0;
    size_t rank = 0;
    for (size_t k = 0; k < smallest->values.size(); ++k) {
      if (shapes.knobs()[k].kind <= Shapes::Knob::InputExtent)
        longest = std::max(longest, smallest->values[k]);
      rank = std::max(rank, shapes.knobs()[k].dimension + 1);
    }
    for (size_t along = 0; along <= rank && timesApplied == applied; ++along) {
      Shape longer = *smallest;
      for (size_t k = 0; k < longer.values.size(); ++k)
        if (shapes.knobs()[k].isExtent() && (along == rank || along == shapes.knobs()[k].dimension))
          longer.values[k] = longest + 2;
      if (sample(shapes.closest(condition, longer), suspectRunWork)) return true;
    }
    return false;
  }

  [[nodiscard]] Shape roomier(Shape shape) const {
    for (size_t k = 0; k < shape.values.size(); ++k) {
      const Shapes::Knob& knob = shapes.knobs()[k];
      if (knob.isExtent()) shape.values[k] += 4;
      // A clamped input shows its data only where it lies under the output.
      for (size_t j = 0; knob.kind >= Shapes::Knob::InputExtent && j < k; ++j) {
        const Shapes::Knob& other = shapes.knobs()[j];
        if (other.dimension != knob.dimension) continue;
        if (knob.kind == Shapes::Knob::InputExtent && other.kind == Shapes::Knob::OutputExtent)
          shape.values[k] = std::max(shape.values[k], shape.values[j] + 4);
        if (knob.kind == Shapes::Knob::InputMin && other.kind == Shapes::Knob::OutputMin)
          shape.values[k] = shape.values[j] - 2;
      }
    }
    shape.padding = 3;
    return shape;
  }

  bool refute(Trial trial, Comparison::Result outcome) {
    if (!outcome.difference) return false;
    result.verdict = Verdict::Refuted;
    result.reason.clear();
    result.sizes.clear();
    result.failure =
        shrink({std::move(trial), std::move(*outcome.difference)}, comparison, shapes, admissible);
    return true;
  }

  /// Whether it found a counterexample.
  bool sample(const std::optional<Shape>& shape, int64_t maxWork) {
    if (!shape || !seen.insert(*shape).second) return false;
    std::optional<Inputs> inputs = shapes.layOut(*shape);
    if (!inputs) {
      obstacle = "the arguments are too large to interpret";
      return false;
    }
    Trial trial{*shape, std::move(*inputs)};
    trial.inputs.addresses = comparison.sharedAddresses();
    int64_t workBefore = comparison.work;
    for (Samples samples : {Samples::Whole, Samples::Small, Samples::Wild}) {
      if (samples == Samples::Whole && !comparison.floats.roundingIsFree) continue;
      fillWithSamples(trial.inputs, before.parameters, shapes, samples);
      Comparison::Result outcome = comparison.run(trial, maxWork);
      if (!outcome.obstacle.empty()) {
        obstacle = outcome.obstacle;
        return false;
      }
      timesApplied += outcome.applies ? 1 : 0;
      if (refute(trial, outcome)) return true;
    }
    if (comparison.work - workBefore <= 8 * symbolicRunWork)
      affordable.push_back(std::move(trial));
    else
      obstacle = "the run is too long to interpret on all data";
    return prover.options.alias && !shape->overlap &&
           std::ranges::any_of(shapes.overlapping(*shape),
                               [&](const Shape& other) { return sample(other, maxWork); });
  }

  /// Whether that refuted it.
  bool runOnAllData() {
    int64_t work = 0;
    for (const Trial& trial : affordable) {
      if (work >= symbolicWork || !comparison.excused.empty() || isUndecided) break;
      if (runOnAllData(trial, symbolicRunWork, false, work)) return true;
    }
    if (!result.sizes.empty() || !result.reason.empty() || obstacle.empty()) return false;
    // Large tiles make even the smallest shape costly. It alone gets more.
    std::optional<Shape> smallest = shapes.closest(admissible, shapes.smallest());
    std::optional<Inputs> inputs = smallest ? shapes.layOut(*smallest) : std::nullopt;
    if (!inputs) return false;
    runOnAllData({*smallest, std::move(*inputs)}, exhaustiveWork, true, work);
    seen.erase(*smallest);
    return result.sizes.empty() && sample(smallest, suspectRunWork);
  }

  bool runOnAllData(const Trial& trial, int64_t maxWork, bool plainOnly, int64_t& work) {
    AllDataResult outcome =
        compareOnAllData(comparison, shapes, trial, prover.options, maxWork, plainOnly);
    work += outcome.work + outcome.queries * workPerQuery;
    result.queries += outcome.queries;
    std::string where = shapes.knobs().empty() ? "" : " at " + shapes.describe(trial.shape);
    if (outcome.kind == AllDataResult::Agree) {
      result.sizes.push_back(shapes.describe(trial.shape));
      result.coversOverlap |= trial.shape.overlap.has_value();
    }
    if (outcome.kind == AllDataResult::NotRun && !plainOnly) obstacle = outcome.obstacle;
    isUndecided = outcome.kind == AllDataResult::Undecided;
    if (isUndecided) result.reason = "the solver gave up on comparing the results" + where;
    if (outcome.kind != AllDataResult::Suspect) return false;
    Trial suspect{trial.shape, std::move(outcome.inputs)};
    Comparison::Result replay = comparison.run(suspect, sampleRunWork);
    if (refute(suspect, replay)) return true;
    // Loops may refuse what their algorithm does not.
    bool mayRefuse = comparison.contract.setsRequirements ||
                     (comparison.requirements &&
                      !shapes.satisfies(entryConditionsOf(prover, after).required, trial.shape));
    if (replay.applies || !replay.obstacle.empty() || !mayRefuse)
      result.reason =
          "the solver found a difference" + where + " that did not show when it was replayed";
    return false;
  }

  void conclude() {
    if (!comparison.excused.empty())
      result.reason = "the sides differ (" + comparison.excused +
                      "), but float flags, an unordered reduction or a library function's accuracy "
                      "may allow that";
    if (result.reason.empty() && result.sizes.empty()) {
      result.neverDefined = obstacle.empty();
      result.reason = result.neverDefined ? "at every size that was tried, the program before the "
                                            "step is undefined, overflows or refuses"
                                          : obstacle;
    }
    if (result.reason.empty())
      result.verdict = shapes.knobs().empty() && !after.separateMemories && !result.coversOverlap
                           ? Verdict::Proved
                           : Verdict::Bounded;
    if (result.verdict != Verdict::Bounded) result.sizes.clear();
  }

  Prover& prover;
  const Function& before;
  const Function& after;
  Shapes shapes;
  Comparison comparison;
  /// Where BEFORE is likely to be defined.
  Term admissible;
  std::set<Shape> seen;
  std::vector<Trial> affordable;
  int timesApplied = 0;
  bool isUndecided = false;
  std::string obstacle;
  BoundedResult result;
};

} // namespace

BoundedResult checkBounded(Prover& prover, const Step& step, const std::vector<Term>& suspicions,
                           BoundedGoal goal) {
  return BoundedSearch(prover, step).run(suspicions, goal);
}

} // namespace plumb::internal
