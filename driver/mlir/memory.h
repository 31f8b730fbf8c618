#pragma once

#include "bridges/mlir/import.h"
#include "ir/trace.h"

namespace plumb::internal {

/// One side of a step, while it is made comparable with the other.
struct MlirSide {
  const ImportedFunction& imported;
  Function function = *imported.function;
};

/// Gives each side the globals that only the other takes, in one order, and gives each callee all
/// that it can reach. Sets the step's `memory`, and `unmodelledFreedom` if it has to.
void shareMemory(MlirSide& before, MlirSide& after, const Distinctness& assumed, Step& step);

/// Lets callees reach the arguments that may be globals. False if there are none.
bool exposeArguments(const ImportedFunction& was, Step& step);

/// Lets AFTER leave anything in the globals that may be scratch memory, and gives their names.
std::vector<std::string> ignoreScratch(const ImportedFunction& was, const ImportedFunction& is,
                                       Step& step);

} // namespace plumb::internal
