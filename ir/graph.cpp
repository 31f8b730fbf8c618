#include "ir/graph.h"

#include "ir/build.h"
#include "ir/error.h"
#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>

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
    if (graph.has(Instruction::Forget)) body.emplace_back(Allocate{neverSet.accessed(), {}, 1});
    for (const Graph::Object& object : graph.objects) {
      auto parameter = std::ranges::find(parameters, object.buffer, &Parameter::symbol);
      if (parameter == parameters.end()) {
        allocate(object);
      } else {
        body.emplace_back(Let{object.size, cast(i64, parameter->dimensions[0].extent) *
                                               object.buffer.type().bytes()});
      }
      arguments.insert(object.size);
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

  static Assume cannotRun(const Expr& unless, const char* what) {
    return {unless, FaultKind::Unsupported, concat(what, " cannot be run")};
  }

  void allocate(const Graph::Object& object) {
    bool isKnown = object.kind == Graph::Object::Stack || !object.contents.empty();
    if (!isKnown) {
      opaque.insert(object.buffer);
      if (object.size.is(Op::Var))
        body.emplace_back(Let{object.size, constant(i64, object.leastSize)});
    }
    if (!object.isUsed) return void(opaque.insert(object.buffer));
    body.emplace_back(Allocate{
        object.buffer, {constant(i64, isKnown ? object.leastSize : 1)}, int(object.alignment)});
    for (auto [i, byte] : llvm::enumerate(object.contents))
      body.emplace_back(
          Store{load(u8, object.buffer, constant(i64, i)), constant(u8, uint8_t(byte))});
  }

  /// What `of` gives for the object with that number.
  Expr ofObject(const Expr& number, Type type,
                const std::function<Expr(const Graph::Object&)>& of) const {
    Expr value = constant(type, 0);
    for (auto [i, object] : llvm::enumerate(graph.objects))
      if (object.isMixed) value = select(equal(number, constant(u32, i + 1)), of(object), value);
    return value;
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
    if (instruction.kind == Instruction::Forget) {
      Expr at = Expr::variable("byte", i64);
      return add(
          block,
          For{at,
              constant(i64, 0),
              std::ranges::find(graph.objects, instruction.buffer, &Graph::Object::buffer)->size,
              LoopKind::Serial,
              {Store{load(u8, instruction.buffer, at), neverSet}}},
          line);
    }
    if (instruction.isAccess()) return writeAccess(block, instruction);
    Expr value = read(instruction.value);
    if (instruction.kind == Instruction::StartOf)
      value =
          ofObject(value, u64, [](auto& object) { return apply(Op::Address, {object.buffer}); });
    if (instruction.kind == Instruction::SizeOf)
      value = ofObject(value, i64, [](auto& object) { return object.size; });
    add(block, assignment(instruction.variable, value), line);
  }

  void writeAccess(Block& block, const Instruction& instruction) const {
    int line = instruction.line;
    Type type = instruction.accessed();
    Expr offset = read(instruction.offset);
    Expr mask = read(instruction.mask);
    if (type.bytes() > 1)
      add(block,
          Assume{select(mask, equal(offset % type.bytes(), constant(i64, 0)), boolean(true)),
                 FaultKind::Unsupported, "an access starts inside an element"},
          line);
    if (instruction.part != Graph::Part::Bytes)
      add(block, cannotRun(boolean(false), "a pointer in memory"), line);
    Expr loaded = constant(type, 0);
    Expr isInObject = negation(mask);
    for (auto [i, object] : llvm::enumerate(graph.objects)) {
      if (instruction.buffer ? object.buffer != instruction.buffer : !object.isMixed) continue;
      Expr isHere = instruction.buffer
                        ? mask
                        : both(mask, equal(read(instruction.object), constant(u32, i + 1)));
      isInObject = either(isInObject, isHere);
      if (opaque.contains(object.buffer))
        add(block, cannotRun(negation(isHere), "a large or constant global"), line);
      Expr place = load(type, object.buffer, offset / type.bytes(), isHere, 1);
      if (instruction.kind == Instruction::Store && object.kind == Graph::Object::Constant)
        add(block, Assume{negation(isHere), FaultKind::Undefined, "it stores to a constant"}, line);
      if (instruction.kind == Instruction::Store)
        add(block, Store{place, read(instruction.value)}, line);
      loaded = instruction.buffer ? place : select(isHere, place, loaded);
    }
    if (!instruction.buffer)
      add(block, Assume{isInObject, FaultKind::Bounds, "it follows a null pointer"}, line);
    if (instruction.kind == Instruction::Load)
      add(block, assignment(instruction.variable, loaded), line);
  }

  [[nodiscard]] Block codeOf(const Graph::Node& node) const {
    Block block;
    if (node.call) add(block, cannotRun(boolean(false), "a call"), node.call->line);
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
  Expr neverSet = cellFor("undef", u8);
  ExprSet arguments, assigned;
  /// The buffers whose contents are not at hand.
  ExprSet opaque;
  ExprMap<Expr> cells;
  Block body;
};

} // namespace

std::vector<Expr> Graph::Instruction::operands() const {
  std::vector<Expr> all{value, offset, mask, object};
  std::erase(all, Expr());
  return all;
}

bool Graph::has(Instruction::Kind kind) const {
  return std::ranges::any_of(nodes, [&](const Node& node) {
    return std::ranges::count(node.code, kind, &Instruction::kind) > 0;
  });
}

bool Graph::hasCalls() const {
  return std::ranges::any_of(nodes, [](const Node& node) { return node.call.has_value(); });
}

Block statementsOf(const Graph& graph, std::span<const Parameter> parameters) {
  return StatementWriter(graph, parameters).write();
}

} // namespace plumb::internal
