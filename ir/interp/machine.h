#pragma once

#include "ir/interp/evaluator.h"

namespace plumb::internal {

/// Runs a function that has a body: plain statements in statements.cpp, a block's threads in
/// threads.cpp, and what crosses to a device or a callee in devices.cpp.
class Machine final : public Evaluator {
public:
  using Evaluator::Evaluator;

private:
  struct Node {
    const Stmt* stmt = nullptr;
    Code code;
    /// The statement's values and its buffers, each in the order of `expressionsOf`.
    llvm::SmallVector<Register, 4> in;
    llvm::SmallVector<size_t, 1> buffers;
    /// What it binds.
    Register variable = 0;
    size_t slot = 0;
    int number = 0;
    Access target;
    std::vector<std::vector<Node>> blocks;
    /// Whether it is a barrier, or has one inside.
    bool waits = false;
  };

  /// A thread between two barriers.
  struct Thread {
    struct Frame {
      const std::vector<Node>* nodes;
      size_t next = 0;
      /// If this is a loop's body.
      const Node* loop = nullptr;
      Wide iteration = 0, end = 0;
      bool operator==(const Frame&) const = default;
    };
    llvm::SmallVector<Wide, 2> coordinates;
    llvm::SmallVector<Frame, 1> frames;
    /// What it has bound, which the other threads bind to values of their own.
    llvm::SmallVector<std::pair<Register, Value>, 2> registers;
    std::map<size_t, std::pair<std::shared_ptr<Storage>, Wide>> slots;
  };

  void execute() override;
  std::vector<Node> compile(const Block& block);
  void execute(const Node& node);
  void execute(const std::vector<Node>& nodes);
  void leave(const std::vector<Node>& nodes);
  std::pair<Wide, Wide> rangeOf(const Node& loop);
  void reach(const Node& node) {
    current = node.stmt;
    if (observer != nullptr) observer->reach(*current);
  }
  void startIteration(const Node& loop, Wide number);
  void hold(const Node& node, const std::shared_ptr<Storage>& storage);
  void release(Storage& storage);

  void perform(const Let& let, const Node& node);
  void perform(const Store& store, const Node& node);
  void perform(const For& loop, const Node& node);
  void perform(const If& branch, const Node& node);
  void perform(const While& loop, const Node& node);
  void perform(const Produce& produce, const Node& node);
  void perform(const Realize& realize, const Node& node);
  void perform(const Allocate& allocate, const Node& node);
  void perform(const View& view, const Node& node);
  void perform(const Free& free, const Node& node);
  void perform(const Require& require, const Node& node);
  void perform(const Assume& assume, const Node& node);
  void perform(const Return& result, const Node& node);
  void perform(const Barrier& barrier, const Node& node);
  void perform(const Kernel& kernel, const Node& node);
  void perform(const Transfer& transfer, const Node& node);
  void perform(const Call& call, const Node& node);

  void runThreads(const Node& outermost);
  void findThreads(const Node& loop, Thread thread, std::vector<Thread>& threads);
  /// Unless it `mayWait`, it runs to its end.
  void resume(Thread& thread, bool mayWait);
  void enter(Thread& thread, const Node& node);
  void remember(Thread& thread, const Node& node);

  /// The caller or a callee takes the buffer over, and goes by what the runtime has recorded.
  void handOver(const Slot& slot, const char* to);
  Value nextAnswer(Type type);

  int allocations = 0;
  size_t answers = 0;
  /// Their cells have no numbers, so a state that has them cannot be hashed.
  bool hasRealizations = false;
};

} // namespace plumb::internal
