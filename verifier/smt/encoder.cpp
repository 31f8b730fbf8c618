#include "verifier/smt/encoder.h"

#include "ir/error.h"
#include "verifier/smt/floats.h"

#include <algorithm>
#include <array>

namespace plumb::internal {
namespace {

bool dividesBySymbol(Term term) {
  return (term.is(TermKind::Div) || term.is(TermKind::Mod)) && !term[1].is(TermKind::Const);
}

/// In its first two operands. Terms are sorted by age, which equal ones need not share.
bool commutes(Op op) { return op == Op::Add || op == Op::Mul || op == Op::Fma; }

} // namespace

Z3_sort Encoder::sortOf(Type type) {
  if (type.isBool()) return Z3_mk_bool_sort(z3);
  if (!type.isFloat() || !exact) return Z3_mk_int_sort(z3);
  return floatSort(z3, type);
}

Z3_ast Encoder::number(Wide value) {
  return i64.holds(value) ? Z3_mk_int64(z3, int64_t(value), sortOf(i64))
                          : Z3_mk_numeral(z3, toString(value).c_str(), sortOf(i64));
}

Z3_ast Encoder::floatNumber(Type type, uint64_t bits) {
  return exact ? floatConstant(z3, type, bits) : number(bits);
}

Z3_ast Encoder::uninterpreted(const std::string& name, Type result,
                              std::span<const Term> arguments) {
  std::vector<Z3_sort> sorts;
  std::vector<Z3_ast> values;
  for (Term argument : arguments) {
    sorts.push_back(sortOf(argument->type));
    values.push_back(encode(argument));
  }
  Z3_func_decl function = Z3_mk_func_decl(z3, Z3_mk_string_symbol(z3, name.c_str()), sorts.size(),
                                          sorts.data(), sortOf(result));
  return Z3_mk_app(z3, function, values.size(), values.data());
}

Z3_ast Encoder::encode(Term term) {
  if (auto found = encoded.find(term); found != encoded.end()) return found->second;
  Z3_ast result = translate(term);
  if (result == nullptr)
    throw Unsupported(
        concat("Z3 could not take a term: ", Z3_get_error_msg(z3, Z3_get_error_code(z3))));
  return encoded[term] = result;
}

Z3_ast Encoder::translate(Term term) {
  std::vector<Z3_ast> in;
  for (Term operand : term->operands) in.push_back(encode(operand));
  auto plus = [&](Z3_ast a, Wide n) {
    return n == 0 ? a : Z3_mk_add(z3, 2, std::array{a, number(n)}.data());
  };
  switch (term->kind) {
  case TermKind::Const:
    if (term->type.isBool()) return term.isTrue() ? Z3_mk_true(z3) : Z3_mk_false(z3);
    return term->type.isFloat() ? floatNumber(term->type, uint64_t(term->value))
                                : number(term->value);
  case TermKind::Apply: return uninterpreted(functionName(term), term->type, term->operands);
  case TermKind::Sum:
    for (size_t i = 0; i < in.size(); ++i)
      if (term->coefficients[i] != 1)
        in[i] = Z3_mk_mul(z3, 2, std::array{number(term->coefficients[i]), in[i]}.data());
    if (term->value != 0) in.push_back(number(term->value));
    return in.size() == 1 ? in[0] : Z3_mk_add(z3, in.size(), in.data());
  case TermKind::Mul:
    return exact ? Z3_mk_mul(z3, 2, in.data()) : uninterpreted("times", i64, term->operands);
  case TermKind::Div:
  case TermKind::Mod:
    if (dividesBySymbol(term))
      return uninterpreted(term.is(TermKind::Div) ? "quotient" : "remainder", i64, term->operands);
    return term.is(TermKind::Div) ? Z3_mk_div(z3, in[0], in[1]) : Z3_mk_mod(z3, in[0], in[1]);
  case TermKind::Min: return Z3_mk_ite(z3, Z3_mk_le(z3, in[0], in[1]), in[0], in[1]);
  case TermKind::Max: return Z3_mk_ite(z3, Z3_mk_le(z3, in[0], in[1]), in[1], in[0]);
  case TermKind::Wrap:
    return plus(Z3_mk_mod(z3, plus(in[0], -term->type.min()), number(Wide{1} << term->type.bits)),
                term->type.min());
  case TermKind::Ite: return Z3_mk_ite(z3, in[0], in[1], in[2]);
  case TermKind::AtMostZero: return Z3_mk_le(z3, in[0], number(0));
  case TermKind::IsZero: return Z3_mk_eq(z3, in[0], number(0));
  case TermKind::Same: return Z3_mk_eq(z3, in[0], in[1]);
  case TermKind::Not: return Z3_mk_not(z3, in[0]);
  case TermKind::And: return Z3_mk_and(z3, in.size(), in.data());
  case TermKind::Primitive:
    if (exact && !isBeyondSolver(term)) return exactPrimitive(term, in);
    return uninterpreted(functionName(term), term->type, term->operands);
  }
  return nullptr;
}

Z3_ast Encoder::exactPrimitive(Term term, std::span<const Z3_ast> in) {
  Type type = term->type;
  if (term->operand.isFloat())
    return type.isInteger() ? Z3_mk_bv2int(z3, floatToBits(z3, term, in[0]), type.isSigned())
                            : floatPrimitive(z3, term, in);
  auto onBits = [&](auto operation) {
    return Z3_mk_bv2int(
        z3, operation(z3, Z3_mk_int2bv(z3, type.bits, in[0]), Z3_mk_int2bv(z3, type.bits, in[1])),
        type.isSigned());
  };
  // Enough for every `i64` and every `u64`.
  constexpr unsigned convertedBits = 65;
  switch (term->op) {
  case Op::And: return onBits(Z3_mk_bvand);
  case Op::Or: return onBits(Z3_mk_bvor);
  case Op::Xor: return onBits(Z3_mk_bvxor);
  case Op::Shl: return onBits(Z3_mk_bvshl);
  case Op::Shr: return onBits(type.isSigned() ? Z3_mk_bvashr : Z3_mk_bvlshr);
  case Op::Bitcast: return Z3_mk_fpa_to_fp_bv(z3, Z3_mk_int2bv(z3, type.bits, in[0]), sortOf(type));
  default:
    return Z3_mk_fpa_to_fp_signed(z3, Z3_mk_fpa_rne(z3), Z3_mk_int2bv(z3, convertedBits, in[0]),
                                  sortOf(type));
  }
}

/// Signs, units, and monotonicity between two products that share a factor.
void Encoder::addLemmas(Term product, std::vector<Z3_ast>& lemmas) {
  // Their number grows with the square of the products'.
  options.checkDeadline();
  Term zero = product->owner->number(0);
  auto add = [&](Term lemma) { lemmas.push_back(encode(lemma)); };
  lemmas.push_back(Z3_mk_eq(z3, encode(product),
                            uninterpreted("times", i64, std::array{product[1], product[0]})));
  // `p` is x * shared, and `q` is y * shared.
  auto compare = [&](Term shared, Term x, Term p, Term y, Term q) {
    add(implies(same(x, y), same(p, q)));
    for (int sign : {1, -1}) {
      Term size = shared * sign;
      add(implies(atMost(zero, size) && less(x, y), atMost(p * sign + size, q * sign)));
      add(implies(atMost(zero, size) && less(y, x), atMost(q * sign + size, p * sign)));
    }
  };
  for (size_t i = 0; i < 2; ++i) {
    compare(product[i], product[1 - i], product, zero, zero);
    for (int unit : {1, -1})
      add(implies(isZero(product[1 - i] - unit), same(product, product[i] * unit)));
    for (Term other : products)
      for (size_t j = 0; j < 2; ++j)
        for (int sign : {1, -1})
          if (other[j] == product[i])
            compare(product[i], product[1 - i], product, other[1 - j] * sign, other * sign);
  }
  products.push_back(product);
}

void Encoder::bringIntoScope(Term term, std::vector<Z3_ast>& lemmas) {
  if (term.is(TermKind::Const) || !scopeSet.insert(term).second) return;
  inScope.push_back(term);
  for (Term operand : term->operands) bringIntoScope(operand, lemmas);
  bool isOpaque = term.is(TermKind::Apply) || term.is(TermKind::Primitive) ||
                  term.is(TermKind::Mul) || dividesBySymbol(term);
  // Terms are folded by their ranges, so Z3 must know them wherever it could not work them out.
  if (isOpaque && term->type.isInteger()) {
    if (term->min > -TermNode::unbounded)
      lemmas.push_back(Z3_mk_ge(z3, encode(term), number(term->min)));
    if (term->max < TermNode::unbounded)
      lemmas.push_back(Z3_mk_le(z3, encode(term), number(term->max)));
  }
  if (term.is(TermKind::Mul) && !exact) newProducts.push_back(term);
  if (!exact && term.is(TermKind::Primitive) && commutes(term->op)) {
    std::vector<Term> swapped = term->operands;
    std::swap(swapped[0], swapped[1]);
    lemmas.push_back(
        Z3_mk_eq(z3, encode(term), uninterpreted(functionName(term), term->type, swapped)));
  }
  if (!dividesBySymbol(term)) return;
  Term a = term[0];
  Term b = term[1];
  Term definition = ite(isZero(b), isZero(a / b) && isZero(a % b),
                        same(a, b * (a / b) + a % b) && less(a % b, maximum(b, b * -1)));
  bringIntoScope(definition, lemmas);
  lemmas.push_back(encode(definition));
}

std::vector<Z3_ast> Encoder::assertions(Term formula) {
  std::vector<Z3_ast> all{encode(formula)};
  bringIntoScope(formula, all);
  return all;
}

std::vector<Z3_ast> Encoder::productLemmas() {
  std::vector<Z3_ast> lemmas;
  for (Term product : std::exchange(newProducts, {})) addLemmas(product, lemmas);
  return lemmas;
}

void Encoder::forgetSince(size_t mark) {
  for (; inScope.size() > mark; inScope.pop_back()) scopeSet.erase(inScope.back());
  for (std::vector<Term>* list : {&products, &newProducts})
    std::erase_if(*list, [&](Term product) { return !scopeSet.contains(product); });
}

bool Encoder::isApproximate() const {
  return std::ranges::any_of(inScope, [&](Term term) {
    return exact ? isBeyondSolver(term)
                 : term.is(TermKind::Mul) || term.is(TermKind::Primitive) || term->type.isFloat();
  });
}

} // namespace plumb::internal
