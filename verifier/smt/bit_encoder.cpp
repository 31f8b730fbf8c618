#include "verifier/smt/bit_encoder.h"

#include "verifier/smt/floats.h"

#include <algorithm>

namespace plumb::internal {
namespace {

struct Unbounded {};

/// An uninterpreted function takes its integers in one width, which any bounded term fits.
constexpr unsigned argumentWidth = 102;

unsigned widthOf(Term term) {
  if (term->min <= -TermNode::unbounded || term->max >= TermNode::unbounded) throw Unbounded{};
  unsigned width = 1;
  while (term->min < -(Wide{1} << (width - 1)) || term->max >= Wide{1} << (width - 1)) ++width;
  return width;
}

} // namespace

std::optional<std::vector<Z3_ast>> BitEncoder::assertions(std::span<const Term> formulas) {
  std::vector<Z3_ast> all;
  try {
    for (Term formula : formulas) all.push_back(encode(formula));
  } catch (const Unbounded&) {
    return std::nullopt;
  }
  all.insert(all.end(), ranges.begin(), ranges.end());
  return all;
}

Z3_ast BitEncoder::valueOf(Term term) {
  return term->type.isInteger() ? Z3_mk_bv2int(z3, low(term, 64), true) : encode(term);
}

Z3_ast BitEncoder::number(Wide value, unsigned width) {
  Z3_ast size =
      Z3_mk_numeral(z3, toString(value < 0 ? -value : value).c_str(), Z3_mk_bv_sort(z3, width));
  return value < 0 ? Z3_mk_bvneg(z3, size) : size;
}

Z3_ast BitEncoder::resized(Z3_ast bits, unsigned width, bool isSigned) {
  unsigned has = Z3_get_bv_sort_size(z3, Z3_get_sort(z3, bits));
  if (width <= has) return width == has ? bits : Z3_mk_extract(z3, width - 1, 0, bits);
  return (isSigned ? Z3_mk_sign_ext : Z3_mk_zero_ext)(z3, width - has, bits);
}

Z3_ast BitEncoder::encode(Term term) {
  return low(term, term->type.isInteger() ? widthOf(term) : 0);
}

Z3_ast BitEncoder::low(Term term, unsigned width) {
  if (auto found = encoded.find({term->id, width}); found != encoded.end()) return found->second;
  bool isNarrower = width > 0 && term->min > -TermNode::unbounded &&
                    term->max < TermNode::unbounded && widthOf(term) < width;
  Z3_ast result = isNarrower ? resized(encode(term), width) : translate(term, width);
  return encoded[{term->id, width}] = result;
}

Z3_ast BitEncoder::uninterpreted(Term term) {
  std::vector<Z3_sort> sorts;
  std::vector<Z3_ast> values;
  for (Term argument : term->operands) {
    values.push_back(argument->type.isInteger() ? resized(encode(argument), argumentWidth)
                                                : encode(argument));
    sorts.push_back(Z3_get_sort(z3, values.back()));
  }
  Type type = term->type;
  Z3_sort sort = type.isBool()    ? Z3_mk_bool_sort(z3)
                 : type.isFloat() ? floatSort(z3, type)
                                  : Z3_mk_bv_sort(z3, widthOf(term));
  Z3_func_decl function = Z3_mk_func_decl(z3, Z3_mk_string_symbol(z3, functionName(term).c_str()),
                                          sorts.size(), sorts.data(), sort);
  Z3_ast result = Z3_mk_app(z3, function, values.size(), values.data());
  if (type.isInteger()) {
    ranges.push_back(Z3_mk_bvsle(z3, number(term->min, widthOf(term)), result));
    ranges.push_back(Z3_mk_bvsle(z3, result, number(term->max, widthOf(term))));
  }
  return result;
}

/// Euclidean, and 0 for a zero divisor.
Z3_ast BitEncoder::quotientOrRemainder(Term term, unsigned width) {
  unsigned roomy = std::max(widthOf(term[0]), widthOf(term[1])) + 1;
  Z3_ast a = low(term[0], roomy);
  Z3_ast b = low(term[1], roomy);
  Z3_ast zero = number(0, roomy);
  Z3_ast isNegative = Z3_mk_bvslt(z3, a, zero);
  Z3_ast dividesByNegative = Z3_mk_bvslt(z3, b, zero);
  // For a < 0, floor(a / d) is ~(~a / d), and the remainder is d + ~(~a % d).
  Z3_ast dividend = Z3_mk_ite(z3, isNegative, Z3_mk_bvnot(z3, a), a);
  Z3_ast divisor = Z3_mk_ite(z3, dividesByNegative, Z3_mk_bvneg(z3, b), b);
  bool isQuotient = term.is(TermKind::Div);
  Z3_ast plain = (isQuotient ? Z3_mk_bvudiv : Z3_mk_bvurem)(z3, dividend, divisor);
  Z3_ast result = Z3_mk_ite(
      z3, isNegative, Z3_mk_bvadd(z3, isQuotient ? zero : divisor, Z3_mk_bvnot(z3, plain)), plain);
  if (isQuotient) result = Z3_mk_ite(z3, dividesByNegative, Z3_mk_bvneg(z3, result), result);
  return resized(Z3_mk_ite(z3, Z3_mk_eq(z3, b, zero), zero, result), width);
}

Z3_ast BitEncoder::primitive(Term term, unsigned width) {
  Type type = term->type;
  if (isBeyondSolver(term))
    return type.isInteger() ? resized(uninterpreted(term), width) : uninterpreted(term);
  if (term->operand.isFloat()) {
    std::vector<Z3_ast> operands;
    for (Term operand : term->operands) operands.push_back(encode(operand));
    return type.isInteger() ? resized(floatToBits(z3, term, operands[0]), width, type.isSigned())
                            : floatPrimitive(z3, term, operands);
  }
  auto onBits = [&](auto operation) {
    return resized(operation(z3, low(term[0], type.bits), low(term[1], type.bits)), width,
                   type.isSigned());
  };
  switch (term->op) {
  case Op::And: return onBits(Z3_mk_bvand);
  case Op::Or: return onBits(Z3_mk_bvor);
  case Op::Xor: return onBits(Z3_mk_bvxor);
  case Op::Shl: return onBits(Z3_mk_bvshl);
  case Op::Shr: return onBits(type.isSigned() ? Z3_mk_bvashr : Z3_mk_bvlshr);
  case Op::Bitcast: return Z3_mk_fpa_to_fp_bv(z3, low(term[0], type.bits), floatSort(z3, type));
  default:
    return Z3_mk_fpa_to_fp_signed(z3, Z3_mk_fpa_rne(z3), low(term[0], widthOf(term[0]) + 1),
                                  floatSort(z3, type));
  }
}

Z3_ast BitEncoder::translate(Term term, unsigned width) {
  switch (term->kind) {
  case TermKind::Const:
    if (term->type.isBool()) return term.isTrue() ? Z3_mk_true(z3) : Z3_mk_false(z3);
    return term->type.isFloat() ? floatConstant(z3, term->type, uint64_t(term->value))
                                : number(term->value, width);
  case TermKind::Apply:
    return width == 0 ? uninterpreted(term) : resized(uninterpreted(term), width);
  case TermKind::Sum: {
    Z3_ast sum = number(term->value, width);
    for (size_t i = 0; i < term->operands.size(); ++i) {
      Wide factor = term->coefficients[i];
      Z3_ast part =
          Z3_mk_bvmul(z3, number(factor < 0 ? -factor : factor, width), low(term[i], width));
      sum = (factor < 0 ? Z3_mk_bvsub : Z3_mk_bvadd)(z3, sum, part);
    }
    return sum;
  }
  case TermKind::Mul: return Z3_mk_bvmul(z3, low(term[0], width), low(term[1], width));
  case TermKind::Div:
  case TermKind::Mod: return quotientOrRemainder(term, width);
  case TermKind::Min:
  case TermKind::Max: {
    unsigned common = std::max(widthOf(term[0]), widthOf(term[1]));
    Z3_ast takesFirst = (term.is(TermKind::Min) ? Z3_mk_bvsle : Z3_mk_bvsge)(
        z3, low(term[0], common), low(term[1], common));
    return Z3_mk_ite(z3, takesFirst, low(term[0], width), low(term[1], width));
  }
  case TermKind::Wrap:
    return resized(low(term[0], std::min<unsigned>(width, term->type.bits)), width,
                   term->type.isSigned());
  case TermKind::Ite:
    return Z3_mk_ite(z3, encode(term[0]), low(term[1], width), low(term[2], width));
  case TermKind::AtMostZero: return Z3_mk_bvsle(z3, encode(term[0]), number(0, widthOf(term[0])));
  case TermKind::IsZero: return Z3_mk_eq(z3, encode(term[0]), number(0, widthOf(term[0])));
  case TermKind::Same: return Z3_mk_eq(z3, encode(term[0]), encode(term[1]));
  case TermKind::Not: return Z3_mk_not(z3, encode(term[0]));
  case TermKind::And: {
    std::vector<Z3_ast> conditions;
    for (Term condition : term->operands) conditions.push_back(encode(condition));
    return Z3_mk_and(z3, conditions.size(), conditions.data());
  }
  case TermKind::Primitive: return primitive(term, width);
  }
  return nullptr;
}

} // namespace plumb::internal
