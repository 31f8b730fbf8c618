#include "cli/check_flags.h"
#include "driver/files.h"
#include "fuzz/campaign.h"
#include "fuzz/halide_oracles.h"
#include "fuzz/oracles.h"
#include "fuzz/pipeline_text.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include <random>

namespace plumb::internal {
namespace {

namespace json = llvm::json;

ExitStatus summarise(const std::vector<Finding>& findings, int64_t executions, double seconds,
                     unsigned seed, bool asJson,
                     const std::map<std::string, int64_t>& skipped = {}) {
  json::Object counts;
  for (const auto& [why, count] : skipped) {
    counts[jsonText(why)] = count;
    if (!asJson) llvm::outs() << count << ' ' << why << '\n';
  }
  json::Array list;
  for (const Finding& finding : findings) {
    list.push_back(json::Object{{"oracle", nameOf(finding.oracle)},
                                {"pass", jsonText(finding.pass)},
                                {"kind", finding.kind},
                                {"message", jsonText(finding.message)},
                                {"file", jsonText(finding.file)},
                                {"replay", jsonText(finding.replay)}});
    if (!finding.program.empty())
      (*list.back().getAsObject())["program"] = jsonText(finding.program);
  }
  if (asJson)
    llvm::outs() << llvm::formatv("{0:2}\n",
                                  json::Value(json::Object{{"format", 1},
                                                           {"seed", seed},
                                                           {"executions", executions},
                                                           {"skipped", std::move(counts)},
                                                           {"seconds", seconds},
                                                           {"findings", std::move(list)}}));
  else
    llvm::outs() << llvm::formatv("{0} finding{1} in {2} executions and {3:F1} s, from seed {4}\n",
                                  findings.size(), findings.size() == 1 ? "" : "s", executions,
                                  seconds, seed);
  return findings.empty() ? Success : Refuted;
}

std::optional<Finding> judgeInHalide(const HalideCompiler& halide, const Source& source) {
  std::unique_ptr<HalideLowering> lowering = HalideLowering::of(halide, source.text);
  if (!lowering) throw UserError({source.file}, "Halide does not lower it; 'plumb check' says why");
  std::optional<Finding> finding = lowering->interpretDumps(TraceSamples::choices);
  if (!finding) finding = lowering->runCompiled();
  return finding ? finding : lowering->verifySteps(0);
}

std::string findFuzzer() {
  std::string path =
      llvm::sys::path::parent_path(builtInOptCommand()[0]).str() + "/plumb-fuzz-schedules";
  if (!fileExists(path))
    throw UserError({path}, "it is missing; fuzzing needs a build with Clang and its libFuzzer");
  return path;
}

} // namespace

ExitStatus fuzzCommand(CommandLine& line) {
  Files files(line, "[PIPELINE.plumb, whose algorithm is kept]");
  Flag<double> seconds(line, "seconds", "N", "How long to fuzz; 60 by default", 60);
  Flag<int> jobs(line, "jobs", "N", "How many fuzzers run at once", 1);
  Flag<unsigned> seed(line, "seed", "N", "Where the random choices start; anywhere by default",
                      std::random_device()() % 1'000'000);
  Flag<std::string> corpus(line, "corpus", "DIR",
                           "Keeps what was worth keeping, for the next run to go on from");
  Flag<std::string> findings(line, "findings", "DIR",
                             "Gets a reduced file for each finding; 'findings' by default",
                             "findings");
  CompilerFlags compilers(line, true);
  const Flag<std::string>& compiler = compilers.name;
  RepeatedFlag inject(line, "inject", "BUG", "Switch on a planted bug, and stop once it is found");
  MlirFlags mlir(line);
  Flag<bool> replay(line, "replay", "", "Only try every oracle on the given file");
  Flag<bool> asJson(line, "json", "", "Print the result as JSON");
  line.parse();
  if (replay || !files.empty()) files.expect(1);
  if (!(seconds > 0) || jobs < 1) throw UserError({}, "--seconds and --jobs take numbers above 0");
  std::optional<HalideCompiler> halide = compilers.halide(0);
  if (halide && !inject.empty()) throw UserError({}, "--inject is for --compiler plumb");
  if (compiler == "mlir" ? !inject.empty() || !files.empty() : mlir.anyGiven())
    throw UserError({}, "a pipeline and --inject are for --compiler plumb; passes and --opt are "
                        "for --compiler mlir");
  Bugs bugs({inject.begin(), inject.end()});
  auto announce = [&](const Finding& finding) {
    (asJson ? llvm::errs() : llvm::outs())
        << finding.heading() << (finding.replay.empty() ? "" : "\n  " + finding.replay) << '\n';
    llvm::outs().flush();
  };

  TemporaryFolder scratch;
  std::string algorithm;
  if (!files.empty()) {
    Source source = Source::read(files[0]);
    std::ignore = source.pipeline();
    if (replay) {
      std::optional<Finding> finding =
          halide ? judgeInHalide(*halide, source)
                 : judgePipeline(source.text, bugs, Finding::parse(source.text));
      if (finding) announce(*finding);
      return summarise(finding ? std::vector{*finding} : std::vector<Finding>(), 1, 0, 0, asJson);
    }
    writeFile(algorithm = scratch.path + "/algorithm.plumb",
              PipelineText{PipelineText::of(source.text).algorithm}.str());
  }
  Campaign campaign({seconds,
                     jobs,
                     seed,
                     corpus.empty() ? scratch.path + "/corpus" : corpus,
                     findings,
                     {inject.begin(), inject.end()},
                     algorithm,
                     compiler == "plumb" ? findFuzzer() : "",
                     mlir.passes(0),
                     builtInOptCommand(),
                     announce,
                     halide});
  (halide ? fuzzHalide : compiler == "mlir" ? fuzzMlir : fuzzSchedules)(campaign);
  std::ignore = llvm::sys::fs::remove(campaign.pendingFolder());
  return summarise(campaign.findings, campaign.executions, campaign.secondsSpent(), seed, asJson,
                   campaign.skipped);
}

} // namespace plumb::internal
