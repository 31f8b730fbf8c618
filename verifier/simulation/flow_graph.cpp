#include "verifier/simulation/flow_graph.h"

#include "ir/build.h"
#include "ir/error.h"
#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal {
namespace {

constexpr int64_t mostElements = 64;
constexpr size_t mostInstructions = 4000, mostRegisters = 2000;

/// Empty unless it is a small constant.
std::optional<int64_t> elementsOf(const Allocate& allocation) {
  int64_t count = 1;
  for (const Expr& extent : allocation.extents) {
    int64_t size = extent.asInt().value_or(-1);
    if (size < 1 || size > mostElements || count * size > mostElements) return std::nullopt;
    count *= size;
  }
  return count;
}

} // namespace

class FlowGraph::Builder {
public:
  Builder(FlowGraph& graph, const Function& function, bool maySerialize)
      : graph(graph), maySerialize(maySerialize) {
    forEachStmt(function.statements(), [&](const Stmt& stmt) {
      if (const auto* free = stmt.as<Free>()) freed.insert(free->buffer);
    });
    add(function.statements());
    current = nullptr;
    emit(Instruction::Return);
  }

private:
  void add(const Block& block) {
    for (const Stmt& stmt : block) {
      current = &stmt;
      std::visit([&](const auto& node) { add(node); }, stmt.node);
    }
  }

  size_t emit(Instruction::Kind kind, const Expr& target = {}, std::vector<Expr> values = {}) {
    if (graph.code.size() > mostInstructions || graph.types.size() > mostRegisters)
      throw Unsupported("it is too long to follow path by path");
    for (Expr& value : values) value = writtenOut(value);
    Instruction& instruction = graph.code.emplace_back(Instruction{
        kind, current, target && target.isAccess() ? writtenOut(target) : target, values});
    if (target && target.isAccess()) values.push_back(instruction.target);
    for (const Expr& value : values)
      walk(value, [&](const Expr& e) {
        if (e.type().isVector() || e.is(Op::Address) ||
            (e.isAccess() && (e.type() != e.accessed().type() || e.alignment() > e.type().bytes())))
          throw Unsupported("it has vectors, addresses, or memory that is used as another type");
        if (graph.variables.contains(e)) instruction.variables.push_back(e);
        return true;
      });
    return graph.code.size() - 1;
  }

  Expr writtenOut(const Expr& e) const { return substitute(e, lets); }
  /// The next instruction is where that one jumps to.
  void land(size_t jump) { graph.code[jump].jump = graph.code.size(); }

  size_t addRegisters(Type type, size_t count = 1) {
    graph.types.insert(graph.types.end(), count, type);
    return graph.types.size() - count;
  }

  Expr assign(const Expr& variable, const Expr& value) {
    if (!graph.variables.contains(variable))
      graph.variables[variable] = addRegisters(variable.type());
    emit(Instruction::Assign, variable, {value});
    return variable;
  }

  /// `e` as it is now, which later stores do not change.
  Expr kept(const Expr& e) {
    return e.readsMemory() ? assign(Expr::variable("loaded", e.type()), e) : e;
  }

  void add(const Let& let) { lets[let.var] = writtenOut(kept(let.value)); }
  void add(const Produce& produce) { add(produce.body); }
  void add(const Assume& assume) { emit(Instruction::Assume, {}, {assume.condition}); }
  void add(const Call& call) { emit(Instruction::Call, {}, call.arguments); }
  void add(const Return& results) { emit(Instruction::Return, {}, results.values); }
  template <class Other> void add(const Other& /*other*/) {
    throw Unsupported("it has a view, a barrier, a kernel or a realization");
  }

  void add(const Free& free) {
    if (!graph.allocations.contains(free.buffer)) throw Unsupported("it frees an argument");
    emit(Instruction::Free, free.buffer);
  }

  void add(const Allocate& allocate) {
    std::optional<int64_t> count = elementsOf(allocate);
    if (!graph.allocations.contains(allocate.buffer)) {
      Allocation& allocation = graph.allocations[allocate.buffer];
      allocation = {count.has_value(), 0, size_t(count.value_or(2))};
      allocation.first = addRegisters(count ? allocate.buffer.type() : i64, allocation.count);
      if (freed.contains(allocate.buffer)) allocation.isAlive = addRegisters(boolType);
    }
    std::vector<Expr> extents;
    for (const Expr& extent : allocate.extents) extents.push_back(kept(extent));
    emit(count ? Instruction::Forget : Instruction::Allocate, allocate.buffer, extents);
  }

  void add(const Store& store) {
    auto [first, end] = graph.registersOf(store.target);
    Instruction::Kind kind = first == end ? Instruction::Store : Instruction::Assign;
    if (store.target.mask().isInt(1)) {
      emit(kind, store.target, {store.value});
      return;
    }
    // A store that is masked off still makes its loads.
    std::vector<Expr> operands;
    for (const Expr& operand : store.target.operands()) operands.push_back(kept(operand));
    Expr value = kept(store.value);
    size_t skip = emit(Instruction::Branch, {}, {operands[1]});
    emit(kind, withMask(withOperands(store.target, operands), boolean(true)), {value});
    land(skip);
  }

  void add(const Require& require) {
    size_t skip = emit(Instruction::Branch, {}, {negation(require.condition)});
    emit(Instruction::Refuse);
    land(skip);
  }

  void add(const If& branch) {
    size_t toOtherwise = emit(Instruction::Branch, {}, {branch.condition});
    add(branch.then);
    size_t toEnd = emit(Instruction::Jump);
    land(toOtherwise);
    add(branch.otherwise);
    land(toEnd);
  }

  void repeat(const Expr& condition, const std::function<void()>& body) {
    size_t head = emit(Instruction::Head, {}, ranges);
    size_t exit = emit(Instruction::Branch, {}, {condition});
    body();
    graph.code[emit(Instruction::Jump)].jump = head;
    land(exit);
  }

  void add(const While& loop) {
    repeat(loop.condition, [&] { add(loop.body); });
  }

  /// No invariant could say what a short loop over registers has done so far.
  bool isWorthUnrolling(const For& loop) const {
    if (!loop.begin.asInt() || !loop.end.asInt() ||
        Wide{*loop.end.asInt()} - *loop.begin.asInt() > mostElements)
      return false;
    bool isWorth = false;
    forEachStmt(loop.body, [&](const Stmt& stmt) {
      for (const Expr& e : expressionsOf(stmt))
        for (const Expr& access : accessesIn(e))
          isWorth |= graph.registersOf(access).second > graph.registersOf(access).first &&
                     mentions(access.indices()[0], loop.var);
    });
    return isWorth;
  }

  void add(const For& loop) {
    if (isGpu(loop.kind) || (isConcurrent(loop.kind) && !maySerialize))
      throw Unsupported("it has iterations that run together");
    if (isWorthUnrolling(loop)) {
      for (int64_t i = loop.begin.asInt().value_or(0); i < loop.end.asInt(); ++i) {
        lets[loop.var] = constant(loop.var.type(), i);
        add(loop.body);
      }
      return;
    }
    lets.erase(loop.var);
    Expr begin = kept(loop.begin);
    Expr end = kept(loop.end);
    emit(Instruction::Count, {}, {begin, end});
    assign(loop.var, begin);
    ranges.push_back(atMost(begin, loop.var));
    ranges.push_back(atMost(loop.var, maximum(begin, end)));
    repeat(less(loop.var, end), [&] {
      ranges.back() = less(loop.var, end);
      add(loop.body);
      assign(loop.var, loop.var + 1);
    });
    ranges.resize(ranges.size() - 2);
  }

  FlowGraph& graph;
  bool maySerialize;
  const Stmt* current = nullptr;
  ExprMap<Expr> lets;
  ExprSet freed;
  std::vector<Expr> ranges;
};

FlowGraph::FlowGraph(const Function& function, bool maySerialize) {
  Builder builder(*this, function, maySerialize);
  findLiveRegisters();
  findFlags();
}

std::pair<size_t, size_t> FlowGraph::registersOf(const Expr& access) const {
  if (auto variable = variables.find(access); variable != variables.end())
    return {variable->second, variable->second + 1};
  auto found = access.isAccess() ? allocations.find(access.accessed()) : allocations.end();
  if (found == allocations.end() || !found->second.isInRegisters) return {};
  const Allocation& allocation = found->second;
  auto index = size_t(access.indices()[0].asInt().value_or(-1));
  if (index < allocation.count) return {allocation.first + index, allocation.first + index + 1};
  return {allocation.first, allocation.first + allocation.count};
}

llvm::BitVector FlowGraph::readBy(const Instruction& instruction) const {
  llvm::BitVector read(types.size());
  auto visit = [&](const Expr& e) {
    auto [first, end] = registersOf(e);
    read.set(first, end);
    if (auto found = allocations.find(e); found != allocations.end()) {
      const Allocation& allocation = found->second;
      if (allocation.isAlive) read.set(*allocation.isAlive);
      if (!allocation.isInRegisters || llvm::is_contained(instruction.values, e))
        read.set(allocation.first, allocation.first + allocation.count);
    }
    return true;
  };
  for (const Expr& value : instruction.values) walk(value, visit);
  if (instruction.kind == Instruction::Free) visit(instruction.target);
  if (instruction.target && instruction.target.isAccess())
    for (const Expr& operand : instruction.target.operands()) walk(operand, visit);
  return read;
}

void FlowGraph::findLiveRegisters() {
  std::vector<llvm::BitVector> read;
  for (Instruction& instruction : code) instruction.live = read.emplace_back(readBy(instruction));
  for (bool grew = true; std::exchange(grew, false);)
    for (size_t at = code.size(); at-- > 0;) {
      Instruction& instruction = code[at];
      if (instruction.kind >= Instruction::Refuse) continue;
      llvm::BitVector live =
          code[instruction.kind == Instruction::Jump ? instruction.jump : at + 1].live;
      if (instruction.kind == Instruction::Branch) live |= code[instruction.jump].live;
      if (instruction.kind == Instruction::Assign)
        if (auto [first, end] = registersOf(instruction.target); end == first + 1)
          live.reset(first);
      if (instruction.kind == Instruction::Forget || instruction.kind == Instruction::Allocate) {
        const Allocation& allocation = allocations.at(instruction.target);
        live.reset(allocation.first, allocation.first + allocation.count);
        if (allocation.isAlive) live.reset(*allocation.isAlive);
      }
      live |= read[at];
      grew |= live != instruction.live;
      instruction.live = std::move(live);
    }
}

bool FlowGraph::givesConstants(const Expr& e, ExprMap<bool>& known) const {
  if (auto [first, end] = registersOf(e); first != end) return end == first + 1 && flags[first];
  if (e.is(Op::Const)) return !e.type().isFloat();
  if (known.contains(e)) return known.at(e);
  auto gives = [&](size_t i) { return givesConstants(e[i], known); };
  bool does = e.is(Op::Cast)       ? gives(0)
              : e.is(Op::PoisonIf) ? gives(1)
                                   : e.is(Op::Select) && gives(1) && gives(2);
  return known[e] = does;
}

void FlowGraph::findFlags() {
  flags.resize(types.size());
  for (const Instruction& instruction : code)
    if (instruction.kind == Instruction::Assign) flags.set(registersOf(instruction.target).first);
  llvm::BitVector steering(types.size());
  for (bool changed = true; changed;) {
    std::pair earlier(flags, steering);
    ExprMap<bool> known;
    for (const Instruction& instruction : code) {
      if (instruction.kind == Instruction::Branch) steering |= readBy(instruction);
      if (instruction.kind == Instruction::Call)
        for (const Expr& argument : instruction.values)
          if (auto given = allocations.find(argument); given != allocations.end())
            flags.reset(given->second.first, given->second.first + given->second.count);
      if (instruction.kind != Instruction::Assign) continue;
      auto [first, end] = registersOf(instruction.target);
      if (end > first + 1 || !givesConstants(instruction.values[0], known)) flags.reset(first, end);
      if (steering[first]) steering |= readBy(instruction);
    }
    changed = earlier != std::pair(flags, steering);
  }
  flags &= steering;
}

} // namespace plumb::internal
