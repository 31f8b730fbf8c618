#pragma once

#include "driver/inspection.h"
#include "driver/requests.h"

namespace plumb::internal {

/// What the window is asked to show.
struct Subject {
  /// Empty if there is no file to save to, as for standard input.
  std::string path;
  CheckRequest request;
  /// If two files are compared: the first. The request's source is the second.
  std::optional<Source> original = {};
  /// If it is a saved report, which is shown as it is.
  std::optional<Inspection> saved = {};

  /// Reads a program, a log or a saved report. A fuzz finding brings its target and planted bugs,
  /// unless `request` has some; it is never let name a program or a library. Throws UserError.
  static Subject read(const std::string& path, CheckRequest request);
  /// Throws UserError.
  [[nodiscard]] Trace trace() const;
};

/// A pipeline that is built into the program.
struct Example {
  const char *name, *text;
};
std::span<const Example> examples();

} // namespace plumb::internal
