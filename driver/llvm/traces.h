#pragma once

#include "driver/sources.h"

/// The ways from LLVM IR to something to check. Each throws UserError.
namespace plumb::internal {

struct LlvmPasses {
  /// The `opt` to run; empty for the built-in one.
  std::string opt;
  /// As `opt -passes` takes it. If it is empty, the file's RUN lines say what to run.
  std::string pipeline;
  /// More flags for `opt`.
  std::vector<std::string> flags = {};
};

/// One step for each function of `before`.
Trace traceLlvmComparison(const Source& before, const Source& after);

/// Runs the passes in a process of their own, and reads what each one left.
Trace traceLlvmPasses(const CheckRequest& request);
bool hasOptRunLines(const Source& source);
/// The line that lets a file be checked by itself.
std::string runLineFor(const LlvmPasses& passes);
/// As FrontEnd::reduce. Each text starts with such a line.
void reduceLlvm(const CheckRequest& request, const FrontEnd::StillFails& stillFails);

/// What `opt` or `clang` printed under `-print-after-all` or `-print-changed`.
Trace traceLlvmLog(const Source& log);
bool holdsLlvmDumps(std::string_view text);

bool isCFile(const std::string& path);
/// The IR that clang gives the optimiser. `words` are its flags, after its name if that is not the
/// usual one. Unless `passes` has a pipeline, it gets that of their optimisation level.
Source compiledFromC(const std::string& path, std::vector<std::string> words, LlvmPasses& passes);

} // namespace plumb::internal
