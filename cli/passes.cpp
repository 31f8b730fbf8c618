#include "passes/passes.h"
#include "cli/listing.h"
#include "driver/pipelines/traces.h"

namespace plumb::internal {

ExitStatus passesCommand(CommandLine& line) {
  std::vector<std::vector<std::string>> rows;
  for (const Pass& pass : passes()) rows.push_back({pass.name, pass.summary});
  rows.push_back({codegenPass, "emits LLVM IR, which is lifted back to be checked"});
  return listTable(line, {"name", "summary"}, rows);
}

} // namespace plumb::internal
