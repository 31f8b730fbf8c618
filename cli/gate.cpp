#include "cli/check_flags.h"
#include "cli/gate_reports.h"
#include "driver/files.h"
#include "driver/processes.h"

#include <llvm/Support/Format.h>

#include <chrono>

namespace plumb::internal {
namespace {

/// Shard N is shard 0, so they may be counted from either.
std::vector<GateCase> shardOf(const std::vector<GateCase>& cases, llvm::StringRef shard) {
  auto [first, second] = shard.split('/');
  unsigned index = 0;
  unsigned count = 0;
  if (first.getAsInteger(10, index) || second.getAsInteger(10, count) || count == 0 ||
      index > count)
    throw UserError(
        {}, concat("--shard takes I/N, with I from 1 to N or from 0, not '", shard.str(), "'"));
  std::vector<GateCase> own;
  for (size_t i = 0; i < cases.size(); ++i)
    if ((i + 1) % count == index % count) own.push_back(cases[i]);
  return own;
}

std::string replayOf(const GateCase& checked, const LoweringFlags& lowering, const MlirFlags& mlir,
                     const CompilerFlags& compiler, const VerifierFlags& verifier) {
  std::string command = "plumb check " + shellWord(checked.file);
  auto add = [&](const char* flag, const std::string& value) {
    command += value.empty() ? "" : concat(" --", flag, ' ', shellWord(value));
  };
  add("schedule", checked.schedule);
  add("target", checked.device ? nameOf(*checked.device) : "");
  if (llvm::StringRef(checked.file).ends_with_insensitive(".plumb")) {
    for (const std::string& bug : lowering.inject) add("inject", bug);
    for (const std::string& library : lowering.plugins) add("load-pass", library);
    for (const std::string& pass : lowering.before) add("before", pass);
    add("compiler", compiler.name == "halide" ? "halide" : "");
    add("python", compiler.python);
  }
  if (llvm::StringRef(checked.file).ends_with_insensitive(".mlir")) {
    add("pass-pipeline", mlir.pipeline);
    add("opt", mlir.opt);
    for (const std::string& plugin : mlir.plugins) add("load-pass-plugin", plugin);
    command += mlir.splits ? " --split-input-file" : "";
  }
  return command + (verifier.alias ? " --alias" : verifier.noAlias ? " --no-alias" : "");
}

} // namespace

ExitStatus gateCommand(CommandLine& line) {
  auto start = std::chrono::steady_clock::now();
  Files paths(line, "FILE or FOLDER...");
  LoweringFlags lowering(line);
  lowering.schedule.setDescription("Only the schedules with this name");
  lowering.target.setDescription(
      "Check GPU schedules on opencl or cuda alone; cpu leaves them out");
  MlirFlags mlir(line);
  CompilerFlags compiler(line);
  VerifierFlags verifier(line);
  RepeatedFlag baselines(line, "baseline", "REPORT",
                         "Fail only on what got worse since this report");
  Flag<std::string> shard(line, "shard", "I/N", "Check only the I-th of N parts", "1/1");
  Flag<std::string> cache(line, "cache", "DIR",
                          "Where reports are kept; in the user's cache folder by default");
  Flag<std::string> report(line, "report", "FILE", "Write the JSON report there");
  Flag<std::string> junit(line, "junit", "FILE", "Write JUnit XML there");
  Flag<std::string> markdown(line, "markdown", "FILE", "Write a Markdown summary there");
  Flag<std::string> newBaseline(line, "write-baseline", "FILE",
                                "Write there only what --baseline needs");
  line.parse();
  if (paths.empty()) paths.expect(1);
  int onOutput = int(verifier.json) + int(report == "-") + int(junit == "-") +
                 int(markdown == "-") + int(newBaseline == "-");
  if (onOutput > 1) throw UserError({}, "only one report can go to standard output");

  GateOptions options{lowering.validated(), mlir.passes(verifier.timeout), verifier.options(),
                      verifier.required()};
  options.halide = compiler.halide(verifier.timeout);
  if (options.halide) refuseOwnCompilersFlags(lowering);
  if (!baselines.empty()) options.baseline.emplace();
  for (const std::string& file : baselines) options.baseline->read(file);
  options.added = lowering.added();
  if (!verifier.noCache && options.added.empty()) options.cache.emplace(cache);
  CaseFilter filter{lowering.schedule, {Device::OpenCl, Device::Cuda}, !mlir.pipeline.empty()};
  if (lowering.target.getNumOccurrences() > 0 || options.halide)
    std::erase_if(filter.devices, [&](Device device) { return device != lowering.device(); });
  std::vector<GateCase> cases =
      casesUnder(std::vector<std::string>(paths.begin(), paths.end()), filter);
  if (cases.empty())
    throw UserError({paths[0]}, "there is nothing to check: no .plumb file, no log, and no .mlir "
                                "file with a RUN line or --pass-pipeline");
  if (options.baseline && std::ranges::none_of(cases, [&](const GateCase& each) {
        return options.baseline->find(each) != nullptr;
      }))
    llvm::errs() << "plumb: warning: the baseline has none of these cases\n";

  GateReports reports{runGate(shardOf(cases, shard), options, [&](const CaseResult& result) {
    if (onOutput > 0) return;
    llvm::outs() << (result.failure.kind == CaseFailure::None ? "ok    " : "FAIL  ")
                 << llvm::left_justify(statusOf(result), 9) << result.name() << '\n';
    llvm::outs().flush();
  })};
  reports.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  reports.replay = [&](const GateCase& checked) {
    return replayOf(checked, lowering, mlir, compiler, verifier);
  };
  if (onOutput == 0) writeFile("-", reports.text());
  if (verifier.json) writeFile("-", reports.json());
  for (const CaseResult& result : reports.results)
    if (onOutput > 0 && result.failure.kind == CaseFailure::BadInput)
      llvm::errs() << result.failure.why << '\n';
  if (!report.empty()) writeFile(report, reports.json());
  if (!junit.empty()) writeFile(junit, reports.junit());
  if (!markdown.empty()) writeFile(markdown, reports.markdown());
  if (!newBaseline.empty()) writeFile(newBaseline, reports.baseline());
  return std::array{Success, Undecided, BadInput, Crashed, Refuted}.at(reports.worstFailure());
}

} // namespace plumb::internal
