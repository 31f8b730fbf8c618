#include "cli/verdicts.h"
#include "driver/traces.h"

namespace plumb::internal {

ExitStatus checkCommand(CommandLine& line) {
  Files files(line, "PIPELINE.plumb");
  LoweringFlags lowering(line);
  Verdicts verdicts(line);
  line.parse();
  files.expect(1);
  verdicts.validate();
  Bugs bugs = lowering.validated();
  return verdicts.give(traceLowering(
      Source::read(files[0]).pipeline().scheduled(lowering.schedule, lowering.device()), bugs));
}

} // namespace plumb::internal
