#include "cli/command.h"
#include "driver/files.h"
#include "driver/traces.h"
#include "ir/text/text.h"
#include "passes/passes.h"

#include <algorithm>

namespace plumb::internal {

ExitStatus lowerCommand(CommandLine& line) {
  Files files(line, "PIPELINE.plumb");
  LoweringFlags lowering(line);
  Flag<std::string> after(line, "after", "PASS",
                          "Stop after this pass; 'codegen' is the emitted code, lifted back",
                          passes().back().name);
  line.parse();
  files.expect(1);
  Bugs bugs = lowering.validated();
  if (after != codegenPass && std::ranges::count(passes(), after.getValue(), &Pass::name) == 0)
    throw UserError({},
                    concat("no pass is named '", after.getValue(), "'; 'plumb passes' lists them"));
  Trace trace = traceLowering(
      Source::read(files[0]).pipeline().scheduled(lowering.schedule, lowering.device()), bugs,
      after);
  const Step& last = trace.steps.back();
  if (!last.after) throw std::runtime_error(last.unsupported);
  writeFile("-", print(*last.after));
  if (last.pass == after) return Success;
  llvm::errs() << "plumb: error: stopped after " << last.pass
               << ", which left an ill-formed program\n";
  return Crashed;
}

} // namespace plumb::internal
