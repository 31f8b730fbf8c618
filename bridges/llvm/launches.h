#pragma once

#include "bridges/llvm/memory.h"

#include <llvm/IR/IntrinsicsNVPTX.h>

#include <functional>

namespace plumb::internal {

/// What tells a thread its place: its block's along x, y and z, and then its own.
inline constexpr std::array<llvm::Intrinsic::ID, 6> launchRegisters{
    llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_x, llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
    llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_z, llvm::Intrinsic::nvvm_read_ptx_sreg_tid_x,
    llvm::Intrinsic::nvvm_read_ptx_sreg_tid_y,   llvm::Intrinsic::nvvm_read_ptx_sreg_tid_z};

/// The meaning of the calls that reach a device.
class LaunchLifter {
public:
  using BodyLifter = std::function<Block(const llvm::Function&)>;

  LaunchLifter(ValueLifter& values, const llvm::Module* kernels)
      : values(values), kernels(kernels) {}

  Allocate allocateBuffer(const llvm::CallInst& call);
  Transfer transfer(const llvm::CallInst& call);
  Kernel launch(const llvm::CallInst& call, const BodyLifter& liftBody);
  Expr bufferOf(const llvm::Value* handle);

  /// By `PlumbBuffer*`.
  llvm::DenseMap<const llvm::Value*, Expr> handles;

private:
  /// A kernel's view of its launch. A variable is null for an axis that it does not read.
  struct Inside {
    /// Blocks, then threads.
    std::array<Expr, 6> variables;
    std::optional<Allocate> shared;
    Block body;
  };

  int64_t constantAt(const llvm::CallInst& call, unsigned argument, int64_t largest);
  Inside enter(const llvm::CallInst& call, const llvm::Function& kernel,
               const std::vector<Expr>& arguments, const BodyLifter& liftBody);

  ValueLifter& values;
  const llvm::Module* kernels;
};

} // namespace plumb::internal
