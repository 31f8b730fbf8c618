#pragma once

#include "ir/function.h"

#include <algorithm>
#include <set>

namespace plumb::internal {

/// A function as a control-flow graph over scalar variables. A variable may be assigned many times,
/// and is uninitialised until then. Memory is addressed in bytes.
struct Graph {
  struct Instruction {
    enum Kind : uint8_t {
      Assign,
      Freeze, ///< as Assign, but it gives any one value in place of poison
      Load,
      Store,
      Assume, ///< behaviour is undefined unless `value` holds
    };
    Kind kind = Assign;
    Expr variable = {}, value = {};
    /// An access does nothing unless `mask` holds.
    Expr buffer = {}, offset = {}, mask = {};
    /// Which of the graph's `apart` claims are about this access.
    size_t aliasClass = 0;
    FaultKind fault = FaultKind::Undefined;
    std::string message = {};
    int line = 0;
    /// Of an Assign of a float: the fast-math flags under which it may give another value.
    unsigned looseness = 0;

    [[nodiscard]] bool isAccess() const { return kind == Load || kind == Store; }
    [[nodiscard]] Type accessed() const { return (kind == Load ? variable : value).type(); }
    [[nodiscard]] std::vector<Expr> operands() const;
  };
  struct Edge {
    /// Exactly one of a node's holds. Behaviour is undefined if any is poison.
    Expr condition;
    size_t target = 0;
    /// Made all at once.
    std::vector<Let> moves = {};
  };
  struct Node {
    std::vector<Instruction> code = {};
    std::vector<Edge> edges = {};
    /// Of its branch.
    int line = 0;
    /// Of a loop's header: behaviour is undefined if the loop never ends.
    bool mustProgress = false;
  };
  /// A pointer argument points `offset` bytes into a buffer of `size` bytes. The first two are
  /// parameters. The size need not be a whole number of the buffer's elements.
  struct Pointer {
    Expr buffer, offset, size;
  };

  /// In reverse post-order, so that only an edge that closes a loop goes backwards. The last is the
  /// exit, which has no code and no edges.
  std::vector<Node> nodes;
  std::vector<Pointer> pointers;
  /// The scalar parameters that may be poison.
  std::vector<Expr> mayBePoison;
  /// The variables that hold the results at the exit, and what each is to people.
  std::vector<Expr> results;
  std::vector<std::string> resultLabels;
  /// Pairs of alias classes, the smaller first. Behaviour is undefined if an access of each touches
  /// the same byte at any time, and one of them is a store.
  std::set<std::pair<size_t, size_t>> apart;

  [[nodiscard]] size_t exit() const { return nodes.size() - 1; }
  [[nodiscard]] bool areApart(size_t a, size_t b) const {
    return apart.contains(std::minmax(a, b));
  }
  [[nodiscard]] bool has(Instruction::Kind kind) const;
};

/// The graph as statements, for the interpreter. These leave out the alias classes, `looseness` and
/// `mustProgress`, and let poison through a Freeze.
Block statementsOf(const Graph& graph, std::span<const Parameter> parameters);

} // namespace plumb::internal
