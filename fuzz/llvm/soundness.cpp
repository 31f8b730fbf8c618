#include "fuzz/llvm/soundness.h"

#include "driver/requests.h"
#include "fuzz/llvm/native_runs.h"
#include "fuzz/llvm/programs.h"
#include "verifier/bounded/pointer_samples.h"

namespace plumb::internal {
namespace {

constexpr std::chrono::milliseconds timeToSample(400);

Trace compared(const std::string& before, const std::string& after) {
  return traceComparison({"before.ll", before, &llvmFrontEnd}, {"after.ll", after, &llvmFrontEnd});
}

std::string validMutantOf(const std::string& text, Random& random) {
  while (true) {
    std::string mutant = mutateLlvm(text, random);
    try {
      std::ignore = compared(mutant, mutant);
      return mutant;
    } catch (const UserError&) {
      continue;
    }
  }
}

/// Empty if no sample shows one.
std::string interpretedDifference(const Step& step) {
  if (!step.graphs[0]) return "";
  SolverOptions options{.deadline = std::chrono::steady_clock::now() + timeToSample};
  try {
    Prover prover(*step.before(), options, Overlap(step, Aliasing::AsStated));
    std::optional<Failure> failure = samplePointerFunctions(prover, step, false);
    return failure ? failure->difference.message : "";
  } catch (const OutOfTime&) {
    return "";
  }
}

void holdVerdict(const ProgramPair& pair, const Report& report, PairJudgement& judgement) {
  Step step = compared(pair.before, pair.after).steps.at(0);
  auto find = [&](const std::string& kind, const std::string& message) {
    judgement.finding = {Finding::Soundness, pair.origin, kind, message};
  };
  if (report.verdict() <= Verdict::Bounded) {
    if (std::string seen = interpretedDifference(step); !seen.empty())
      find(judgement.verdict, "it is accepted, but in the interpreter " + seen);
    NativeComparison native = compareLlvmNatively(pair.before, pair.after);
    judgement.ranNatively = native.runs > 0;
    if (native.runs == 0) judgement.skipped = "overflow on each input";
    if (native.difference.empty()) return;
    find(judgement.verdict, "it is accepted, but natively " + native.difference);
    judgement.inputs = concat("arguments: ", native.inputs, '\n');
    return;
  }
  const std::optional<Counterexample>& example = report.steps.back().counterexample;
  if (!example || example->kind != FaultKind::Value) return;
  std::string shown = outputOfLlvmProgram(llvmFrontEnd.reproducer({}, step, *example));
  judgement.ranNatively = true;
  if (shown.empty())
    find("false-alarm",
         "natively the sides agree on the counterexample, which says: " + example->message);
}

} // namespace

ProgramPair randomLlvmPair(Random& random) {
  LlvmPassChoice choice = randomLlvmPasses(random);
  Trace trace = CheckRequest{.source = {"fuzzed.ll", randomLlvmFunction(random, choice.pipeline()),
                                        &llvmFrontEnd},
                             .optimizer = {"", choice.pipeline(), choice.flags}}
                    .trace();
  std::erase_if(trace.steps, [](const Step& step) { return step.function != "f"; });
  if (trace.steps.empty()) return {};
  const Step& step = random.oneIn(2) ? random.pick(trace.steps) : trace.steps.back();
  return {step.pass, step.beforeText,
          random.oneIn(5) ? step.afterText : validMutantOf(step.afterText, random)};
}

PairJudgement judgeLlvmPair(const ProgramPair& pair, const PairChecker& checker) {
  return judgeApart(pair, checker, [&](const Report& report, PairJudgement& judgement) {
    holdVerdict(pair, report, judgement);
  });
}

} // namespace plumb::internal
