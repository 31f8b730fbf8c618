#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace llvm {
struct fltSemantics;
namespace orc {
class LLJIT;
} // namespace orc
} // namespace llvm

namespace mlir {
class MLIRContext;
} // namespace mlir

/// MLIR's own passes, lowering and JIT, with no part of Plumb's importer between. They may crash,
/// so they belong in a forked process.
namespace plumb::internal {

/// What a caller must know of an MLIR type.
struct PassedType {
  enum Kind : uint8_t { Scalar, Vector, Tensor, MemRef };
  static constexpr int64_t dynamic = INT64_MIN;

  Kind kind = Scalar;
  /// Of an element. An integer has no `floats`.
  unsigned bits = 0;
  const llvm::fltSemantics* floats = nullptr;
  std::vector<int64_t> shape = {};
  /// Empty unless it is a memref with a layout.
  std::vector<int64_t> strides = {};
  int64_t offset = 0;

  [[nodiscard]] bool isBuffer() const { return kind == Tensor || kind == MemRef; }
  bool operator==(const PassedType&) const = default;
};

/// What other modules see of one that defines `@f`.
struct ModuleInterface {
  struct Global {
    PassedType type;
    bool isConstant = false;
    bool operator==(const Global&) const = default;
  };
  std::vector<PassedType> arguments, results;
  std::map<std::string, Global> publicGlobals;
  bool operator==(const ModuleInterface&) const = default;
};

class CompiledModule {
public:
  explicit CompiledModule(std::unique_ptr<llvm::orc::LLJIT> jit);
  ~CompiledModule();

  /// Calls `@f`. A word holds a scalar, a lane, or a field of a memref's descriptor.
  void call(const uint64_t* arguments, uint64_t* results) const;
  [[nodiscard]] void* addressOf(const std::string& symbol) const;

private:
  std::unique_ptr<llvm::orc::LLJIT> jit;
};

/// Each member throws Unsupported with MLIR's own message.
class MlirToolchain {
public:
  /// It loads the dialects, so that the processes forked after it need not.
  MlirToolchain();
  ~MlirToolchain();

  /// `passes` is what stands inside `builtin.module(...)`.
  [[nodiscard]] std::string runPasses(const std::string& text, const std::string& passes) const;
  /// As it would run on a machine with that `vscale`.
  [[nodiscard]] std::string withVscale(const std::string& text, int64_t vscale) const;
  [[nodiscard]] ModuleInterface interfaceOf(const std::string& text) const;
  /// LLVM's optimiser never runs; `isTuned` picks between its two code generators. The module may
  /// call the C library and `provided`.
  [[nodiscard]] CompiledModule compile(const std::string& text, bool isTuned,
                                       const std::map<std::string, void*>& provided) const;

private:
  std::unique_ptr<mlir::MLIRContext> context;
};

} // namespace plumb::internal
