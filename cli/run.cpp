#include "driver/run.h"
#include "cli/command.h"
#include "driver/files.h"
#include "driver/pipelines/programs.h"
#include "driver/terminal.h"
#include "passes/codegen/codegen.h"

#include <llvm/Support/FormatVariadic.h>

namespace plumb::internal {
namespace {

/// A refusal names the buffer that it is about, so point at where that is declared.
Location placeOf(llvm::StringRef message, const Program& program, const std::string& file) {
  auto found = program.places.find(message.split('\'').second.split('\'').first.str());
  return found == program.places.end() ? Location{file} : found->second;
}

} // namespace

ExitStatus runCommand(CommandLine& line) {
  Files files(line, "PIPELINE.plumb or FUNCTION.pir");
  LoweringFlags lowering(line, true);
  RepeatedFlag inputs(line, "input", "NAME=FILE", "A .png or .npy file for an input");
  RepeatedFlag params(line, "param", "NAME=VALUE", "A parameter's value");
  RepeatedFlag sizes(line, "size", "[NAME=]WxH...",
                     "An output's extents; the first input's by default");
  RepeatedFlag origins(line, "origin", "[NAME=]X,Y...",
                       "An output's least coordinates; 0 by default");
  RepeatedFlag outputs(line, "output", "[NAME=]FILE", "A .png or .npy file for an output");
  Flag<int> repeat(line, "repeat", "N", "Run this often, and report the best time", 1);
  Flag<bool> json(line, "json", "", "Print the best time as JSON");
  line.parse();
  files.expect(1);
  if (repeat < 1) throw UserError({}, "--repeat takes a number from 1 up");
  Bugs bugs = lowering.validated();

  Source source = Source::read(files[0]);
  Program program =
      loadProgram(source, lowering.schedule, lowering.device(), bugs, lowering.added());
  std::vector<RunArgument> arguments =
      bindArguments(program.function, {inputs, params, sizes, origins, outputs});
  bool toStandardOutput = std::ranges::count(arguments, "-", &RunArgument::file) > 0;
  if (json && toStandardOutput)
    throw UserError({}, "--json and --output - cannot share standard output");
  std::optional<std::string> obstacle = obstacleToCodegen(program.function);
  bool native = lowering.target != "interp" && !obstacle;
  if (lowering.target != "interp" && obstacle)
    printError(concat(source.file, ": note: ", *obstacle, ", so it runs in the interpreter"));

  double best = 0;
  try {
    best = native ? runNative(program.function, arguments, repeat, bugs)
                  : runInterpreted(program.function, arguments, repeat);
  } catch (const RunFailure& failure) {
    throw UserError(placeOf(failure.what(), program, source.file), failure.what());
  }
  for (const RunArgument& argument : arguments)
    if (!argument.file.empty())
      writeFile(argument.file, encodeArray(argument.array, argument.file));
  if (json)
    writeFile(
        "-", llvm::formatv(
                 "{{\"format\": 1, \"target\": \"{0}\", \"runs\": {1}, \"best_seconds\": {2:F9}}\n",
                 native ? lowering.target.getValue() : "interp", int(repeat), best)
                 .str());
  else if (repeat > 1)
    (toStandardOutput ? llvm::errs() : llvm::outs())
        << llvm::formatv("best of {0}: {1:F3} ms\n", int(repeat), best * 1e3);
  return Success;
}

} // namespace plumb::internal
