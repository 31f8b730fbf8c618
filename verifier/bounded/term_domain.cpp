#include "verifier/bounded/term_domain.h"

#include "ir/error.h"
#include "verifier/symbolic/evaluator.h"

#include <algorithm>

namespace plumb::internal {
namespace {

constexpr Wide mostCases = 4096;

} // namespace

Term TermDomain::termOf(Type type, Value value) {
  return value.isSymbolic() ? terms.withId(value.term) : scalars.constant(type, value.bits);
}

Value TermDomain::valueOf(Term term) {
  return term.is(TermKind::Const) ? Value{uint64_t(term->value)} : Value{0, term->id};
}

Value TermDomain::apply(Op op, Type result, Type operand, std::span<const Value> operands) {
  Term last = termOf(operand, operands.back());
  if (op == Op::Fma)
    return valueOf(scalars.fusedMultiplyAdd(result, termOf(operand, operands[0]),
                                            termOf(operand, operands[1]), last));
  if (op == Op::Select)
    return valueOf(
        scalars.select(result, termOf(boolType, operands[0]), termOf(operand, operands[1]), last));
  Term value = scalars.apply(op, result, operand, termOf(operand, operands[0]), last);
  if (!result.isExact() || (result.holds(value->min) && result.holds(value->max)))
    return valueOf(value);
  // Other operators give values of their type already, or nothing that is known to be sound.
  if (op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Div)
    noOverflow.push_back(implies(termOf(boolType, *guard), fitsIn(result, value)));
  return valueOf(wrap(value, result));
}

std::pair<Value, Value> TermDomain::applyWrapping(Op op, Type type, Value a, Value b) {
  Term exact = scalars.apply(op, type, type, termOf(type, a), termOf(type, b));
  return {valueOf(wrap(exact, type)), valueOf(!fitsIn(type, exact))};
}

std::pair<Term, Value> TermDomain::fresh(const std::string& name, Type type) {
  Term symbol = terms.fresh(name, scalars.symbolType(type));
  return {symbol, valueOf(scalars.fromSymbol(type, symbol))};
}

Value TermDomain::same(Type type, Value a, Value b) {
  return valueOf(internal::same(termOf(type, a), termOf(type, b)));
}

/// A flat index is a sum of a few narrow parts with large strides, so it is the parts that vary.
std::vector<SymbolicDomain::Case> TermDomain::enumerate(Type type, std::span<const Value> values) {
  std::vector<Term> parts;
  Wide count = 1;
  for (Value value : values) {
    Term term = termOf(type, value);
    for (Term part : term.is(TermKind::Sum) ? term->operands : std::vector{term}) {
      if (std::ranges::count(parts, part) > 0) continue;
      parts.push_back(part);
      count *= std::min(part->max - part->min, mostCases) + 1;
      if (count > mostCases)
        throw Unsupported(
            concat("an address depends on the data in more than ", toString(mostCases), " ways"));
    }
  }

  std::vector<Case> cases;
  for (Wide number = 0; number < count; ++number) {
    TermMap<Term> chosen;
    Term condition = terms.truth(true);
    Wide rest = number;
    for (Term part : parts) {
      Wide size = part->max - part->min + 1;
      chosen[part] = terms.number(part->min + rest % size);
      condition = condition && isZero(part - chosen[part]);
      rest /= size;
    }
    Case& added = cases.emplace_back(Case{valueOf(condition), {}});
    for (Value value : values)
      added.values.push_back(int64_t(substitute(termOf(type, value), chosen)->value));
  }
  return cases;
}

Value TermDomain::answer(size_t number, Type type) {
  if (undefUses && number == undefAnswer(type)) number += ++*undefUses << 16U;
  Term& symbol = answers[number];
  // The sides can differ in type here only if their calls differ, which is seen anyway.
  if (!symbol.exists() || symbol->type != scalars.symbolType(type))
    symbol = fresh("answer", type).first;
  return valueOf(scalars.fromSymbol(type, symbol));
}

Value TermDomain::address(int storage) {
  Term& symbol = addresses[storage];
  if (!symbol.exists()) symbol = terms.call(terms.declare({"address", u64, 1, Wide{1} << 48U}), {});
  return valueOf(symbol);
}

} // namespace plumb::internal
