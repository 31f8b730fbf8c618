#include "verifier/bounded/slices.h"

#include "ir/semantics.h"
#include "verifier/bounded/sampler.h"

#include <cmath>

namespace plumb::internal {
namespace {

constexpr int64_t mostWork = 400'000'000;

/// The function's one float result: as it is, and then with errors added to its rounding. Empty if
/// it has none.
std::vector<double> resultsUnderNoise(const Function& function, const Inputs& inputs,
                                      const SolverOptions& options) {
  constexpr uint64_t runs = 4;
  std::vector<Type> types = function.resultTypes();
  if (types.size() != 1 || !types[0].isFloat()) return {};
  std::vector<double> results;
  for (uint64_t seed = 0; seed < runs; ++seed) {
    Outcome run = interpret(
        function, inputs,
        {.maxWork = mostWork, .poll = [&] { options.checkDeadline(); }, .roundingNoise = seed});
    if (run.status != Outcome::Finished || run.narrowedUndef || run.results[0].flaw != flaw::none)
      return {};
    results.push_back(toFloat(types[0], run.results[0].bits));
  }
  return results;
}

/// Infinite unless all are finite.
double spreadOf(const std::vector<double>& values) {
  if (values.empty() || !std::ranges::all_of(values, [](double x) { return std::isfinite(x); }))
    return INFINITY;
  return std::ranges::max(values) - std::ranges::min(values);
}

/// Whether AFTER's result is much further from BEFORE's than rounding moves either.
bool isBeyondRounding(double actual, const Slice& slice, const Inputs& inputs,
                      const FloatFreedom& floats, const SolverOptions& options) {
  constexpr double margin = 16;
  std::vector<double> expected = resultsUnderNoise(slice.before, inputs, options);
  double spread = spreadOf(expected);
  // Sums in another order are as sensitive as BEFORE's. What fast-math makes need not be.
  if (!floats.onlyReorders) spread += spreadOf(resultsUnderNoise(slice.after, inputs, options));
  if (floats.mayApproximate || !std::isfinite(spread)) return false;
  // No order of these small numbers overflows.
  return std::isfinite(actual) ? std::fabs(expected[0] - actual) > margin * spread
                               : margin * spread <= std::fabs(expected[0]);
}

} // namespace

std::optional<Failure> runSlice(Prover& prover, const Step& step, const Slice& slice) {
  Sampler sampler(prover, step);
  std::optional<Shape> shape =
      sampler.shapes.closest(slice.sizes && sampler.admissible, sampler.shapes.smallest());
  if (!shape) return std::nullopt;
  Term left = sampler.shapes.at(*shape, slice.sizes);
  std::map<size_t, uint64_t> scalars = sampler.scalarsFor(left);
  TermMap<Term> values;
  for (auto [i, bits] : scalars)
    values[prover.arguments[i].value] = prover.terms.scalar(prover.arguments[i].value->type, bits);
  if (!substitute(left, values).isTrue()) return std::nullopt;
  // The slice is not copied, since the failure points into it.
  auto unowned = [](const Function& side) { return Sides::Side(Sides::Side(), &side); };
  Step cut{step.pass, step.function, Sides::of(unowned(slice.before), unowned(slice.after)),
           step.contract};
  Comparison exact(prover, sampler.shapes, cut);
  exact.comparesOnlyResults = true;
  exact.floats = {.zeroHasNoSign = step.floats.zeroHasNoSign || step.floats.roundingIsFree,
                  .mayApproximate = step.floats.mayApproximate};
  try {
    std::optional<Trial> trial = sampler.trialAt(*shape, true);
    for (Samples samples : {Samples::Whole, Samples::Tiny, Samples::Small}) {
      if (!trial) break;
      fillWithSamples(trial->inputs, slice.before.parameters, sampler.shapes, samples);
      for (auto [i, bits] : scalars) trial->inputs.arguments[i].elements = {{bits}};
      Comparison::Result result = exact.run(*trial, mostWork);
      if (!result.obstacle.empty()) break;
      if (!result.difference) continue;
      std::optional<double> actual = result.difference->actualFloat;
      bool mayBeRounding = step.floats.roundingIsFree && result.rounded &&
                           result.difference->kind != FaultKind::Uninitialized &&
                           !slice.before.resultTypes().empty();
      if (!mayBeRounding ||
          (actual && isBeyondRounding(*actual, slice, trial->inputs, step.floats, prover.options)))
        return Failure{std::move(*trial), std::move(*result.difference)};
    }
  } catch (const std::bad_alloc&) {
    return std::nullopt;
  }
  return std::nullopt;
}

} // namespace plumb::internal
