// Runs an algorithm on demand: a value is computed when it is first asked for, and then kept.

#include "ir/build.h"
#include "ir/error.h"
#include "ir/interp/evaluator.h"

#include <llvm/Support/SaveAndRestore.h>

namespace plumb::internal {
namespace {

class Demand final : public Evaluator {
public:
  using Evaluator::Evaluator;

private:
  struct CompiledStage {
    Code bounds, predicate, body;
    std::vector<std::array<Register, 3>> domain; // variable, min, extent
    Register condition = 0, value = 0;
    Access target;
    std::unordered_map<Coordinates, Value, CoordinatesHash> values;
    /// An update runs its whole domain for one value of its pure variables at a time.
    std::unordered_set<Coordinates, CoordinatesHash> slicesRun;
  };
  struct CompiledFunc {
    const Func* func = nullptr;
    std::vector<Register> variables;
    std::vector<CompiledStage> stages;
    /// The stage that a read sees: the last, except from within an update.
    size_t visible = 0;
  };

  void execute() override {
    for (const Func& func : function.funcs) compile(func);
    for (size_t i = 0; i < function.parameters.size(); ++i) {
      const Parameter& parameter = function.parameters[i];
      if (!parameter.isWritten()) continue;
      Access output{slotOf(parameter.symbol), parameter.symbol.type(), false, 1, 0, false, {}};
      for (int64_t element = 0; element < inputs.arguments[i].elementCount(); ++element) {
        Coordinates at{};
        std::ranges::copy(inputs.arguments[i].coordinatesOf(element), at.begin());
        writeAt(output, at, 0, readAt(output, at, 0));
      }
    }
  }

  void compile(const Func& func) {
    CompiledFunc& compiled = funcs[slotOf(func.buffer)];
    compiled.func = &func;
    compiled.visible = func.stages.size() - 1;
    for (const Expr& variable : func.variables) compiled.variables.push_back(registerOf(variable));
    for (const Stage& stage : func.stages) {
      CompiledStage& out = compiled.stages.emplace_back();
      startCode();
      for (const ReductionVar& r : stage.domain)
        out.domain.push_back({registerOf(r.var), Evaluator::compile(r.min, out.bounds),
                              Evaluator::compile(r.extent, out.bounds)});
      out.condition = Evaluator::compile(stage.predicate, out.predicate);
      out.target = compileAccess(read(func.buffer, stage.indices), out.body);
      out.value = Evaluator::compile(stage.value, out.body);
    }
  }

  Value readAt(const Access& access, const Coordinates& at, int lane) override {
    auto found = funcs.find(access.slot);
    if (found == funcs.end()) return Evaluator::readAt(access, at, lane);
    return valueAt(found->second, found->second.visible, at);
  }

  Value valueAt(CompiledFunc& f, size_t s, const Coordinates& at) {
    CompiledStage& stage = f.stages[s];
    if (s > 0) {
      Coordinates slice{};
      for (size_t d = 0; d < f.variables.size(); ++d) slice[d] = f.func->isPure(s, d) ? at[d] : 0;
      if (stage.slicesRun.insert(slice).second) runStage(f, s, slice);
    } else if (!stage.values.contains(at)) {
      runStage(f, 0, at);
    }
    auto found = stage.values.find(at);
    return found != stage.values.end() ? found->second : valueAt(f, s - 1, at);
  }

  void runStage(CompiledFunc& f, size_t s, const Coordinates& at) {
    CompiledStage& stage = f.stages[s];
    // Funcs share their variables, and so their registers.
    llvm::SmallVector<std::pair<Register, Value>, 8> saved;
    for (size_t d = 0; d < f.variables.size(); ++d)
      saved.emplace_back(f.variables[d],
                         std::exchange(registers[f.variables[d]], {uint64_t(at[d])}));
    for (const auto& r : stage.domain) saved.emplace_back(r[0], registers[r[0]]);
    // What is kept must hold whoever asked first, so the asker's guard does not apply.
    Value asker = std::exchange(guard, Value{1});
    llvm::SaveAndRestore seen(f.visible, s);
    try {
      Evaluator::run(stage.bounds);
      runDomain(f, s, stage.domain.size());
    } catch (const Stop&) {
      if (asker.isTrue()) throw;
      throw Unsupported("whether the algorithm reads outside an input depends on the data");
    }
    guard = asker;
    for (const auto& [r, value] : saved) registers[r] = value;
  }

  void observe(const CompiledFunc& f, size_t s, bool isResumed) {
    if (observer == nullptr) return;
    observer->reach(f.func->stages[s], isResumed);
    for (Register r : f.variables) observer->assign(r, registers[r]);
    for (const auto& r : f.stages[s].domain) observer->assign(r[0], registers[r[0]]);
  }

  void runDomain(CompiledFunc& f, size_t s, size_t remaining) {
    CompiledStage& stage = f.stages[s];
    if (remaining > 0) {
      auto [variable, min, extent] = stage.domain[remaining - 1];
      Wide begin = concrete(min, i32, "a reduction's bound");
      for (Wide i = begin, end = begin + concrete(extent, i32, "a reduction's bound"); i < end;
           ++i) {
        registers[variable] = {uint64_t(i)};
        runDomain(f, s, remaining - 1);
      }
      return;
    }
    observe(f, s, false);
    Evaluator::run(stage.predicate);
    llvm::SaveAndRestore narrowed(guard,
                                  steering(registers[stage.condition], "a reduction's condition"));
    if (guard.isFalse()) return;
    Evaluator::run(stage.body);
    auto keep = [&](const Coordinates& at) {
      Value value = registers[stage.value];
      if (observer != nullptr) {
        observe(f, s, true);
        announce(stage.target, at, true);
        observer->complete(value);
      }
      if (!guard.isTrue())
        value = arithmetic.select(stage.target.type, guard, value, valueAt(f, s, at));
      if (stage.values.insert_or_assign(at, value).second && --cellBudget < 0)
        throw TooLarge("the algorithm needs more values than the interpreter holds");
    };
    forEachPlace(stage.target, 0, std::ref(keep));
    spend(8);
  }

  std::unordered_map<size_t, CompiledFunc> funcs;
};

} // namespace

Outcome runAlgorithm(const Function& function, const Inputs& inputs, const RunOptions& options) {
  return Demand(function, inputs, options).run();
}

} // namespace plumb::internal
