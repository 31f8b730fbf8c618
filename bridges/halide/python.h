#pragma once

#include "ir/interp/interpreter.h"
#include "ir/lang/directives.h"

/// Programs for Halide's Python module, from version 14 on. They need nothing else.
namespace plumb::internal::halide {

/// Defines `pipeline`, its `arguments`, and the `target`. Throws UserError.
std::string pythonFor(const WrittenPipeline& pipeline);

/// Arguments, and what the algorithm makes of them.
struct Sample {
  Inputs inputs;
  Outcome expected;
};

/// To follow `pythonFor`. It compiles and runs the pipeline; at the first wrong value it prints a
/// line that starts with `wrongValueMark`, and exits with 1.
std::string pythonThatTests(const Function& algorithm, std::span<const Sample> samples);
inline constexpr const char* wrongValueMark = "wrong: ";
/// What it prints before the first run.
inline constexpr const char* compiledMark = "compiled; running it";

} // namespace plumb::internal::halide
