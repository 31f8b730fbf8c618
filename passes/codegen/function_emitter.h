#pragma once

#include "ir/function.h"
#include "passes/codegen/expr_emitter.h"

namespace plumb::internal {

/// Emits the statements of one LLVM function, as structured control flow that bridges/llvm can lift
/// back. On the host, the function takes the context first and returns a status.
class FunctionEmitter {
public:
  FunctionEmitter(llvm::Function* function, const Bugs& bugs);

  void bind(const Expr& symbol, llvm::Value* value);
  void emit(const Block& block);
  void emitReturn();
  /// `fixed` counts the arguments after the context that are not variadic.
  llvm::Value* callRuntime(const char* name, llvm::Type* result,
                           std::vector<llvm::Value*> arguments, size_t fixed = SIZE_MAX);
  /// Calls a function that returns a status, and fails if that does.
  llvm::Value* callOrFail(const char* name, std::vector<llvm::Value*> arguments,
                          size_t fixed = SIZE_MAX);

  llvm::Function* function;
  Builder builder;
  ExprEmitter expressions;
  /// The allocations that are transferred, which need a `PlumbBuffer`.
  ExprSet transferred;
  /// By buffer, that `PlumbBuffer`.
  ExprMap<llvm::Value*> handles;
  /// Whether two buffers may be names for the same storage.
  bool hasViews = true;

private:
  struct Allocation {
    Expr buffer;
    llvm::Value* pointer;
  };

  llvm::BasicBlock* newBlock(const char* name);
  void moveTo(llvm::BasicBlock* block);
  void release(const Allocation& allocation);
  /// Goes on if `succeeded`; otherwise runs `explain`, frees what is live, and fails.
  void failUnless(llvm::Value* succeeded, const std::function<void()>& explain = {});
  llvm::AllocaInst* stackSlot(llvm::Type* type, int64_t count);
  llvm::Value* allocateOnHeap(const Allocate& allocate);
  void emitParallel(const For& loop);
  llvm::Function* emitTrip(const For& loop, const std::vector<Expr>& captured);

  void emitNode(const Let& let) { expressions.bind(let); }
  void emitNode(const Store& store) {
    store.isAtomic ? expressions.update(store) : expressions.store(store.target, store.value);
  }
  void emitNode(const Produce& produce) { emit(produce.body); }
  void emitNode(const Assume& /*assume*/) {}
  void emitNode(const If& branch);
  void emitNode(const For& loop);
  void emitNode(const Allocate& allocate);
  void emitNode(const View& view);
  void emitNode(const Free& free);
  void emitNode(const Require& require);
  void emitNode(const Barrier& barrier);
  void emitNode(const Kernel& kernel);
  void emitNode(const Transfer& transfer);
  template <class Node> void emitNode(const Node& /*node*/) {
    throw std::logic_error("the function is not ready for code generation");
  }

  const Bugs& bugs;
  std::vector<Allocation> live;
  int64_t stackBytes = 0;
};

} // namespace plumb::internal
