#pragma once

#include "ir/function.h"

#include <llvm/ADT/BitVector.h>

namespace plumb::internal {

/// A body as a list of instructions with jumps. Loop variables, values that were loaded, and the
/// elements of small allocations are registers. Any other `let` is written out where it is used.
class FlowGraph {
public:
  struct Instruction {
    enum Kind : uint8_t {
      Assign, ///< to `target`: a variable, or an element that is a register
      Forget, ///< the registers of the allocation `target` are uninitialised
      Free,
      Assume,
      Count,  ///< a `for` loop is about to run between these bounds
      Branch, ///< to `jump` unless its value holds
      Jump,
      Head, ///< of a loop; its values are what the `for` loops there keep true
      // The rest are events, which the other side must have too.
      Allocate,
      Store,
      Call,
      Refuse,
      Return,
    };
    Kind kind = Jump;
    /// Null for the end of a body that has no `return`.
    const Stmt* stmt = nullptr;
    Expr target = {};
    std::vector<Expr> values = {};
    size_t jump = 0;
    /// The variables among the registers that it reads.
    std::vector<Expr> variables = {};
    /// The registers whose values may matter from here on.
    llvm::BitVector live = {};

    [[nodiscard]] bool isEvent() const { return kind >= Allocate; }
  };
  /// If it is not in registers, it has two: a number that tells it from all others, and its size.
  struct Allocation {
    bool isInRegisters = false;
    size_t first = 0, count = 0;
    /// If anything frees it: the register that says that nothing has yet.
    std::optional<size_t> isAlive = {};
  };

  /// Throws Unsupported. With `maySerialize`, iterations that run together are taken in order.
  FlowGraph(const Function& function, bool maySerialize);

  /// The registers that an access may be to; none if it is to memory.
  [[nodiscard]] std::pair<size_t, size_t> registersOf(const Expr& access) const;

  std::vector<Instruction> code;
  std::vector<Type> types;
  ExprMap<size_t> variables;
  ExprMap<Allocation> allocations;
  /// The registers that only ever hold constants, and steer branches.
  llvm::BitVector flags;

private:
  class Builder;
  [[nodiscard]] llvm::BitVector readBy(const Instruction& instruction) const;
  void findLiveRegisters();
  void findFlags();
  [[nodiscard]] bool givesConstants(const Expr& e, ExprMap<bool>& known) const;
};

} // namespace plumb::internal
