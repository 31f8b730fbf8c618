#pragma once

#include "ir/function.h"

/// The names by which emitted LLVM IR is known to whoever runs it or lifts it back.
///
/// `entry` is the function's body. It takes a `PlumbContext*`, then `argumentsOf` and `handlesOf`
/// the function, and returns 0 on success. The public function takes the context, and each
/// parameter as a scalar or a `PlumbBuffer*`. `packedEntry` takes the context and an array of
/// those, 64 bits each.
namespace plumb::internal::abi {

inline constexpr const char* entry = "plumb.body";
inline constexpr const char* packedEntry = "plumb.packed";
/// It starts the name of each function that is the body of a parallel loop.
inline constexpr const char* taskPrefix = "task.";

// Declared in runtime/generated_calls.h.
inline constexpr const char* allocate = "plumbAllocate";
inline constexpr const char* free = "plumbFree";
inline constexpr const char* refuse = "plumbRefuse";
inline constexpr const char* parallelFor = "plumbParallelFor";
inline constexpr const char* checkSize = "plumbCheckSize";
inline constexpr const char* checkBuffer = "plumbCheckBuffer";
inline constexpr const char* allocateBuffer = "plumbAllocateBuffer";
inline constexpr const char* freeBuffer = "plumbFreeBuffer";
inline constexpr const char* transfer = "plumbTransfer";
inline constexpr const char* launch = "plumbLaunch";

/// A `PlumbBuffer` fits in this many 64-bit words.
inline constexpr int handleWords = 32;
/// The attribute that becomes a kernel's `.maxntid`.
inline constexpr const char* mostThreads = "nvvm.maxntid";
/// NVPTX's number for a block's shared memory, and SPIR's.
inline constexpr unsigned sharedAddressSpace = 3;
/// The global that holds the text of a device's kernels.
inline const char* programOf(Device device) {
  return device == Device::OpenCl ? "plumb.opencl" : "plumb.ptx";
}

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

/// The buffers whose `PlumbBuffer*` is passed as well.
inline std::vector<Expr> handlesOf(const Function& function) {
  std::vector<Expr> buffers;
  for (const Parameter& parameter : function.parameters)
    if (parameter.isBuffer() && function.separateMemories) buffers.push_back(parameter.symbol);
  return buffers;
}

} // namespace plumb::internal::abi
