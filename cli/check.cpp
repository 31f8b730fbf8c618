#include "cli/verdicts.h"

namespace plumb::internal {

ExitStatus checkCommand(CommandLine& line) {
  Files files(line, "PIPELINE.plumb, MODULE.mlir or PASSES.log");
  LoweringFlags lowering(line);
  MlirFlags mlir(line);
  Verdicts verdicts(line);
  line.parse();
  files.expect(1);
  verdicts.validate();
  return verdicts.give(requestFor(files[0], lowering, mlir, verdicts.flags.timeout).trace());
}

} // namespace plumb::internal
