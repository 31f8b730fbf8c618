#include "ir/well_formed.h"

#include "ir/error.h"
#include "ir/walk.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <bit>

namespace plumb::internal {
namespace {

/// How a name in scope may be used.
struct Binding {
  /// The number of coordinates that a Read takes, or -1 if it takes none.
  int rank = -1;
  bool flat = false;
  bool writable = false;
  /// An argument or an allocation on the host, which is what can be transferred.
  bool isWhole = false;
};

class Checker {
public:
  explicit Checker(const Function& function) : function(function) {
    for (const Parameter& parameter : function.parameters) {
      for (const Expr& variable : parameter.variables()) scope[variable.get()] = {};
      if (parameter.isBuffer())
        scope[parameter.symbol.get()] = {int(parameter.dimensions.size()), true,
                                         parameter.isWritten(), true};
    }
  }

  void checkFuncs() {
    for (const Parameter& parameter : function.parameters)
      for (const Expr& constraint : parameter.constraints) {
        expect(constraint.type() == boolType && !constraint.readsMemory(), "a constraint on '",
               parameter.symbol.name(), "' is not a condition on parameters and sizes");
        checkUses(constraint);
      }
    for (const Parameter& parameter : function.parameters) {
      if (!parameter.isWritten()) continue;
      const Func* func = function.func(parameter.symbol);
      expect(func != nullptr && func->rank() == parameter.dimensions.size() &&
                 parameter.role == Parameter::Output,
             "output '", parameter.symbol.name(), "' has no func of its rank");
      scope.erase(parameter.symbol.get());
    }
    for (auto& [symbol, binding] : scope) binding.flat = false;
    for (const Func& func : function.funcs) checkFunc(func);
  }

  void checkBlock(const Block& block) {
    llvm::SmallVector<const ExprNode*, 16> bound;
    for (const Stmt& stmt : block) {
      current = &stmt;
      forEachUse(stmt, Hints::Skip, [&](const Expr& use) { checkUse(use); });
      std::visit([&](const auto& node) { checkRules(node); }, stmt.node);
      if (const auto* free = stmt.as<Free>())
        expect(std::any_of(
                   block.data(), &stmt,
                   [&](const Stmt& s) { return s.as<Allocate>() && boundBy(s) == free->buffer; }),
               "'", free->buffer.name(), "' is freed outside the block that allocates it");
      Expr symbol = boundBy(stmt);
      if (symbol) bind(symbol, bindingOf(stmt));
      Nesting outer = std::exchange(nesting, nestingInside(stmt, block.size() == 1));
      for (const Block* nested : blocksOf(stmt)) checkBlock(*nested);
      nesting = outer;
      if (stmt.as<For>())
        scope.erase(symbol.get());
      else if (symbol)
        bound.push_back(symbol.get());
    }
    for (const ExprNode* symbol : bound) scope.erase(symbol);
  }

private:
  /// What stands around a statement.
  struct Nesting {
    bool kernel = false, concurrent = false;

    bool threads = false, directlyInThreads = false;
    bool allowsBarrier = false;
  };

  [[nodiscard]] Nesting nestingInside(const Stmt& stmt, bool standsAlone) const {
    const For* loop = stmt.as<For>();
    Nesting inside = nesting;
    inside.kernel |= stmt.as<Kernel>() != nullptr;
    inside.directlyInThreads = loop != nullptr && loop->kind == LoopKind::GpuThread;
    inside.threads |= inside.directlyInThreads;
    if (loop == nullptr || !isConcurrent(loop->kind)) return inside;
    inside.concurrent = true;
    inside.allowsBarrier =
        inside.directlyInThreads &&
        (!nesting.threads || (nesting.allowsBarrier && nesting.directlyInThreads && standsAlone));
    return inside;
  }

  void expectOnHost(const char* what) const {
    expect(!nesting.kernel && !nesting.concurrent, what,
           " stands inside a kernel, or a loop whose iterations run together");
  }

  template <class... Parts> [[noreturn]] void fail(const Parts&... message) const {
    throw Malformation{concat(message...), current};
  }

  template <class... Parts> void expect(bool holds, const Parts&... message) const {
    if (!holds) fail(message...);
  }

  void bind(const Expr& symbol, Binding binding) {
    expect(scope.try_emplace(symbol.get(), binding).second, "'", symbol.name(),
           "' is bound again inside its own scope, which captures its uses");
  }

  [[nodiscard]] Binding bindingOf(const Expr& symbol) const { return scope.lookup(symbol.get()); }

  Binding bindingOf(const Stmt& stmt) {
    if (const auto* realize = stmt.as<Realize>())
      return {int(realize->dimensions.size()), false, true};
    if (const auto* view = stmt.as<View>()) return {-1, true, bindingOf(view->source).writable};
    return stmt.as<Allocate>() ? Binding{-1, true, true, !nesting.kernel} : Binding{};
  }

  void checkUses(const Expr& e) {
    forEachUse(e, [&](const Expr& use) { checkUse(use); });
  }

  void checkUse(const Expr& use) {
    const Expr& symbol = use.isSymbol() ? use : use[0];
    auto found = scope.find(symbol.get());
    if (found == scope.end()) fail("'", symbol.name(), "' is used outside its binding");
    if (use.is(Op::Read))
      expect(found->second.rank == int(use.indices().size()), "'", symbol.name(),
             "' cannot be accessed with ", use.indices().size(), " coordinates");
    if (use.is(Op::Load) || use.is(Op::Address))
      expect(found->second.flat, "'", symbol.name(), "' has no flat layout");
    if (use.is(Op::Load))
      expect(std::has_single_bit(unsigned(use.alignment())), "an alignment is not a power of two");
  }

  void checkFunc(const Func& func) {
    expect(!func.stages.empty() && func.bounds.size() == func.rank(), "'", func.name(),
           "' is incomplete");
    auto checkSize = [&](const Expr& e) {
      expect(e.type() == i32 && !e.readsMemory(), "a bound of '", func.name(),
             "' is not an i32 of parameters");
      checkUses(e);
    };
    for (const Interval& bound : func.bounds)
      for (const Expr& end : {bound.min, bound.max})
        if (end) checkSize(end);
    for (const AlignedBounds& aligned : func.aligned)
      expect(aligned.dimension < func.rank() && aligned.modulus > 0 &&
                 std::ranges::count(func.aligned, aligned.dimension, &AlignedBounds::dimension) ==
                     1,
             "'", func.name(), "' aligns a dimension twice, or one that it lacks");
    for (size_t s = 0; s < func.stages.size(); ++s) {
      const Stage& stage = func.stages[s];
      if (auto broken = brokenStageRule(func, stage, s)) fail(*broken);
      std::vector<Expr> variables = func.variables;
      for (const ReductionVar& r : stage.domain) {
        checkSize(r.min);
        checkSize(r.extent);
        variables.push_back(r.var);
      }
      for (const Expr& variable : variables) bind(variable, {});
      for (const Expr& e : expressionsOf(stage)) checkUses(e);
      for (const Expr& variable : variables) scope.erase(variable.get());
      if (s == 0) bind(func.buffer, {int(func.rank())});
    }
  }

  void checkRules(const Let& s) {
    expect(s.var.is(Op::Var) && s.var.type() == s.value.type() && !s.value.is(Op::Buffer), "'",
           s.var.name(), "' is bound to a value of another type");
  }
  void checkRules(const Store& s) {
    expect(s.target.isAccess() && s.target.type() == s.value.type() && !s.value.is(Op::Buffer),
           "a store's value and target differ in type");
    expect(bindingOf(s.target.accessed()).writable, "'", s.target.accessed().name(),
           "' is read-only");
  }
  void checkRules(const For& s) {
    Type type = s.var.type();
    expect(type.isInteger() && !type.isVector() && s.begin.type() == type && s.end.type() == type,
           "the bounds of '", s.var.name(), "' are not integers of its type");
  }
  void checkRules(const If& s) { checkCondition(s.condition); }
  void checkRules(const While& s) {
    checkCondition(s.condition);
    expect(!contains<Barrier>(s.body) && !function.separateMemories,
           "a while loop holds a barrier, or stands where memories are separate");
  }
  void checkRules(const Require& s) {
    checkCondition(s.condition);
    expect(!nesting.kernel, "a requirement stands inside a kernel");
    for (const Expr& value : s.values)
      expect(value.type().isInteger() && !value.type().isVector() && !value.readsMemory(),
             "a message shows something other than an integer at hand");
  }
  void checkRules(const Assume& s) { checkCondition(s.condition); }
  void checkRules(const Barrier& /*s*/) {
    expect(nesting.allowsBarrier,
           "a barrier stands elsewhere than in thread loops that are nested directly");
  }
  void checkRules(const Kernel& /*s*/) { expectOnHost("a kernel"); }
  void checkRules(const Transfer& s) {
    expectOnHost("a transfer");
    expect(function.separateMemories && s.buffer.is(Op::Buffer) && bindingOf(s.buffer).isWhole,
           "a transfer needs 'memories separate', and an argument or an allocation");
  }
  void checkRules(const Call& s) {
    // Other compilers' IR allows it. What a callee does between barriers is not modelled.
    if (!function.origin || nesting.kernel || (nesting.threads && hasBarriers))
      expectOnHost("a call");
    for (const Expr& argument : s.arguments)
      expect(argument.is(Op::Buffer) ? bindingOf(argument).flat : !argument.type().isVector(),
             "a call takes scalars and flat buffers");
  }
  void checkRules(const Realize& s) {
    expect(!function.separateMemories, "storage must be flat once memories are separate");
    for (const auto& [bounds, fold] : s.dimensions)
      expect(fold >= 0 && bool(bounds.min) == bool(bounds.max) &&
                 (!bounds.min || (bounds.min.type() == i32 && bounds.max.type() == i32)),
             "the bounds of '", s.buffer.name(), "' are not i32");
  }
  void checkRules(const Allocate& s) {
    expect(s.memory != Memory::Device || (function.separateMemories && !nesting.kernel),
           "storage that is only on a device needs 'memories separate', and is made by the host");
    for (const Expr& extent : s.extents)
      expect(extent.type() == i32 || extent.type() == i64, "an extent of '", s.buffer.name(),
             "' is not i32 or i64");
    expect(s.alignment > 0 && std::has_single_bit(unsigned(s.alignment)),
           "an alignment is not a power of two");
  }
  void checkRules(const View& s) {
    expect(s.source.is(Op::Buffer) && bindingOf(s.source).flat && s.shift.type() == i64, "'",
           s.buffer.name(), "' needs a flat source and an i64 shift");
  }
  void checkRules(const Return& s) {
    expect(current == &function.statements().back(),
           "'return' is not the function's last statement");
    for (const Expr& value : s.values) expect(!value.type().isVector(), "a result is a vector");
  }
  void checkRules(const Produce&) {}
  void checkRules(const Free&) {}
  void checkCondition(const Expr& e) { expect(e.type() == boolType, "a condition is not a bool"); }

  const Function& function;
  bool hasBarriers = function.origin && contains<Barrier>(function.statements());
  /// The function keeps the symbols alive.
  llvm::SmallDenseMap<const ExprNode*, Binding, 128> scope;
  Nesting nesting;
  const Stmt* current = nullptr;
};

template <class Check> std::optional<Malformation> firstFault(const Check& check) {
  try {
    check();
    return std::nullopt;
  } catch (const Malformation& malformation) {
    return malformation;
  }
}

} // namespace

std::optional<std::string> brokenStageRule(const Func& func, const Stage& stage, size_t index) {
  if (stage.indices.size() != func.rank() || stage.value.type() != func.buffer.type() ||
      stage.predicate.type() != boolType)
    return concat("a definition of '", func.name(), "' does not match its type or rank");
  if (index == 0 &&
      (stage.indices != func.variables || !stage.domain.empty() || !stage.predicate.isInt(1)))
    return concat("the first definition of '", func.name(), "' is not pure");
  for (size_t d = 0; d < func.rank(); ++d) {
    const Expr& variable = func.variables[d];
    if (stage.indices[d].type() != i32 || variable.type() != i32) return "coordinates are i32";
    bool pure = stage.indices[d] == variable;
    for (const Expr& e : expressionsOf(stage)) {
      if (!pure && mentions(e, variable))
        return concat("an update may use '", variable.name(),
                      "' only if it stands alone as argument ", d + 1,
                      " on the left, as in the definition of '", func.name(), "'");
      for (const Expr& access : accessesIn(e))
        if (pure && access.accessed() == func.buffer &&
            (access.indices().size() != func.rank() || access.indices()[d] != variable))
          return concat("where an update of '", func.name(), "' reads it, argument ", d + 1,
                        " must be '", variable.name(), "' alone, as on the left");
    }
  }
  return std::nullopt;
}

std::optional<Malformation> findMalformedFunc(const Function& function) {
  return firstFault([&] { Checker(function).checkFuncs(); });
}

std::optional<Malformation> findMalformation(const Function& function) {
  if (function.isAlgorithm()) return findMalformedFunc(function);
  return firstFault([&] { Checker(function).checkBlock(function.statements()); });
}

} // namespace plumb::internal
