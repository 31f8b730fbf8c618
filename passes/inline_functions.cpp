// Writes each inlined func into its consumers, and drops the funcs that no output needs.
// Coordinates are simplified on the way, so that a chain of stencils shares its points. A long one
// is left for loops to compute. A stored func that is used as a coordinate is clamped to the values
// it can have, which is what lets bounds inference see them.

#include "ir/build.h"
#include "ir/limits.h"
#include "ir/walk.h"
#include "passes/analysis/bounds.h"
#include "passes/analysis/simplify.h"
#include "passes/analysis/stencils.h"
#include "passes/passes.h"

#include <ranges>

namespace plumb::internal {
namespace {

class Inliner {
public:
  Inliner(const Function& function, const PassContext& context)
      : function(function), context(context), chained(longStencilChains(function, context)) {}

  Expr expand(const Expr& e) {
    if (!e.readsMemory()) return e;
    if (auto found = done.find(e); found != done.end()) return found->second;
    if (++depth > limits::expressionDepth)
      throw LimitError(
          concat("inlining makes an expression more than ", limits::expressionDepth, " deep"));
    Expr result = e.is(Op::Read)
                      ? expandCall(e)
                      : mapOperands(e, [&](const Expr& operand) { return expand(operand); });
    --depth;
    done.emplace(e, result);
    return result;
  }

  Expr expandCoordinate(const Expr& e) { return clampCalls(simplify(expand(e))); }

private:
  Expr expandCall(const Expr& call) {
    std::vector<Expr> coordinates;
    for (const Expr& index : call.indices()) coordinates.push_back(expandCoordinate(index));
    Expr normal = read(call.accessed(), coordinates);
    const Func* func = function.func(call.accessed());
    if (func == nullptr || func->stages.size() > 1 || context.scheduleOf(func->name()).compute ||
        chained.contains(func->buffer))
      return normal;
    if (auto found = inlined.find(normal); found != inlined.end()) return found->second;
    if (inlined.size() >= limits::inlinedCalls)
      throw LimitError(concat("more than ", limits::inlinedCalls,
                              " calls would be inlined; give some funcs compute_root"));
    ExprMap<Expr> arguments;
    for (size_t d = 0; d < func->rank(); ++d) arguments[func->variables[d]] = coordinates[d];
    Expr value = expand(substitute(func->stages[0].value, arguments));
    return inlined[normal] = value;
  }

  Expr clampCalls(const Expr& e) {
    if (!e.readsMemory() || clamped.contains(e)) return e;
    if (auto found = clamping.find(e); found != clamping.end()) return found->second;
    Expr result = e.is(Op::Read)
                      ? e
                      : mapOperands(e, [&](const Expr& operand) { return clampCalls(operand); });
    if (e.is(Op::Read)) {
      Interval values = valuesOf(e.accessed());
      if (values.max) result = minimum(result, values.max);
      if (values.min) result = maximum(result, values.min);
    }
    clamped.insert(result);
    return clamping[e] = result;
  }

  Interval valuesOf(const Expr& buffer) {
    const Func* func = function.func(buffer);
    Type type = buffer.type();
    if (func == nullptr || func->stages.size() > 1 || !type.isInteger()) return {};
    Expr value = clampCalls(expand(func->stages[0].value));
    if (type == i32) {
      ExprMap<Interval> anywhere;
      for (const Expr& variable : func->variables) anywhere[variable] = {};
      return boundsOf(simplify(value), anywhere);
    }
    auto end = [&](std::optional<Wide> bound) {
      return bound && type.min() < *bound && *bound < type.max() ? constant(type, *bound) : Expr();
    };
    return {end(lowerBound(value)), end(upperBound(value))};
  }

  const Function& function;
  const PassContext& context;
  ExprSet chained;
  ExprMap<Expr> done, inlined, clamping;
  ExprSet clamped;
  int depth = 0;
};

} // namespace

Function inlineFunctions(const Function& function, const PassContext& context) {
  Inliner inliner(function, context);
  Function result{function.name, function.parameters, {}, std::nullopt};
  ExprSet needed;
  for (Func func : std::views::reverse(function.funcs)) {
    if (!needed.contains(func.buffer) && function.parameter(func.buffer) == nullptr) continue;
    for (Stage& stage : func.stages) {
      for (Expr& index : stage.indices) index = inliner.expandCoordinate(index);
      stage.value = inliner.expand(stage.value);
      stage.predicate = inliner.expand(stage.predicate);
      for (const Expr& e : expressionsOf(stage))
        for (const Expr& access : accessesIn(e)) needed.insert(access.accessed());
    }
    result.funcs.insert(result.funcs.begin(), std::move(func));
  }
  return result;
}

} // namespace plumb::internal
