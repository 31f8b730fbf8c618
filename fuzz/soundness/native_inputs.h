#pragma once

#include "bridges/mlir/execution.h"
#include "fuzz/random.h"
#include "verifier/report.h"

namespace plumb::internal {

struct NativeArgument {
  /// A scalar's bits, a vector's lanes, or all the memory that a buffer is a window on.
  std::vector<uint64_t> elements;
  std::vector<int64_t> sizes = {}, strides = {};
  int64_t offset = 0;
  /// Where they overlap, the other's `elements` count.
  std::optional<Argument::Overlap> overlap = {};
};

struct NativeInputs {
  std::vector<NativeArgument> arguments;
  /// A public global that is not here keeps what it holds.
  std::map<std::string, std::vector<uint64_t>> globals = {};

  /// An argument a line.
  [[nodiscard]] std::string describe(const ModuleInterface& module) const;
};

NativeInputs randomInputs(const ModuleInterface& module, bool mayOverlap, Random& random);

/// Throws Unsupported if it rests on more than a caller chooses.
NativeInputs inputsOf(const Counterexample& example, const ModuleInterface& module);

/// Of a buffer with no padding.
std::vector<int64_t> denseStrides(const std::vector<int64_t>& sizes);
int64_t elementCount(const std::vector<int64_t>& sizes);

} // namespace plumb::internal
