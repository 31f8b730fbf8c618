// A pass plugin whose passes go wrong in each way that a pass can.

#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Pass/Pass.h>
#include <mlir/Tools/Plugins/PassPlugin.h>

#include <csignal>
#include <unistd.h>

namespace {

// MLIR constructs and copies passes itself.
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility)
template <class Derived> struct TestPass : mlir::PassWrapper<Derived, mlir::OperationPass<>> {
  [[nodiscard]] llvm::StringRef getArgument() const override { return Derived::argument; }
};

struct SwapSubtractions : TestPass<SwapSubtractions> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SwapSubtractions)
  static constexpr const char* argument = "swap-subtractions";
  void runOnOperation() override {
    getOperation()->walk(
        [](mlir::arith::SubIOp op) { op->setOperands({op.getRhs(), op.getLhs()}); });
  }
};

struct Crash : TestPass<Crash> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Crash)
  static constexpr const char* argument = "crash";
  void runOnOperation() override {
    llvm::errs() << "last words\n";
    std::raise(SIGKILL);
  }
};

struct Hang : TestPass<Hang> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Hang)
  static constexpr const char* argument = "hang";
  void runOnOperation() override { pause(); }
};

} // namespace

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "WrongPasses", "1", [] {
            mlir::PassRegistration<SwapSubtractions>();
            mlir::PassRegistration<Crash>();
            mlir::PassRegistration<Hang>();
          }};
}
