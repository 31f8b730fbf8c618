#include "cli/verdicts.h"

namespace plumb::internal {

ExitStatus checkCommand(CommandLine& line) {
  Files files(line, "PIPELINE.plumb, MODULE.mlir, MODULE.ll, CODE.c or PASSES.log");
  LoweringFlags lowering(line);
  PassFlags mlir(line);
  CompilerFlags compiler(line);
  Verdicts verdicts(line);
  line.parse();
  verdicts.validate();
  CheckRequest request = requestFor(files, lowering, mlir, compiler, verdicts.flags.timeout);
  request.setDeadline(verdicts.deadline);
  return verdicts.give(request.trace(), request);
}

} // namespace plumb::internal
