#include "cli/command.h"
#include "cli/verdicts.h"
#include "driver/mlir_traces.h"
#include "driver/traces.h"

#include <llvm/Support/FileSystem.h>

#include <cmath>

namespace plumb::internal {
namespace {

constexpr double defaultSecondsPerPass = 60;

} // namespace

ExitStatus checkCommand(CommandLine& line) {
  Files files(line, "PIPELINE.plumb, MODULE.mlir or PASSES.log");
  LoweringFlags lowering(line);
  Verdicts verdicts(line);
  Flag<std::string> pipeline(line, "pass-pipeline", "TEXT",
                             "The MLIR passes to run; those of the file's RUN line by default");
  Flag<std::string> opt(line, "opt", "PROGRAM",
                        "The mlir-opt to run them in; the built-in one by default");
  RepeatedFlag plugins(line, "load-pass-plugin", "LIBRARY", "A library of MLIR passes");
  Flag<bool> splits(line, "split-input-file", "", "Check each part between '// -----' lines");
  line.parse();
  files.expect(1);
  verdicts.validate();
  Bugs bugs = lowering.validated();
  Source source = Source::read(files[0]);

  bool hasMlirFlags = !pipeline.empty() || !opt.empty() || !plugins.empty() || splits;
  bool hasLoweringFlags = !lowering.schedule.empty() || !lowering.inject.empty() ||
                          lowering.target.getNumOccurrences() > 0;
  if (hasMlirFlags && source.language != Source::Mlir)
    throw UserError(
        {source.file},
        "--pass-pipeline, --opt, --load-pass-plugin and --split-input-file are for .mlir files");
  if (hasLoweringFlags && source.language != Source::Plumb)
    throw UserError({source.file}, "--schedule, --target and --inject are for .plumb files");
  if (source.language == Source::Log) return verdicts.give(traceMlirLog(source));
  if (source.language != Source::Mlir)
    return verdicts.give(
        traceLowering(source.pipeline().scheduled(lowering.schedule, lowering.device()), bugs));

  MlirPasses passes{
      {opt},
      pipeline,
      splits,
      unsigned(std::ceil(std::min(verdicts.timeLimit().value_or(defaultSecondsPerPass), 1e6)))};
  if (opt.empty()) passes.command = builtInOptCommand();
  for (const std::string& plugin : plugins) {
    if (!llvm::sys::fs::exists(plugin)) throw UserError({plugin}, "there is no such library");
    passes.command.push_back("--load-pass-plugin=" + plugin);
  }
  return verdicts.give(traceMlirPasses(source, std::move(passes)));
}

} // namespace plumb::internal
