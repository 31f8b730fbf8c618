#pragma once

#include "bridges/halide/python.h"
#include "driver/deadline.h"
#include "driver/sources.h"
#include "ir/trace.h"

#include <atomic>

namespace plumb::internal {

/// The Halide that a Python program imports.
struct HalideCompiler {
  std::string python = "python3";
  /// How long it may take over one pipeline.
  unsigned seconds = 60;
  /// Once it is set, Halide is stopped.
  const std::atomic<bool>* cancelled = nullptr;
  /// For all that it does.
  Deadline deadline = {};

  struct Result {
    enum Status : uint8_t { Finished, Rejected, Failed, OutOfTime };
    Status status = Finished;
    /// All that it printed; and unless it finished, its reason.
    std::string log, message;
  };
  /// Runs each of the programs from bridges/halide/python.h in a process of its own, and lowers it
  /// if `lowers`. Throws UserError if there is no Halide.
  [[nodiscard]] std::vector<Result> run(std::span<const std::string> programs, bool lowers) const;

  /// What it gets wrong when it compiles and runs a program that tests itself; empty if nothing.
  [[nodiscard]] std::string wrongIn(const std::string& program) const;
};

/// A step for each dump. Throws UserError.
Trace traceHalideLog(const Source& log);
/// The same from a run that lowered this algorithm.
Trace traceHalideRun(const HalideCompiler::Result& run, const Function& algorithm);
/// Throws UserError, also if Halide rejects the schedule.
Trace traceHalide(const Source& source, const std::string& schedule,
                  const HalideCompiler& compiler);

/// A stand-alone program that tries these arguments. Throws Unsupported if the algorithm has no
/// result on any.
std::string halideReproducer(const WrittenPipeline& pipeline, std::span<const Inputs> arguments);

} // namespace plumb::internal
