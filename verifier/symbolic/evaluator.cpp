#include "verifier/symbolic/evaluator.h"

#include <algorithm>

#include "ir/error.h"
#include "ir/limits.h"
#include "ir/overflow.h"

namespace plumb::internal {

Term refines(const Symbolic& after, const Symbolic& before) {
  return implies(!before.flawed, !after.flawed && same(after.value, before.value));
}

Term contains(Terms& terms, const TermBox& box, std::span<const Term> point) {
  Term inside = terms.truth(true);
  for (size_t d = 0; d < box.size(); ++d) inside = inside && box[d].contains(point[d]);
  return inside;
}

Term fitsIn(Type type, Term value) {
  Terms& terms = *value->owner;
  return TermInterval{terms.number(type.min()), terms.number(type.max())}.contains(value);
}

Term hasFewTrips(Term begin, Term end) {
  // Of a loop that always has more, it would make any claim true.
  Term few = less(end, begin + limits::loopTrips);
  return few.isFalse() ? !few : few;
}

Term loopSymbol(Terms& terms, const Expr& variable, Wide begin, Wide end) {
  Type type = variable.type();
  Wide least = std::clamp(begin, type.min(), type.max());
  return terms.call(
      terms.declare({variable.name(), type, least, std::clamp(end - 1, least, type.max())}), {});
}

TermBox boxOf(const SymbolicArgument& argument) {
  TermBox box;
  for (const SymbolicArgument::Dimension& d : argument.dimensions)
    box.push_back({d.min, d.min + d.extent - 1});
  return box;
}

SymbolicEvaluator::SymbolicEvaluator(Prover& prover, const Function& function)
    : prover(prover), terms(prover.terms), function(function), never(terms.truth(false)) {
  auto bindPart = [&](const Expr& e, Term value) {
    if (e.is(Op::Var)) bind(e, value);
  };
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    const SymbolicArgument& argument = prover.arguments[i];
    bindPart(parameter.symbol, argument.value);
    for (size_t d = 0; d < parameter.dimensions.size(); ++d) {
      bindPart(parameter.dimensions[d].min, argument.dimensions[d].min);
      bindPart(parameter.dimensions[d].extent, argument.dimensions[d].extent);
      bindPart(parameter.dimensions[d].stride, argument.dimensions[d].stride);
    }
  }
}

void SymbolicEvaluator::bind(const Expr& variable, Symbolic value) {
  if (!variables.insert_or_assign(variable, value).second) forgetShared();
}

Symbolic SymbolicEvaluator::evaluateAt(const Expr& e, std::span<const Expr> names,
                                       std::span<const Term> values) {
  ExprMap<Symbolic> outer = std::exchange(shared, {});
  std::vector<Symbolic> saved;
  saved.reserve(names.size());
  for (size_t i = 0; i < names.size(); ++i)
    saved.push_back(std::exchange(variables[names[i]], sound(values[i])));
  Symbolic result = evaluate(e);
  for (size_t i = names.size(); i-- > 0;) variables[names[i]] = saved[i];
  shared = std::move(outer);
  return result;
}

Symbolic SymbolicEvaluator::access(const Expr& e) {
  throw Unproved{
      concat("'", e.accessed().name(), "' is read where the method needs a plain value")};
}

Term SymbolicEvaluator::address(const Expr& buffer) {
  throw Unproved{concat("the address of '", buffer.name(), "' is taken")};
}

Symbolic SymbolicEvaluator::evaluate(const Expr& e) {
  if (e.is(Op::Const)) return sound(prover.scalars.constant(e.type(), e.bits()));
  if (e.isSymbol()) {
    auto found = variables.find(e);
    if (found == variables.end() || !found->second.value.exists())
      throw Unproved{concat("a hint names '", e.name(), "', which is not bound there")};
    return found->second;
  }
  if (auto found = shared.find(e); found != shared.end()) return found->second;
  Symbolic result = compute(e);
  if (Overflow overflow = function.overflowOf(e); overflow != Overflow::AssumedAbsent)
    result = overflowing(result, e.type().element(), overflow);
  else if (e.type().isExact() && function.rules.overflow == Overflow::AssumedAbsent)
    result.value = exactResult(e, result);
  return shared[e] = result;
}

/// Poison may have any value. With the wrapped one, the two sides' terms are the same.
Symbolic SymbolicEvaluator::overflowing(Symbolic exact, Type type, Overflow overflow) {
  return {wrap(exact.value, type),
          overflow == Overflow::Poison ? exact.flawed || !fitsIn(type, exact.value) : exact.flawed};
}

Symbolic SymbolicEvaluator::compute(const Expr& e) {
  if (e.isAccess()) return access(e);
  if (e.is(Op::Address)) return sound(address(e[0]));
  if (auto factors = factorsTestedBy(e)) {
    Symbolic a = evaluate(factors->first);
    Symbolic b = evaluate(factors->second);
    Type type = factors->first.type();
    return {!fitsIn(type, wrap(a.value, type) * wrap(b.value, type)), a.flawed || b.flawed};
  }
  if (Expr tested = operationTestedBy(e)) {
    Symbolic a = evaluate(tested[0]);
    Symbolic b = evaluate(tested[1]);
    Term x = wrap(a.value, tested.type());
    Term y = wrap(b.value, tested.type());
    return {!fitsIn(tested.type(), tested.is(Op::Mul)   ? x * y
                                   : tested.is(Op::Add) ? x + y
                                                        : x - y),
            a.flawed || b.flawed};
  }
  Scalars& scalars = prover.scalars;
  Type type = e.type().element();
  Symbolic a = evaluate(e[0]);
  Symbolic b = e.operands().size() > 1 ? evaluate(e[1]) : a;
  Term flawed = a.flawed || b.flawed;
  switch (e.op()) {
  case Op::Broadcast: return a;
  case Op::Ramp: {
    Term value = a.value + b.value * scalars.lane(e.type().lanes);
    return {type.isExact() ? value : wrap(value, type), flawed};
  }
  case Op::PoisonIf: return {b.value, flawed || a.value};
  case Op::Fma: {
    Symbolic c = evaluate(e[2]);
    return {scalars.fusedMultiplyAdd(type, a.value, b.value, c.value), flawed || c.flawed};
  }
  case Op::Select: {
    Symbolic otherwise = evaluate(e[2]);
    return {scalars.select(type, a.value, b.value, otherwise.value),
            a.flawed || ite(a.value, b.flawed, otherwise.flawed)};
  }
  case Op::Shl:
  case Op::Shr:
    flawed = flawed || atMost(terms.number(type.bits), wrap(b.value, type.withKind(Type::UInt)));
    [[fallthrough]];
  default: return {scalars.apply(e.op(), type, e[0].type().element(), a.value, b.value), flawed};
  }
}

} // namespace plumb::internal
