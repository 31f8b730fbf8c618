#pragma once

#include "driver/requests.h"

namespace plumb::internal {

/// One run of `plumb check`.
struct GateCase {
  std::string file;
  /// The file's path within the folder that it was found in.
  std::string relativeFile;
  std::string schedule = {};
  std::optional<Device> device = {};
  /// Whether a comment in the file says `XFAIL: *`.
  bool shouldFail = false;
  const FrontEnd* language = &pipelineFrontEnd;

  /// Like `:fast` or `:gpu:cuda`. It follows the file in the case's name.
  [[nodiscard]] std::string suffix() const;
};

struct CaseFilter {
  /// Empty for all.
  std::string schedule;
  /// Each schedule with GPU loops is a case on each of these.
  std::vector<Device> devices;
  /// Otherwise only the `.mlir` files that have a RUN line are taken from a folder.
  bool hasPassPipeline = false;
  /// The same for `.ll` files.
  bool hasLlvmPasses = false;
};

/// In a fixed order. A file that cannot be read is a case too. Throws UserError if a path is
/// missing.
std::vector<GateCase> casesUnder(std::span<const std::string> paths, const CaseFilter& filter);

} // namespace plumb::internal
