#pragma once

#include "bridges/llvm/memory.h"
#include "ir/function.h"

namespace plumb::internal {

/// The meaning of the calls that reach a device.
class LaunchLifter {
public:
  using BodyLifter = std::function<Block(const llvm::Function&)>;

  /// CUDA kernels are lifted from `nvptx`. OpenCL's are text, so they are taken from `source`.
  LaunchLifter(ValueLifter& values, const llvm::Module* nvptx, const Function& source)
      : values(values), nvptx(nvptx), source(source) {}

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
  Inside fromNvptx(const llvm::CallInst& call, llvm::StringRef name,
                   const std::vector<Expr>& arguments, const BodyLifter& liftBody);
  Inside fromSource(const llvm::CallInst& call, llvm::StringRef name,
                    const std::vector<Expr>& arguments);

  ValueLifter& values;
  const llvm::Module* nvptx;
  const Function& source;
};

} // namespace plumb::internal
