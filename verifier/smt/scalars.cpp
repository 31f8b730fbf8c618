#include "verifier/smt/scalars.h"

#include "ir/semantics.h"

#include <bit>

namespace plumb::internal {
namespace {

Type unsignedOf(Type type) { return type.withKind(Type::UInt); }

/// A constant nearest 0, so that products of 64-bit constants still fit.
Term shrunk(Term a, Type type) {
  return a.is(TermKind::Const) ? wrap(a, type.withKind(Type::Int)) : a;
}

Term onBools(Op op, Term a, Term b) {
  switch (op) {
  case Op::And: return a && b;
  case Op::Or: return a || b;
  case Op::Not: return !a;
  case Op::Eq: return same(a, b);
  default: return !same(a, b);
  }
}

} // namespace

Term Scalars::lane(int lanes) {
  Term& symbol = laneSymbols[lanes];
  if (!symbol.exists()) symbol = terms.call(terms.declare({"lane", i32, 0, lanes - 1}), {});
  return symbol;
}

Term Scalars::primitive(Op op, Type result, Type operand, std::vector<Term> operands) {
  bool commutes = op == Op::Add || op == Op::Mul || op == Op::Fma || op == Op::Eq ||
                  op == Op::And || op == Op::Or || op == Op::Xor;
  if (commutes && operands[1]->id < operands[0]->id) std::swap(operands[0], operands[1]);
  TermNode node{.kind = TermKind::Primitive,
                .op = op,
                .type = result,
                .operand = operand,
                .min = result.min(),
                .max = result.max()};
  if (op == Op::And) node.max = std::min(operands[0]->max, operands[1]->max);
  if (op == Op::Or || op == Op::Xor)
    node.max =
        (Wide{1} << std::bit_width(uint64_t(std::max(operands[0]->max, operands[1]->max)))) - 1;
  if (op == Op::Shr && !result.isSigned()) node.max = std::min(node.max, operands[0]->max);
  node.operands = std::move(operands);
  return terms.intern(std::move(node));
}

Term Scalars::convert(Type to, Type from, Term a) {
  if (to == from) return a;
  if (from.isBool())
    return to.isFloat() ? ite(a, terms.scalar(to, fromFloat(to, 1)), terms.scalar(to, 0))
                        : wrap(ite(a, terms.number(1), terms.number(0)), to);
  if (to.isBool())
    return from.isFloat() ? !onFloats(Op::Eq, from, a, terms.scalar(from, 0)) : !isZero(a);
  if (from.isFloat()) return primitive(Op::Cast, to, from, {a});
  // An integer converts by its value, whatever its type.
  if (to.isFloat()) return primitive(Op::Cast, to, i64, {a});
  return from.isExact() && to.holds(from) ? a : wrap(a, to);
}

Term Scalars::select(Type type, Term condition, Term a, Term b) {
  Term chosen = ite(condition, a, b);
  return type.isInteger() && !type.isExact() ? wrap(chosen, type) : chosen;
}

Term Scalars::onFloats(Op op, Type type, Term a, Term b) {
  // All NaNs are one, so these hold of every float.
  if (op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Div) {
    Term identity = terms.scalar(type, fromFloat(type, op == Op::Add   ? -0.0
                                                       : op == Op::Sub ? 0.0
                                                                       : 1.0));
    if (b == identity) return a;
    if (a == identity && (op == Op::Add || op == Op::Mul)) return b;
  }
  if (op == Op::Pow && a == terms.scalar(type, fromFloat(type, 1))) return a;
  switch (op) {
  case Op::Min: return ite(onFloats(Op::Lt, type, a, b), a, b);
  case Op::Max: return ite(onFloats(Op::Lt, type, b, a), a, b);
  case Op::Mod: {
    Term whole = primitive(Op::Floor, type, type, {onFloats(Op::Div, type, a, b)});
    return onFloats(Op::Sub, type, a, onFloats(Op::Mul, type, b, whole));
  }
  case Op::Ne: return !onFloats(Op::Eq, type, a, b);
  case Op::Eq:
  case Op::Lt:
  case Op::Le: return primitive(op, boolType, type, {a, b});
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
  case Op::Atan2:
  case Op::Pow:
  case Op::TruncRem:
  case Op::Div: return primitive(op, type, type, {a, b});
  default: return primitive(op, type, type, {a});
  }
}

Term Scalars::bitwise(Op op, Type type, Term a, Term b) {
  Type plain = unsignedOf(type);
  if (a.is(TermKind::Const)) std::swap(a, b);
  if (a == b) return op == Op::Xor ? terms.number(0) : a;
  if (std::optional<Wide> mask = wrap(b, plain).constant()) {
    if (*mask == 0) return op == Op::And ? b : a;
    if (*mask == plain.max())
      return op == Op::And ? a : op == Op::Or ? b : onIntegers(Op::Not, type, a, a);
    if (op == Op::And && std::has_single_bit(uint64_t(*mask) + 1)) return a % (*mask + 1);
  }
  if (type == Type{Type::UInt, 1})
    return convert(type, boolType, onBools(op, !isZero(a), !isZero(b)));
  return wrap(primitive(op, plain, plain, {wrap(a, plain), wrap(b, plain)}), type);
}

Term Scalars::shift(Op op, Type type, Term a, Term amount) {
  Type plain = unsignedOf(type);
  amount = wrap(amount, plain);
  if (std::optional<Wide> known = amount.constant()) {
    if (*known >= type.bits) return terms.number(0);
    return op == Op::Shl ? wrap(a * (Wide{1} << *known), type) : a / (Wide{1} << *known);
  }
  return op == Op::Shl ? wrap(primitive(op, plain, plain, {wrap(a, plain), amount}), type)
                       : primitive(op, type, type, {a, amount});
}

Term Scalars::truncating(Op op, Type type, Term a, Term b) {
  Term zero = terms.number(0);
  Term one = terms.number(1);
  Term roundsUp = less(a, zero) && !isZero(a % b);
  auto where = [&](Term size) {
    return size.is(TermKind::Const) ? ite(roundsUp, one, zero) * size : ite(roundsUp, size, zero);
  };
  if (op == Op::TruncDiv)
    return ite(isZero(b + 1), wrap(a * -1, type), a / b + where(ite(less(b, zero), one * -1, one)));
  Term remainder = a % b - where(maximum(b, b * -1));
  negativeWhen[remainder] = roundsUp;
  return remainder;
}

Term Scalars::onIntegers(Op op, Type type, Term a, Term b) {
  auto inType = [&](Term value) { return type.isExact() ? value : wrap(value, type); };
  switch (op) {
  case Op::Add: return inType(a + b);
  case Op::Sub: return inType(a - b);
  case Op::Mul: return inType(type.isExact() ? a * b : shrunk(a, type) * shrunk(b, type));
  case Op::Div: return inType(a / b);
  case Op::Mod: return inType(a % b);
  case Op::TruncDiv:
  case Op::TruncRem: return truncating(op, type, a, b);
  case Op::Min: return minimum(a, b);
  case Op::Max: return maximum(a, b);
  case Op::And:
  case Op::Or:
  case Op::Xor: return bitwise(op, type, a, b);
  case Op::Not: return inType(a * -1 - 1);
  case Op::Shl:
  case Op::Shr: return shift(op, type, a, b);
  case Op::Eq: return same(a, b);
  case Op::Ne: return !same(a, b);
  case Op::Lt: return b.isFalse() && negativeWhen.contains(a) ? negativeWhen.at(a) : less(a, b);
  case Op::Le: return atMost(a, b);
  case Op::Abs: return wrap(maximum(a, a * -1), unsignedOf(type));
  default: throw std::logic_error("not an operator on integers");
  }
}

Term Scalars::constant(Type type, uint64_t bits) {
  bool isOddNaN = keepsNaNBits && type.isFloat() && fromRaw(type, bits) != bits;
  return isOddNaN ? fromSymbol(type, terms.number(bits)) : terms.scalar(type, bits);
}

Term Scalars::fromSymbol(Type type, Term symbol) {
  return symbolType(type) == type ? symbol
                                  : primitive(Op::Bitcast, type, unsignedOf(type), {symbol});
}

Term Scalars::bitsOf(Term value) {
  if (value.is(TermKind::Const)) return terms.number(value->value);
  if (auto found = floatBits.find(value); found != floatBits.end()) return found->second;
  Type type = value->type;
  Wide sign = Wide{1} << (type.bits - 1);
  auto is = [&](Op op) { return value.is(TermKind::Primitive) && value->op == op; };
  Term bits;
  if (value.is(TermKind::Ite)) {
    bits = ite(value[0], bitsOf(value[1]), bitsOf(value[2]));
  } else if (is(Op::Bitcast)) {
    bits = value[0];
  } else if (is(Op::Neg) || is(Op::Abs)) {
    bits = is(Op::Neg) ? wrap(bitsOf(value[0]) + sign, unsignedOf(type)) : bitsOf(value[0]) % sign;
  } else {
    Term& nan = computedNaNs[type.precision()];
    if (!nan.exists())
      nan = terms.call(terms.declare({"nan.sign", u8, 0, 1}), {}) * sign +
            terms.call(terms.declare({"nan", u64, fromFloat(type, NAN), sign - 1}), {});
    bits = ite(onFloats(Op::Eq, type, value, value),
               primitive(Op::Bitcast, unsignedOf(type), type, {value}), nan);
  }
  floatsByBits.try_emplace({bits->id, type.kind}, value);
  return floatBits[value] = bits;
}

Term Scalars::apply(Op op, Type result, Type operand, Term a, Term b) {
  if (op == Op::Uninterpreted) return primitive(op, u64, u64, {wrap(a, u64), wrap(b, u64)});
  if (keepsNaNBits && op == Op::Bitcast) {
    if (!result.isFloat()) return wrap(bitsOf(a), result);
    Term bits = wrap(a, unsignedOf(operand));
    if (bits.is(TermKind::Const)) return constant(result, uint64_t(bits->value));
    auto known = floatsByBits.find({bits->id, result.kind});
    return known != floatsByBits.end() && known->second->type == result ? known->second
                                                                        : fromSymbol(result, bits);
  }
  if (keepsNaNBits && op == Op::Neg && a.is(TermKind::Const))
    return constant(result, uint64_t(a->value) ^ uint64_t{1} << (result.bits - 1U));
  if (a.is(TermKind::Const) && b.is(TermKind::Const) &&
      (operand.isFloat() || result.isFloat() || !operand.isExact()))
    return terms.scalar(result,
                        compute(op, result, operand, uint64_t(a->value), uint64_t(b->value)).bits);
  if (op == Op::Cast) return convert(result, operand, a);
  if (op == Op::Bitcast && result.isFloat() && a.is(TermKind::Primitive) && a->op == Op::Bitcast &&
      a->operand == result)
    return a[0];
  if (op == Op::Bitcast && result.isFloat())
    return primitive(op, result, unsignedOf(operand), {wrap(a, unsignedOf(operand))});
  if (op == Op::Bitcast) return wrap(primitive(op, unsignedOf(result), operand, {a}), result);
  if (operand.isBool()) return onBools(op, a, b);
  return operand.isFloat() ? onFloats(op, operand, a, b) : onIntegers(op, operand, a, b);
}

} // namespace plumb::internal
