#pragma once

#include "ir/graph.h"

#include <llvm/ADT/BitVector.h>

#include <map>

namespace plumb::internal::product {

/// A graph's loops, and where its variables are live. A *cut* is the entry, the exit, a call, or a
/// loop's header; a *segment* runs from one cut to the next.
class Flow {
public:
  struct Loop {
    llvm::BitVector nodes;
    /// The variables that are live at its header, and that it assigns.
    std::vector<size_t> carried;
    /// Null stands for whatever a call or an unknown pointer may reach.
    ExprSet written;
    int loads = 0;
    bool branchesOnLoads = false;
    bool isInnermost = true, mayFree = false;
  };

  /// Throws Unsupported if a loop can be entered at two nodes.
  explicit Flow(const Graph& graph);

  [[nodiscard]] bool isCut(size_t node) const {
    return node == graph.exit() || loops.contains(node) || graph.nodes[node].call;
  }
  [[nodiscard]] bool isInLoop(size_t node) const {
    return std::ranges::any_of(loops, [&](const auto& loop) { return loop.second.nodes[node]; });
  }
  /// The nodes of the segments that start at `cut`, in order; of only those that end at `end`, if
  /// it is given.
  [[nodiscard]] std::vector<size_t> segment(size_t cut, std::optional<size_t> end = {}) const;
  /// Where those segments end, in order.
  [[nodiscard]] std::vector<size_t> cutsAfter(size_t cut) const;
  [[nodiscard]] const std::vector<size_t>& usedBy(const Expr& e) const { return uses.at(e); }
  [[nodiscard]] Type typeOf(size_t variable) const { return variables[variable].type(); }

  const Graph& graph;
  std::vector<Expr> variables;
  ExprMap<size_t> numbers;
  /// By header.
  std::map<size_t, Loop> loops;
  /// At the start of each node.
  std::vector<llvm::BitVector> live;
  /// The variables that a branch rests on; and those that a branch or an address does.
  llvm::BitVector steersBranch, steers;
  /// Those that a branch or a carried variable rests on, but not by way of an address.
  llvm::BitVector feedsNextTrip;
  /// How many instructions compute with an address.
  int addressUses = 0;

private:
  size_t numberOf(const Expr& variable);
  void noteUses(const Expr& e);
  void findLiveVariables();
  void findLoops();
  void addSources(llvm::BitVector& set) const;

  ExprMap<std::vector<size_t>> uses;
};

} // namespace plumb::internal::product
