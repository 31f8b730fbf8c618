#include "cli/verdicts.h"
#include "driver/pipelines/traces.h"

namespace plumb::internal {

ExitStatus equivCommand(CommandLine& line) {
  Files files(line, "BEFORE AFTER");
  Verdicts verdicts(line);
  line.parse();
  files.expect(2);
  verdicts.validate();
  if (files[0] == "-" && files[1] == "-")
    throw UserError({}, "only one of the two files can be standard input");
  Source before = Source::read(files[0]);
  Source after = Source::read(files[1]);
  return verdicts.give(traceComparison(before, after), {after});
}

} // namespace plumb::internal
