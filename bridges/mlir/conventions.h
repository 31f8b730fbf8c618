#pragma once

#include "bridges/mlir/import.h"

namespace plumb::internal {

/// How a function is called after a pass has changed its type. Bufferization makes memrefs of
/// tensors, and `buffer-results-to-out-params` makes arguments of results:
///
///     (tensor<4xf32>) -> tensor<4xf32>     becomes     (memref<4xf32>, memref<4xf32>) -> ()
///
/// Both sides are then imported as functions of the new arguments. Lowering to the LLVM dialect
/// spells each memref out as pointers and integers; then both are functions of the memrefs. So too
/// when `arith-emulate-wide-int` makes a `vector<2xi32>` of each `i64`.
struct Convention {
  enum Result : uint8_t {
    AsItIs,
    AsValue,    ///< only its sizes and elements count, and not the memory that holds them
    InArgument, ///< it is stored in the next of the arguments that were added
  };
  std::string signature;
  std::vector<ValueType> arguments;
  /// For each of the results before the pass.
  std::vector<Result> results;
  /// If a side is lowered: the types that its results stand for.
  std::optional<std::vector<ValueType>> loweredResults = {};
  /// Whether that side is the wrapper that `llvm.emit_c_interface` asks for.
  bool isWrapper = false;
  /// Whether that side only has integers split into halves.
  bool splitsIntegers = false;
  /// The types of the functions without a body that the other side calls, by their paths.
  std::map<std::string, std::string> callees = {};
};

/// Empty if the two can be compared as they are, or if the type changes in another way. With
/// `returnsValues`, the results were once tensors.
std::optional<Convention> conventionBetween(const ImportedFunction& was, const ImportedFunction& is,
                                            bool returnsValues);

/// Imports functions again. It keeps the last module that it parsed for that.
class Reimporter {
public:
  Reimporter();
  Reimporter(const Reimporter&) = delete;
  Reimporter& operator=(const Reimporter&) = delete;
  ~Reimporter();

  ImportedFunction import(const ImportedFunction& function, const Convention& convention);

private:
  struct Parsed;
  std::unique_ptr<Parsed> parsed;
};

} // namespace plumb::internal
