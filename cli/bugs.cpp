#include "cli/listing.h"

namespace plumb::internal {

ExitStatus bugsCommand(CommandLine& line) {
  std::vector<std::vector<std::string>> rows;
  for (const PlantedBug& bug : plantedBugs())
    rows.push_back({bug.name, bug.pass, nameOf(bug.kind), bug.pipeline, bug.schedule,
                    bug.device ? nameOf(*bug.device) : "cpu", bug.mistake});
  return listTable(line, {"name", "pass", "kind", "pipeline", "schedule", "target", "mistake"},
                   rows);
}

} // namespace plumb::internal
