// For the author of a pass: the IR, and the entry of a plugin. `plumb::internal` promises nothing,
// so a plugin is loaded only by the version of Plumb that it was built against.
#pragma once

#include "ir/build.h"
#include "ir/text/text.h"
#include "ir/walk.h"
#include "plumb/plumb.h"

namespace plumb {

/// The first member stays where it is in every version.
struct PassPlugin {
  const char* builtAgainst;
  const char* name;
  internal::Function (*run)(const internal::Function&);
};

} // namespace plumb

/// Makes a shared library a plugin that holds this one pass.
#define PLUMB_PASS(name, function)                                                                 \
  extern "C" PLUMB_EXPORT const plumb::PassPlugin plumbPass { PLUMB_VERSION, name, function }
