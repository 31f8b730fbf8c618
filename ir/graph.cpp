#include "ir/graph.h"

#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>

namespace plumb::internal {
namespace {

using Instruction = Graph::Instruction;

/// One loop runs the nodes in turn, and a cell says which is next.
class StatementWriter {
public:
  StatementWriter(const Graph& graph, std::span<const Parameter> parameters) : graph(graph) {
    for (const Parameter& parameter : parameters) arguments.insert(parameter.symbol);
    body.emplace_back(Allocate{next.accessed(), {}, i32.bytes()});
    for (const Graph::Pointer& pointer : graph.pointers) {
      const Expr& extent =
          std::ranges::find(parameters, pointer.buffer, &Parameter::symbol)->dimensions[0].extent;
      body.emplace_back(Let{pointer.size, extent * pointer.buffer.type().bytes()});
      arguments.insert(pointer.size);
    }
  }

  Block write() && {
    for (const Graph::Node& node : graph.nodes) findCells(node);
    for (const Expr& result : graph.results) needCell(result);
    body.emplace_back(Store{next, integer(0)});
    Block turns;
    for (size_t at = 0; at < graph.exit(); ++at) {
      Expr isNext = equal(next, integer(int64_t(at)));
      const Graph::Node& node = graph.nodes[at];
      if (std::ranges::count(node.edges, at, &Graph::Edge::target) > 0)
        add(turns, While{isNext, codeOf(node)}, node.line);
      else
        add(turns, If{isNext, codeOf(node), {}}, node.line);
    }
    add(body, While{notEqual(next, integer(int64_t(graph.exit()))), std::move(turns)},
        graph.nodes[0].line);
    Return results{{}, graph.resultLabels};
    for (const Expr& result : graph.results) results.values.push_back(cells.at(result));
    add(body, std::move(results), graph.nodes.back().line);
    return std::move(body);
  }

private:
  static Expr cellFor(const std::string& name, Type type) {
    return load(type, Expr::buffer(name, type), constant(i64, 0));
  }
  static void add(Block& block, Stmt stmt, int line) {
    stmt.line = line;
    block.push_back(std::move(stmt));
  }

  void needCell(const Expr& variable) {
    if (cells.contains(variable)) return;
    const Expr& cell = cells[variable] = cellFor(variable.name(), variable.type());
    body.emplace_back(Allocate{cell.accessed(), {}, variable.type().bytes()});
  }

  /// Any other variable is assigned once, and only used after that in the same node.
  void findCells(const Graph::Node& node) {
    ExprSet own;
    auto use = [&](const Expr& e) {
      for (const Expr& symbol : symbolsIn(e))
        if (symbol.is(Op::Var) && !own.contains(symbol) && !arguments.contains(symbol))
          needCell(symbol);
    };
    for (const Instruction& instruction : node.code) {
      std::ranges::for_each(instruction.operands(), use);
      if (!instruction.variable) continue;
      own.insert(instruction.variable);
      if (!assigned.insert(instruction.variable).second) needCell(instruction.variable);
    }
    for (const Graph::Edge& edge : node.edges) {
      use(edge.condition);
      for (const Let& move : edge.moves) {
        use(move.value);
        needCell(move.var);
      }
    }
  }

  [[nodiscard]] Expr read(const Expr& e) const { return substitute(e, cells); }

  [[nodiscard]] Stmt assignment(const Expr& variable, const Expr& value) const {
    auto cell = cells.find(variable);
    return cell == cells.end() ? Stmt(Let{variable, value}) : Stmt(Store{cell->second, value});
  }

  void write(Block& block, const Instruction& instruction) const {
    int line = instruction.line;
    if (instruction.kind == Instruction::Assume)
      return add(block, Assume{read(instruction.value), instruction.fault, instruction.message},
                 line);
    if (!instruction.isAccess())
      return add(block, assignment(instruction.variable, read(instruction.value)), line);
    Type type = instruction.accessed();
    Expr offset = read(instruction.offset);
    Expr mask = read(instruction.mask);
    if (type.bytes() > 1)
      add(block,
          Assume{select(mask, equal(offset % type.bytes(), constant(i64, 0)), boolean(true)),
                 FaultKind::Unsupported, "an access starts inside an element"},
          line);
    Expr place = load(type, instruction.buffer, offset / type.bytes(), mask, 1);
    add(block,
        instruction.kind == Instruction::Load ? assignment(instruction.variable, place)
                                              : Store{place, read(instruction.value)},
        line);
  }

  [[nodiscard]] Block codeOf(const Graph::Node& node) const {
    Block block;
    for (const Instruction& instruction : node.code) write(block, instruction);
    std::vector<Expr> taken;
    for (const Graph::Edge& edge : node.edges)
      add(block, Let{taken.emplace_back(Expr::variable("taken", boolType)), read(edge.condition)},
          node.line);
    for (size_t i = 0; i < node.edges.size(); ++i) {
      Block reads;
      Block writes;
      for (const Let& move : node.edges[i].moves) {
        Expr moved = Expr::variable(move.var.name(), move.var.type());
        add(reads, Let{moved, read(move.value)}, node.line);
        add(writes, assignment(move.var, moved), node.line);
      }
      add(writes, Store{next, integer(int64_t(node.edges[i].target))}, node.line);
      append(reads, std::move(writes));
      add(block, If{taken[i], std::move(reads), {}}, node.line);
    }
    return block;
  }

  const Graph& graph;
  Expr next = cellFor("block", i32);
  ExprSet arguments, assigned;
  ExprMap<Expr> cells;
  Block body;
};

} // namespace

std::vector<Expr> Graph::Instruction::operands() const {
  std::vector<Expr> all{value, offset, mask};
  std::erase(all, Expr());
  return all;
}

bool Graph::has(Instruction::Kind kind) const {
  return std::ranges::any_of(nodes, [&](const Node& node) {
    return std::ranges::count(node.code, kind, &Instruction::kind) > 0;
  });
}

Block statementsOf(const Graph& graph, std::span<const Parameter> parameters) {
  return StatementWriter(graph, parameters).write();
}

} // namespace plumb::internal
