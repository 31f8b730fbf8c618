// MLIR modules, and the logs in which `mlir-opt` prints each stage.

#include "bridges/mlir/shrinking.h"
#include "driver/logs.h"
#include "driver/mlir/dump_tree.h"
#include "driver/mlir/logs.h"
#include "driver/mlir/reproducer.h"
#include "driver/processes.h"
#include "driver/requests.h"

#include <llvm/ADT/StringExtras.h>

namespace plumb::internal {
namespace {

std::string commandTailFor(const std::vector<MlirPass>& passes) {
  auto quoted = [](llvm::StringRef flag) {
    return flag.consume_front("--pass-pipeline=") ? "--pass-pipeline=" + shellWord(flag.str())
                                                  : shellWord(flag.str());
  };
  if (std::ranges::count_if(passes, &MlirPass::isPipeline) % std::ssize(passes) == 0)
    return join(flagsFor(passes), " ", quoted);
  return join(passes, " | mlir-opt ", [&](const MlirPass& pass) { return quoted(pass.flag); });
}

std::string withoutRunLines(llvm::StringRef text) {
  return join(llvm::split(text, '\n'), "\n", [](llvm::StringRef line) {
    return (line.contains("RUN:") ? line.split("//").first : line).str();
  });
}

void reduce(const CheckRequest& request, const FrontEnd::StillFails& stillFails) {
  std::string text = withoutRunLines(request.source.text);
  for (const MlirRun& run : runsFor(request.source, request.passes)) {
    if (!run.obstacle.empty()) continue;
    // It lets the reduced file be checked by itself.
    std::string runLine = request.passes.pipeline.empty()
                              ? concat("// RUN: mlir-opt %s ", commandTailFor(run.passes), '\n')
                              : runLineFor(request.passes.pipeline);
    auto failsByItself = [&](const std::string& smaller) { return stillFails(runLine + smaller); };
    for (const std::string& part : run.splitsInput ? splitInput(text) : std::vector{text})
      if (failsByItself(part)) {
        shrinkMlir({request.source.file, part}, failsByItself);
        return;
      }
  }
}

std::string reproducer(const CheckRequest& /*request*/, const Step& step,
                       const Counterexample& example) {
  return reproducerOf(step, example, builtInOptCommand());
}

bool startsLikeMlir(std::string_view text) {
  text = afterHeader(text);
  return text.starts_with("//") || text.starts_with("module") || text.starts_with("func.") ||
         text.starts_with("\"builtin.module\"");
}

bool holdsDumps(std::string_view text) { return llvm::StringRef(text).contains(mlirDumpHeading); }

} // namespace

constinit const FrontEnd mlirFrontEnd{
    .name = "mlir",
    .ending = ".mlir",
    .recognises = startsLikeMlir,
    .decode = mlirBytecodeAsText,
    .options = FrontEnd::PassPipeline,
    .syntax = {.comment = "//", .hasSigils = true, .typesIn = typesInMlir},
    .dumps = &mlirFrontEnd,
    .trace =
        [](const CheckRequest& request) { return traceMlirPasses(request.source, request.passes); },
    .hasPasses = [](const Source& source) { return !runsOf(source).empty(); },
    .compare = traceMlirComparison,
    .readStep = mlirStepBetween,
    .reduce = reduce,
    .reproducer = reproducer,
};

constinit const FrontEnd mlirLogFrontEnd{
    .name = "log",
    .ending = ".log",
    .recognises = holdsDumps,
    .readFolder = logOfDumpTree,
    .clean = plainLog,
    .options = FrontEnd::Compiler,
    .syntax = {.comment = "//", .hasSigils = true},
    .dumps = &mlirFrontEnd,
    .trace = [](const CheckRequest& request) { return traceMlirLog(request.source); },
    .hasPasses =
        [](const Source& source) {
          return holdsDumps(source.text) || llvm::StringRef(source.text).contains("Stack dump");
        },
    .reproducer = reproducer,
};

} // namespace plumb::internal
