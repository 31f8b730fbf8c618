#pragma once

#include "ir/interp/storage.h"

namespace plumb::internal {

/// Is told what a run on concrete data does, in order.
class Observer {
public:
  struct Touch {
    /// The name that the program uses, which may be a view's.
    const std::string& name;
    /// Null for a func of an algorithm.
    const Storage* storage = nullptr;
    std::span<const int64_t> indices;
    /// Set if the one index is flat: where the access starts in the storage.
    std::optional<Wide> byte;
    Type type;
    bool isStore = false;
  };

  virtual ~Observer() = default;
  /// Before a statement runs, and before each iteration of a loop.
  virtual void reach(const Stmt& stmt) = 0;
  /// Before an algorithm's definition is applied, and again once its operands are known.
  virtual void reach(const Stage& stage, bool isResumed) = 0;
  /// What is assigned from now on belongs to the next statement.
  virtual void switchThread() = 0;
  /// A variable's lanes have the registers from `first` on.
  virtual void declare(const Expr& variable, uint32_t first) = 0;
  virtual void assign(uint32_t place, Value value) = 0;
  /// `extents` is the shape of an allocation, which the storage does not keep.
  virtual void create(const std::string& name, const Storage& storage,
                      std::span<const int64_t> extents) = 0;
  virtual void release(const Storage& storage) = 0;
  /// Unless it faults, `complete` follows.
  virtual void attempt(const Touch& touch) = 0;
  virtual void complete(Value value) = 0;
};

} // namespace plumb::internal
