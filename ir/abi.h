#pragma once

#include "ir/function.h"

/// The names by which emitted LLVM IR is known to whoever runs it or lifts it back.
///
/// `entry` takes a `PlumbContext*` and then `argumentsOf` the function, and returns 0 on success.
/// `packedEntry` takes the context and an array that holds the same arguments, 64 bits each.
namespace plumb::internal::abi {

inline constexpr const char* entry = "plumb_pipeline";
inline constexpr const char* packedEntry = "plumb_pipeline_packed";

// Declared in runtime/runtime.h.
inline constexpr const char* allocate = "plumbAllocate";
inline constexpr const char* free = "plumbFree";
inline constexpr const char* refuse = "plumbRefuse";
inline constexpr const char* parallelFor = "plumbParallelFor";

/// Metadata with the IR's name for a value, which LLVM would change to keep it unique. A hint.
inline constexpr const char* nameHint = "plumb.name";

/// For each parameter its value, or its pointer followed by its origins, extents and strides.
inline std::vector<Expr> argumentsOf(const Function& function) {
  std::vector<Expr> symbols;
  for (const Parameter& parameter : function.parameters) {
    if (parameter.isBuffer()) symbols.push_back(parameter.symbol);
    for (const Expr& variable : parameter.variables()) symbols.push_back(variable);
  }
  return symbols;
}

} // namespace plumb::internal::abi
