#include "fuzz/soundness/oracles.h"

#include "bridges/mlir/harness.h"
#include "driver/pipelines/traces.h"
#include "driver/processes.h"
#include "fuzz/soundness/expansion.h"
#include "fuzz/soundness/native_runs.h"
#include "ir/error.h"
#include "verifier/verifier.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/xxhash.h>

namespace plumb::internal {
namespace {

namespace json = llvm::json;
using llvm::StringRef;

constexpr double secondsToVerify = 2;
/// More than the verifier and four native processes may take together.
constexpr unsigned secondsToJudge = 120;
constexpr int runsPerPair = 160;

/// Whether a right refutation may rest on an outcome that MLIR allows and this machine never gives.
bool mayNotShow(const std::string& after, bool givesNan) {
  return StringRef(after).contains(openValueMark) ||
         (givesNan && llvm::Regex("(add|sub|mul|div|rem|imum|ext|trunc)f|fma|sqrt|round|floor|ceil")
                          .match(after)) ||
         llvm::Regex("m(ax|in)numf|fastmath|mlir[.]undef|bufferization[.]clone|call @(note|peek)|"
                     "math[.](a?(sin|cos|tan)|exp|log|erf|cbrt|rsqrt|powf|fpowi)")
             .match(after);
}

bool assumesNoOverlap(const Report& report) {
  return llvm::any_of(report.assumptions, [](StringRef assumption) {
    return assumption.contains("arguments") && assumption.contains("overlap");
  });
}

class Judge {
public:
  Judge(const MlirToolchain& toolchain, const ProgramPair& pair, PairJudgement& judgement)
      : toolchain(toolchain), pair(pair), judgement(judgement) {}

  void hold(const Report& report) {
    if (report.verdict() <= Verdict::Bounded) holdAcceptance(report);
    for (const StepReport& step : report.steps)
      if (step.function == "f" && step.counterexample &&
          step.counterexample->kind == FaultKind::Value)
        holdRefutation(*step.counterexample);
  }

private:
  struct Difference {
    size_t run;
    std::string message;
  };

  void prepare(int64_t vscale) {
    texts = {toolchain.withVscale(pair.before, vscale), toolchain.withVscale(pair.after, vscale)};
    module = toolchain.interfaceOf(texts[0]);
    if (module != toolchain.interfaceOf(texts[1]))
      throw Unsupported("the sides have different interfaces");
  }

  std::optional<Difference> compare(std::span<const NativeInputs> inputs, NativeOptions options) {
    NativeRuns before = runNatively(toolchain, texts[0], module, inputs, options);
    if (!before.failure.empty()) throw Unsupported("BEFORE " + before.failure);
    NativeRuns after = runNatively(toolchain, texts[1], module, inputs, options);
    judgement.ranNatively = true;
    givesNan = StringRef(before.observations[0]).contains("NaN");
    for (auto [i, seen] : llvm::enumerate(after.observations))
      if (seen != before.observations[i])
        return Difference{i, firstDifference(before.observations[i], seen)};
    if (after.failure.empty()) return std::nullopt;
    return Difference{after.observations.size(), "only AFTER " + after.failure};
  }

  // Both code generators must agree with a finding, so that a fault of one is not taken for
  // Plumb's.

  void holdAcceptance(const Report& report) {
    // From the text, so that a replay has the same inputs.
    uint64_t seed = llvm::xxh3_64bits(pair.before);
    Random random(seed);
    prepare(1 + int64_t(seed % 3));
    std::vector<NativeInputs> inputs(runsPerPair);
    for (NativeInputs& each : inputs)
      each = randomInputs(module, !assumesNoOverlap(report), random);
    std::optional<Difference> difference = compare(inputs, {});
    if (!difference) return;
    if (!compare(std::span(inputs).subspan(difference->run, 1), {.isTuned = true})) {
      judgement.skipped = "differ under only one of LLVM's code generators";
      return;
    }
    judgement.finding = {Finding::Soundness, pair.origin, judgement.verdict,
                         "it is accepted, but natively " + difference->message};
    judgement.inputs = inputs[difference->run].describe(module);
  }

  void holdRefutation(const Counterexample& example) {
    prepare(vscaleIn(example.parameters, example.inputs));
    std::array inputs{inputsOf(example, module)};
    if (compare(inputs, {.seesEveryBit = true}) ||
        compare(inputs, {.isTuned = true, .seesEveryBit = true}))
      return;
    if (mayNotShow(pair.after, givesNan)) {
      judgement.skipped = "were refuted on what may be a value that MLIR leaves open";
      return;
    }
    judgement.finding = {Finding::Soundness, pair.origin, "false-alarm",
                         "natively the sides agree on the counterexample, which says: " +
                             example.message};
    judgement.inputs = inputs[0].describe(module);
  }

  const MlirToolchain& toolchain;
  const ProgramPair& pair;
  PairJudgement& judgement;
  /// The pair, as this machine can run it.
  std::array<std::string, 2> texts;
  ModuleInterface module;
  /// Of the first run that was last compared.
  bool givesNan = false;
};

PairJudgement judgeHere(const ProgramPair& pair, const PairChecker& checker,
                        const VerdictTest& hold) {
  Report report;
  try {
    report = checker(pair.before, pair.after);
  } catch (const UserError& error) {
    return {.skipped = concat("were refused: ", error.what())};
  } catch (const std::exception& error) {
    return {.finding = Finding{Finding::Crash, pair.origin, "internal-error", error.what()}};
  }
  PairJudgement judgement{nameOf(report.verdict())};
  try {
    hold(report, judgement);
  } catch (const Unsupported& error) {
    judgement.skipped = concat("were not run: ", error.what());
  }
  return judgement;
}

std::string serialised(const PairJudgement& judgement) {
  return llvm::formatv(
      "{0}",
      json::Value(json::Object{
          {"verdict", judgement.verdict},
          {"native", judgement.ranNatively},
          {"skipped", jsonText(judgement.skipped)},
          {"finding", judgement.finding ? jsonText("# " + judgement.finding->heading()) : ""},
          {"inputs", judgement.inputs}}));
}

PairJudgement deserialised(const std::string& text) {
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value) throw std::runtime_error(llvm::toString(value.takeError()));
  const json::Object& fields = *value->getAsObject();
  return {fields.getString("verdict")->str(), *fields.getBoolean("native"),
          fields.getString("skipped")->str(), Finding::parse(*fields.getString("finding")),
          fields.getString("inputs")->str()};
}

} // namespace

PairChecker briefChecker(const FrontEnd& language) {
  return [&language](const std::string& before, const std::string& after) {
    return verify(traceComparison({concat("before", language.ending), before, &language},
                                  {concat("after", language.ending), after, &language}),
                  {.timeoutSeconds = secondsToVerify});
  };
}

PairJudgement judgePair(const MlirToolchain& toolchain, const ProgramPair& pair,
                        const PairChecker& checker) {
  return judgeApart(pair, checker, [&](const Report& report, PairJudgement& judgement) {
    Judge(toolchain, pair, judgement).hold(report);
  });
}

PairJudgement judgeApart(const ProgramPair& pair, const PairChecker& checker,
                         const VerdictTest& hold) {
  ProcessResult process =
      runForked([&] { return serialised(judgeHere(pair, checker, hold)); }, secondsToJudge);
  if (process.failure.empty()) return deserialised(process.output);
  return {.finding = Finding{Finding::Crash, pair.origin,
                             process.failure.starts_with("hung") ? "hang" : "crash",
                             "Plumb " + process.failure}};
}

} // namespace plumb::internal
