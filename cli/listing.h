#pragma once

#include "cli/command.h"

namespace plumb::internal {

/// A command that prints a table: in columns, or with `--json` as an array of objects.
ExitStatus listTable(CommandLine& line, const std::vector<std::string>& keys,
                     const std::vector<std::vector<std::string>>& rows);

} // namespace plumb::internal
