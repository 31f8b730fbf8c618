#include "verifier/bounded/slices.h"

#include "ir/semantics.h"
#include "verifier/bounded/sampler.h"

#include <cmath>

namespace plumb::internal {
namespace {

constexpr int64_t mostWork = 400'000'000;

/// Whether the sides' one result differs by far more than rounding moves it on either side.
bool differsBeyondRounding(const Slice& slice, const Inputs& inputs, const FloatFreedom& floats,
                           const SolverOptions& options) {
  constexpr double margin = 16;
  constexpr std::array<uint64_t, 3> seeds{0, 1, 2};
  std::vector<Type> types = slice.before.resultTypes();
  if (types.size() != 1 || !types[0].isFloat() || floats.mayApproximate) return false;
  std::array<std::vector<double>, 2> results;
  for (uint64_t seed : seeds)
    for (size_t side : {0, 1}) {
      Outcome run = interpret(
          side == 0 ? slice.before : slice.after, inputs,
          {.maxWork = mostWork, .poll = [&] { options.checkDeadline(); }, .roundingNoise = seed});
      if (run.status != Outcome::Finished || run.narrowedUndef || run.results[0].flaw != flaw::none)
        return false;
      results.at(side).push_back(toFloat(types[0], run.results[0].bits));
    }
  auto isFinite = [](double value) { return std::isfinite(value); };
  auto spreadOf = [](const std::vector<double>& values) {
    return std::ranges::max(values) - std::ranges::min(values);
  };
  const auto& [expected, actual] = results;
  if (!std::ranges::all_of(expected, isFinite)) return false;
  // No order of these small numbers overflows.
  if (std::ranges::none_of(actual, isFinite))
    return floats.onlyReorders && margin * spreadOf(expected) <= std::fabs(expected[0]);
  return std::ranges::all_of(actual, isFinite) &&
         std::fabs(expected[0] - actual[0]) > margin * (spreadOf(expected) + spreadOf(actual));
}

} // namespace

std::optional<Failure> runSlice(Prover& prover, const Step& step, const Slice& slice) {
  Sampler sampler(prover, step);
  std::optional<Shape> shape =
      sampler.shapes.closest(slice.sizes && sampler.admissible, sampler.shapes.smallest());
  if (!shape || !sampler.shapes.satisfies(slice.sizes, *shape)) return std::nullopt;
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
    for (Samples samples : {Samples::Whole, Samples::Small}) {
      if (!trial) break;
      fillWithSamples(trial->inputs, slice.before.parameters, sampler.shapes, samples);
      Comparison::Result result = exact.run(*trial, mostWork);
      if (!result.obstacle.empty()) break;
      if (result.difference &&
          (!step.floats.roundingIsFree || !result.rounded ||
           (result.difference->kind != FaultKind::Value && result.difference->kind != FaultKind::Poison) ||
           differsBeyondRounding(slice, trial->inputs, step.floats, prover.options)))
        return Failure{std::move(*trial), std::move(*result.difference)};
    }
  } catch (const std::bad_alloc&) {
    return std::nullopt;
  }
  return std::nullopt;
}

} // namespace plumb::internal
