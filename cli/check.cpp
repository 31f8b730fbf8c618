#include "cli/verdicts.h"

namespace plumb::internal {

ExitStatus checkCommand(CommandLine& line) {
  Files files(line, "PIPELINE.plumb, MODULE.mlir or PASSES.log");
  LoweringFlags lowering(line);
  MlirFlags mlir(line);
  CompilerFlags compiler(line);
  Verdicts verdicts(line);
  line.parse();
  files.expect(1);
  verdicts.validate();
  CheckRequest request = requestFor(files[0], lowering, mlir, compiler, verdicts.flags.timeout);
  request.setDeadline(verdicts.deadline);
  return verdicts.give(request.trace(), request);
}

} // namespace plumb::internal
