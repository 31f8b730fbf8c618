// The interpreter is the judge: a mutant is wrong if it runs differently from the stage that it
// was made from, at one of a few sizes that the verifier is not told.

#include "ir/text/text.h"
#include "ir/well_formed.h"
#include "tests/support/catch.h"
#include "tests/support/mutation.h"

#include <iostream>

using namespace plumb::test;

namespace {

std::vector<Step> changedStepsOf(Random& random) {
  static const std::vector<std::pair<std::string, std::string>> examples{
      {"blur", "fast"},        {"blur", "tiled"},     {"blur", "hoisted"},  {"edges", "columns"},
      {"matmul", "fast"},      {"matmul", "blocked"}, {"equalize", "fast"}, {"boxsum", "fast"},
      {"pyramid", "streamed"}, {"blur", "gpu"},       {"edges", "gpu"},     {"accumulate", "gpu"}};
  while (true) {
    try {
      auto [name, schedule] = random.pick(examples);
      std::vector<Step> steps =
          traceLowering(random.oneIn(3) ? scheduledExample(name, schedule)
                                        : scheduledText(randomPipeline(random)))
              .steps;
      std::erase_if(steps, [](const Step& step) { return !step.changesAnything(); });
      return steps;
    } catch (const UserError&) {
      continue;
    }
  }
}

/// Empty if no run could tell.
std::optional<bool> runsDifferently(const Function& before, const Function& right,
                                    const Function& mutant) {
  std::optional<bool> differs;
  for (const auto& [extents, origin] :
       {std::pair(std::vector<int64_t>{35, 33}, 0), {{24, 48}, -5}, {{9, 9}, 0}}) {
    Inputs inputs = inputsOfSize(right, extents, origin);
    try {
      RunOptions options{.maxWork = 20'000'000};
      Outcome expected = interpret(right, inputs, options);
      Outcome actual = interpret(mutant, inputs, options);
      if (expected.status != Outcome::Finished || expected.overflowed || actual.overflowed ||
          interpret(before, inputs, options).status != Outcome::Finished)
        continue;
      differs = actual.status != Outcome::Finished || outputsOf(actual) != outputsOf(expected);
      if (differs == true) break;
    } catch (const Unsupported&) {
      continue;
    }
  }
  return differs;
}

struct Tally {
  int mutants = 0, wrong = 0, refuted = 0;
  ~Tally() {
    std::cout << mutants << " mutants, " << wrong << " seen to be wrong, " << refuted
              << " refuted\n";
  }
};

void checkMutants(uint64_t count, bool changeProgram, bool changeHints) {
  Tally tally;
  for (uint64_t seed : seeds(count)) {
    Random random(seed);
    std::vector<Step> steps = changedStepsOf(random);
    for (const Step& step : steps) {
      Function mutant = *step.after();
      if ((changeProgram && !mutateProgram(mutant, random)) ||
          (changeHints && !mutateHints(mutant, random)) || findMalformation(mutant))
        continue;
      std::optional<bool> wrong =
          changeProgram ? runsDifferently(*step.before(), *step.after(), mutant) : false;
      StepReport report = checkPair(*step.before(), mutant);
      ++tally.mutants;
      tally.wrong += wrong == true ? 1 : 0;
      tally.refuted += report.verdict == Verdict::Refuted ? 1 : 0;
      if (wrong == true && report.verdict != Verdict::Refuted)
        FAIL_CHECK("seed " << seed << ", " << step.pass << ": " << nameOf(report.verdict) << ": "
                           << report.reason << '\n'
                           << print(*step.after()) << print(mutant));
      if (!changeProgram && report.counterexample)
        FAIL_CHECK("seed " << seed << ", " << step.pass << ": " << report.counterexample->message
                           << '\n'
                           << print(mutant));
    }
  }
  CHECK(tally.mutants >= int(seeds(count).size()));
  if (changeProgram) CHECK(tally.wrong * 4 >= tally.mutants);
}

} // namespace

TEST_CASE("a mutant that runs differently is refuted") { checkMutants(20, true, false); }

TEST_CASE("a mutant that runs differently is refuted though its hints are corrupt too") {
  checkMutants(15, true, true);
}

TEST_CASE("a right program with corrupt hints is not refuted") { checkMutants(12, false, true); }
