#include "cli/command.h"
namespace plumb::internal { ExitStatus gateCommand(CommandLine&) { return Success; } }
