#include "verifier/product/flow.h"

#include "ir/error.h"
#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::product {

using Instruction = Graph::Instruction;

Flow::Flow(const Graph& graph) : graph(graph) {
  for (const Expr& result : graph.results) numberOf(result);
  for (const Graph::Node& node : graph.nodes) {
    for (const Instruction& instruction : node.code) {
      for (const Expr& operand : instruction.operands()) noteUses(operand);
      if (instruction.variable) numberOf(instruction.variable);
      if (instruction.kind == Instruction::Assign)
        addressUses += llvm::any_of(symbolsIn(instruction.value),
                                    [](const Expr& symbol) { return symbol.is(Op::Buffer); });
    }
    for (const Graph::Edge& edge : node.edges) {
      noteUses(edge.condition);
      for (const Let& move : edge.moves) {
        noteUses(move.value);
        numberOf(move.var);
      }
    }
  }
  findLiveVariables();
  findLoops();

  steersBranch.resize(variables.size());
  steers.resize(variables.size());
  for (const Graph::Node& node : graph.nodes) {
    for (const Graph::Edge& edge : node.edges)
      for (size_t variable : usedBy(edge.condition)) steersBranch.set(variable);
    for (const Instruction& instruction : node.code)
      if (instruction.isAccess())
        for (size_t variable : usedBy(instruction.offset)) steers.set(variable);
  }
  addSources(steersBranch);
  addSources(steers |= steersBranch);
  feedsNextTrip = steersBranch;
  for (auto& [header, loop] : loops) {
    for (size_t variable : loop.carried) feedsNextTrip.set(variable);
    for (size_t at : loop.nodes.set_bits())
      for (const Instruction& instruction : graph.nodes[at].code) {
        if (instruction.kind != Instruction::Load) continue;
        ++loop.loads;
        loop.branchesOnLoads |= steersBranch[numbers.at(instruction.variable)];
      }
  }
  addSources(feedsNextTrip);
}

size_t Flow::numberOf(const Expr& variable) {
  auto [found, isNew] = numbers.try_emplace(variable, variables.size());
  if (isNew) variables.push_back(variable);
  return found->second;
}

void Flow::noteUses(const Expr& e) {
  if (uses.contains(e)) return;
  std::vector<size_t> used;
  for (const Expr& symbol : symbolsIn(e))
    if (symbol.is(Op::Var)) used.push_back(numberOf(symbol));
  uses[e] = std::move(used);
  // The operands of a comparison are also evaluated by themselves.
  if (e.is(Op::PoisonIf)) noteUses(e[1]);
  if (e.op() >= Op::Eq && e.op() <= Op::Le)
    for (const Expr& operand : e.operands()) noteUses(operand);
}

void Flow::findLiveVariables() {
  live.assign(graph.nodes.size(), llvm::BitVector(variables.size()));
  for (const Expr& result : graph.results) live.back().set(numbers.at(result));
  for (bool grew = true; std::exchange(grew, false);)
    for (size_t at = graph.exit(); at-- > 0;) {
      llvm::BitVector now(variables.size());
      auto use = [&](const Expr& e) {
        for (size_t variable : usedBy(e)) now.set(variable);
      };
      for (const Graph::Edge& edge : graph.nodes[at].edges) {
        llvm::BitVector kept = live[edge.target];
        for (const Let& move : edge.moves) {
          kept.reset(numbers.at(move.var));
          use(move.value);
        }
        now |= kept;
        use(edge.condition);
      }
      for (const Instruction& instruction : llvm::reverse(graph.nodes[at].code)) {
        if (instruction.variable) now.reset(numbers.at(instruction.variable));
        std::ranges::for_each(instruction.operands(), use);
      }
      if (const auto& call = graph.nodes[at].call)
        for (const Expr& variable : llvm::concat<const Expr>(call->arguments, call->results))
          now.set(numbers.at(variable));
      grew |= now != live[at];
      live[at] = std::move(now);
    }
}

void Flow::findLoops() {
  std::vector<std::vector<size_t>> predecessors(graph.nodes.size());
  for (auto [at, node] : llvm::enumerate(graph.nodes))
    for (const Graph::Edge& edge : node.edges) predecessors[edge.target].push_back(at);
  for (auto [header, sources] : llvm::enumerate(predecessors)) {
    std::vector<size_t> open;
    llvm::copy_if(sources, std::back_inserter(open), [&](size_t from) { return from >= header; });
    if (open.empty()) continue;
    Loop& loop = loops[header];
    loop.nodes.resize(graph.nodes.size());
    for (loop.nodes.set(header); !open.empty();) {
      size_t at = open.back();
      open.pop_back();
      if (at < header) throw Unsupported("a loop can be entered at two blocks");
      if (!loop.nodes[at]) llvm::append_range(open, predecessors[at]);
      loop.nodes.set(at);
    }
  }
  for (auto& [header, loop] : loops) {
    llvm::BitVector assigned(variables.size());
    for (size_t at : loop.nodes.set_bits()) {
      loop.isInnermost &= at == header || !loops.contains(at);
      for (const Instruction& instruction : graph.nodes[at].code) {
        if (instruction.variable) assigned.set(numbers.at(instruction.variable));
        if (instruction.writes()) loop.written.insert(instruction.buffer);
      }
      if (const auto& call = graph.nodes[at].call) {
        loop.written.insert(Expr());
        loop.mayFree |= call->mayFree;
      }
      for (const Graph::Edge& edge : graph.nodes[at].edges)
        for (const Let& move : edge.moves)
          if (loop.nodes[edge.target]) assigned.set(numbers.at(move.var));
    }
    assigned &= live[header];
    llvm::append_range(loop.carried, assigned.set_bits());
  }
}

void Flow::addSources(llvm::BitVector& set) const {
  auto follow = [&](const Expr& variable, const Expr& value) {
    if (set[numbers.at(variable)])
      for (size_t source : usedBy(value)) set.set(source);
  };
  for (size_t count = 0; std::exchange(count, set.count()) != set.count();)
    for (const Graph::Node& node : llvm::reverse(graph.nodes)) {
      for (const Graph::Edge& edge : node.edges)
        for (const Let& move : edge.moves) follow(move.var, move.value);
      for (const Instruction& instruction : llvm::reverse(node.code))
        if (instruction.variable && instruction.value)
          follow(instruction.variable, instruction.value);
    }
}

std::vector<size_t> Flow::segment(size_t cut, std::optional<size_t> end) const {
  std::set<size_t> reached{cut};
  for (size_t at : reached)
    for (const Graph::Edge& edge : graph.nodes[at].edges)
      if (!isCut(edge.target)) reached.insert(edge.target);
  for (size_t at : std::vector(reached.rbegin(), reached.rend()))
    if (end && llvm::none_of(graph.nodes[at].edges, [&](const Graph::Edge& edge) {
          return isCut(edge.target) ? edge.target == *end : reached.contains(edge.target);
        }))
      reached.erase(at);
  return {reached.begin(), reached.end()};
}

std::vector<size_t> Flow::cutsAfter(size_t cut) const {
  std::set<size_t> cuts;
  for (size_t at : segment(cut))
    for (const Graph::Edge& edge : graph.nodes[at].edges)
      if (isCut(edge.target)) cuts.insert(edge.target);
  return {cuts.begin(), cuts.end()};
}

} // namespace plumb::internal::product
