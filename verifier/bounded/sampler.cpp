#include "verifier/bounded/sampler.h"

#include "verifier/smt/guess.h"
#include "verifier/symbolic/entry.h"

#include <llvm/Support/SaveAndRestore.h>

#include <mutex>

namespace plumb::internal {
namespace {

constexpr int64_t affordableWork = 8'000'000;
constexpr int mostGrowths = 8;

} // namespace

Sampler::Sampler(Prover& prover, const Step& step)
    : shapes(prover, *step.before(), *step.after()), comparison(prover, shapes, step),
      prover(prover) {
  EntryConditions entry = entryConditionsOf(prover, *step.before());
  admissible =
      comparison.requirements ? comparison.requirements->least : entry.required && entry.assumed;
  if (step.contract.setsRequirements)
    admissible = (step.before()->isAlgorithm() ? prover.terms.truth(true) : admissible) &&
                 entryConditionsOf(prover, *step.after()).required;
  if (!shapes.closest(admissible, shapes.smallest())) admissible = prover.terms.truth(true);
}

std::map<size_t, uint64_t> Sampler::scalarsFor(Term condition) {
  std::vector<Term> parts = partsOf(std::array{condition});
  std::vector<size_t> parameters;
  std::vector<Term> symbols;
  for (size_t i = 0; i < prover.arguments.size(); ++i)
    if (Term value = prover.arguments[i].value;
        value.exists() && !value->type.isFloat() && std::ranges::count(parts, value) > 0) {
      parameters.push_back(i);
      symbols.push_back(value);
    }
  std::map<size_t, uint64_t> scalars;
  if (symbols.empty()) return scalars;
  for (uint64_t bits : prover.solver.check({}, condition, Solver::Quick, symbols).values) {
    size_t parameter = parameters[scalars.size()];
    scalars[parameter] = bits;
  }
  return scalars;
}

Comparison::Result Sampler::replay(const Trial& trial, int64_t maxWork) {
  Comparison::Result outcome = comparison.run(trial, maxWork);
  if (outcome.difference)
    failure = shrink({trial, *outcome.difference}, comparison, shapes, admissible);
  return outcome;
}

std::optional<Trial> Sampler::trialAt(const Shape& shape, bool mayBeLarge) {
  std::optional<Inputs> inputs = shapes.layOut(shape, mayBeLarge);
  if (!inputs) {
    obstacle = "the arguments are too large to interpret";
    return std::nullopt;
  }
  inputs->addresses = comparison.sharedAddresses();
  return Trial{shape, std::move(*inputs)};
}

std::optional<Shape> Sampler::sample(const std::optional<Shape>& shape, const Options& options) {
  if (!shape || failure) return std::nullopt;
  if (auto known = seen.find(*shape); known != seen.end() && options.scalars.empty())
    return known->second;
  if (options.mayBeLarge && shapes.isLarge(*shape)) sampleLarge(*shape, options);
  return failure ? std::nullopt : sampleOnce(*shape, options, mostGrowths);
}

void Sampler::lookForNaNs(const Shape& shape, int64_t maxWork) {
  constexpr uint64_t mostRounds = 200;
  std::optional<Trial> trial = trialAt(shape);
  llvm::SaveAndRestore onlyNaNs(comparison.comparesOnlyNaNs, true);
  int64_t workLimit = comparison.work + maxWork;
  for (uint64_t round = 1; trial && !failure && round <= mostRounds && comparison.work < workLimit;
       ++round) {
    fillWithSamples(trial->inputs, comparison.before.parameters, shapes,
                    round % 2 == 0 ? Samples::Wild : Samples::Whole, round);
    replay(*trial, maxWork);
  }
}

/// A step gets one such run, and steps take turns, since it needs seconds and gigabytes.
void Sampler::sampleLarge(const Shape& shape, const Options& options) {
  if (hasRunLarge) return;
  static std::mutex turn;
  std::scoped_lock lock(turn);
  try {
    std::optional<Trial> trial = trialAt(shape, true);
    if (!trial) return;
    hasRunLarge = true;
    fillWithSamples(trial->inputs, comparison.before.parameters, shapes,
                    comparison.floats.roundingIsFree ? Samples::Whole : Samples::Small);
    if (std::optional<Difference> difference = comparison.run(*trial, options.maxWork).difference)
      failure = Failure{std::move(*trial), std::move(*difference)};
  } catch (const std::bad_alloc&) {
    hasRunLarge = true;
  }
}

std::optional<Shape> Sampler::sampleOnce(const Shape& shape, const Options& options, int growths) {
  std::optional<Trial> trial = trialAt(shape);
  if (!trial) return std::nullopt;
  std::vector kinds{Samples::Small, Samples::Wild};
  if (comparison.floats.roundingIsFree) kinds.insert(kinds.begin(), Samples::Whole);
  // The solver is slow to think of it, and once is enough.
  if (seen.empty() && !comparison.floats.roundingIsFree && !comparison.floats.zeroHasNoSign &&
      comparison.before.spelling() == Spelling::Mlir)
    kinds.push_back(Samples::MinusZero);
  if (options.triesExtremes)
    kinds.insert(kinds.end(),
                 {Samples::Sparse, Samples::Greatest, Samples::Least, Samples::AllOnes});
  int64_t workBefore = comparison.work;
  bool applied = false;
  std::vector<Outcome::Reach> reach;
  for (Samples samples : kinds) {
    fillWithSamples(trial->inputs, comparison.before.parameters, shapes, samples);
    for (auto [parameter, bits] : options.scalars)
      trial->inputs.arguments[parameter].elements = {{bits}};
    Comparison::Result outcome = replay(*trial, options.maxWork);
    if (!outcome.obstacle.empty()) obstacle = outcome.obstacle;
    if (failure || !outcome.obstacle.empty()) return std::nullopt;
    applied |= outcome.applies;
    if (samples == kinds[0]) reach = std::move(outcome.reach);
  }
  wasEverDefined |= applied;
  bool isNew = seen.try_emplace(shape, applied ? std::optional(shape) : std::nullopt).second;
  if (shape.overlap) return seen[shape];
  if (comparison.work - workBefore > affordableWork)
    obstacle = "the run is too long to interpret on all data";
  else if (isNew)
    affordable.push_back(shape);

  if (applied) {
    for (const Shape& other : shapes.overlapping(shape)) sample(other, {options.maxWork});
    return shape;
  }
  // In a long run, a buffer that doubling did not satisfy is most likely walked to the end.
  Wide least =
      options.triesExtremes && growths < mostGrowths - 1 ? std::ranges::max(shape.values) : 0;
  std::optional<Shape> longer =
      reach.empty() || growths == 0 ? std::nullopt : shapes.grown(shape, reach, least);
  if (!longer) return std::nullopt;
  std::optional<Shape> defined =
      seen.contains(*longer) ? seen.at(*longer) : sampleOnce(*longer, options, growths - 1);
  return seen[shape] = defined;
}

} // namespace plumb::internal
