#include "cli/verdicts.h"

namespace plumb::internal {

ExitStatus checkCommand(CommandLine& line) {
  Files files(line, "PIPELINE.plumb, MODULE.mlir, MODULE.ll, CODE.c or PASSES.log");
  LoweringFlags lowering(line);
  PassFlags mlir(line);
  CompilerFlags compiler(line);
  Flag<bool> optimized(line, "optimized", "",
                       "For a pipeline: go on through LLVM's passes, as the JIT runs them");
  Verdicts verdicts(line);
  line.parse();
  verdicts.validate();
  CheckRequest request = requestFor(files, lowering, mlir, compiler, verdicts.flags.timeout);
  if (optimized && &request.frontEnd() != &pipelineFrontEnd)
    throw UserError({request.source.file}, "--optimized is for a .plumb file that Plumb lowers");
  request.isOptimized = optimized;
  request.setDeadline(verdicts.deadline);
  return verdicts.give(request.trace(), request);
}

} // namespace plumb::internal
