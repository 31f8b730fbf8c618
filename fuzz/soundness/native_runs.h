#pragma once

#include "fuzz/soundness/native_inputs.h"

namespace plumb::internal {

struct NativeOptions {
  /// Which of LLVM's code generators is used.
  bool isTuned = false;
  /// Whether what MLIR leaves open is observed too: which NaN a float is, and a new buffer's
  /// strides.
  bool seesEveryBit = false;
};

struct NativeRuns {
  /// For each run that ended, all that its caller can see. Each NaN in it starts with `NaN`.
  std::vector<std::string> observations;
  /// What became of the next run, if there was one; like "crashes".
  std::string failure;
};

/// Compiles a module and calls its `@f` on each of `inputs`, in a forked process. Throws
/// Unsupported if MLIR cannot compile it.
NativeRuns runNatively(const MlirToolchain& toolchain, const std::string& text,
                       const ModuleInterface& module, std::span<const NativeInputs> inputs,
                       NativeOptions options);

/// In words, the first thing that differs between two observations.
std::string firstDifference(const std::string& before, const std::string& after);

} // namespace plumb::internal
