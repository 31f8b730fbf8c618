#include "cli/command.h"
#include "driver/files.h"
#include "driver/pipelines/programs.h"
#include "driver/pipelines/traces.h"
#include "ir/text/text.h"
#include "ir/well_formed.h"

#include <algorithm>

namespace plumb::internal {

ExitStatus lowerCommand(CommandLine& line) {
  Files files(line, "PIPELINE.plumb");
  LoweringFlags lowering(line);
  Flag<std::string> after(line, "after", "PASS",
                          "Stop after this pass; 'codegen' is the emitted code, lifted back");
  line.parse();
  files.expect(1);
  Bugs bugs = lowering.validated();
  AddedPasses added = lowering.added();
  if (!after.empty() && after != codegenPass &&
      std::ranges::count(passes(), after.getValue(), &Pass::name) == 0 &&
      std::ranges::count(added, after.getValue(), &AddedPass::name) == 0)
    throw UserError({},
                    concat("no pass is named '", after.getValue(), "'; 'plumb passes' lists them"));
  ScheduledPipeline pipeline =
      Source::read(files[0]).pipeline().scheduled(lowering.schedule, lowering.device());
  Trace trace = after == codegenPass ? traceLowering(pipeline, bugs, after, added)
                                     : lower({pipeline, bugs}, after, added);
  if (!trace.compilerFailure.empty()) throw CompilerFailure(trace.compilerFailure);
  const Step& last = trace.steps.back();
  if (!last.after()) throw std::runtime_error(last.sides.reason());
  writeFile("-", print(*last.after()));
  // An ill-formed program is printed all the same, since that shows what is wrong with it.
  if (last.pass != after && last.pass != passes().back().name && findMalformation(*last.after()))
    throw CompilerFailure("stopped after " + last.pass + ", which left an ill-formed program");
  return Success;
}

} // namespace plumb::internal
