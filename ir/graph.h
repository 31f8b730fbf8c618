#pragma once

#include "ir/function.h"

#include <algorithm>
#include <optional>
#include <set>

namespace plumb::internal {

/// A function as a control-flow graph over scalar variables. A variable may be assigned many times,
/// and is uninitialised until then. Memory is addressed in bytes.
struct Graph {
  /// A pointer is the number of an object, and an offset into that. In memory, each of the two has
  /// an access of its own, to the same bytes.
  enum class Part : uint8_t { Bytes, Offset, Object };
  struct Instruction {
    enum Kind : uint8_t {
      Assign,
      Freeze, ///< as Assign, but it gives any one value in place of poison
      Load,
      Store,
      Assume,  ///< behaviour is undefined unless `value` holds
      Forget,  ///< all of `buffer` is uninitialised again
      StartOf, ///< the address of the object whose number is `value`
      SizeOf,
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
    /// Of an access without a `buffer`: the number of the object that it is in.
    Expr object = {};
    Part part = Part::Bytes;

    [[nodiscard]] bool isAccess() const { return kind == Load || kind == Store; }
    [[nodiscard]] bool writes() const { return kind == Store || kind == Forget; }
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
  /// Of a function that is not looked into. It may not return, and may change or free any object
  /// that others can reach.
  struct Call {
    /// With all that says how it is called.
    std::string callee;
    /// Variables, which the one edge to its node sets.
    std::vector<Expr> arguments, results;
    /// Behaviour is undefined if one does not hold of the callee. They are only compared.
    std::set<std::string> promises;
    bool mayFree = true;
    int line = 0;
  };
  struct Node {
    std::vector<Instruction> code = {};
    std::vector<Edge> edges = {};
    /// Of its branch.
    int line = 0;
    /// Of a loop's header: behaviour is undefined if the loop never ends.
    bool mustProgress = false;
    /// Made before its code.
    std::optional<Call> call = {};
    /// A hint: its block's name.
    std::string label = {};
  };
  /// Memory that the function has a name for. Its number is one more than its place in `objects`;
  /// null's is 0, and any other object has a greater one.
  struct Object {
    enum Kind : uint8_t { Argument, Stack, Global, Constant };
    Kind kind = Argument;
    /// The buffer of an argument or a global is a parameter, unless it is too large for one.
    Expr buffer;
    /// In bytes, which need not be a whole number of elements. A variable, unless it is exact.
    Expr size;
    int64_t leastSize = 0, alignment = 1;
    /// Of a constant, if they are known.
    std::string contents = {};
    /// Whether no pointer but those that are based on it reaches it.
    bool isNoAlias = false;
    /// AFTER lists BEFORE's objects too, under the same numbers.
    bool isUsed = true;
    /// Whether a pointer that may have other objects too reaches it; and whether other code can.
    bool isMixed = false, isCaptured = false;
  };

  /// In reverse post-order, so that only an edge that closes a loop goes backwards. The last is the
  /// exit, which has no code and no edges.
  std::vector<Node> nodes;
  std::vector<Object> objects;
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
  [[nodiscard]] bool hasCalls() const;
};

/// The graph as statements, for the interpreter. These leave out the alias classes, `looseness` and
/// `mustProgress`, and let poison through a Freeze. A run cannot get past a call, a pointer in
/// memory, or a global that is no parameter.
Block statementsOf(const Graph& graph, std::span<const Parameter> parameters);

} // namespace plumb::internal
