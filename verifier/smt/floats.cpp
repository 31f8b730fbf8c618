#include "verifier/smt/floats.h"

#include "ir/error.h"
#include "ir/semantics.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cmath>

namespace plumb::internal {

Z3_sort floatSort(Z3_context z3, Type type) {
  return Z3_mk_fpa_sort(z3, type.bits - type.precision(), type.precision());
}

Z3_ast floatConstant(Z3_context z3, Type type, uint64_t bits) {
  return Z3_mk_fpa_to_fp_bv(z3, Z3_mk_unsigned_int64(z3, bits, Z3_mk_bv_sort(z3, type.bits)),
                            floatSort(z3, type));
}

Z3_ast floatPrimitive(Z3_context z3, Term term, std::span<const Z3_ast> operands) {
  Z3_ast nearest = Z3_mk_fpa_rne(z3);
  Z3_ast a = operands.front();
  Z3_ast b = operands.back();
  switch (term->op) {
  case Op::Add: return Z3_mk_fpa_add(z3, nearest, a, b);
  case Op::Sub: return Z3_mk_fpa_sub(z3, nearest, a, b);
  case Op::Mul: return Z3_mk_fpa_mul(z3, nearest, a, b);
  case Op::Div: return Z3_mk_fpa_div(z3, nearest, a, b);
  case Op::Fma: return Z3_mk_fpa_fma(z3, nearest, a, operands[1], b);
  case Op::Eq: return Z3_mk_fpa_eq(z3, a, b);
  case Op::Lt: return Z3_mk_fpa_lt(z3, a, b);
  case Op::Le: return Z3_mk_fpa_leq(z3, a, b);
  case Op::Neg: return Z3_mk_fpa_neg(z3, a);
  case Op::Abs: return Z3_mk_fpa_abs(z3, a);
  case Op::Sqrt: return Z3_mk_fpa_sqrt(z3, nearest, a);
  case Op::Floor: return Z3_mk_fpa_round_to_integral(z3, Z3_mk_fpa_rtn(z3), a);
  case Op::Ceil: return Z3_mk_fpa_round_to_integral(z3, Z3_mk_fpa_rtp(z3), a);
  case Op::Cast: return Z3_mk_fpa_to_fp_float(z3, nearest, a, floatSort(z3, term->type));
  default: throw std::logic_error("not an operator on floats");
  }
}

Z3_ast floatToBits(Z3_context z3, Term conversion, Z3_ast operand) {
  Type to = conversion->type;
  Type from = conversion->operand;
  auto bits = [&](Wide value) {
    return Z3_mk_unsigned_int64(z3, uint64_t(value), Z3_mk_bv_sort(z3, to.bits));
  };
  Z3_ast isNaN = Z3_mk_fpa_is_nan(z3, operand);
  if (conversion->op == Op::Bitcast)
    return Z3_mk_ite(z3, isNaN, bits(fromFloat(from, NAN)), Z3_mk_fpa_to_ieee_bv(z3, operand));
  // Both limits are powers of two or 0, so the floats are exact, or infinite.
  Z3_ast low = floatConstant(z3, from, fromFloat(from, double(to.min())));
  Z3_ast high = floatConstant(z3, from, fromFloat(from, double(to.max() + 1)));
  Z3_ast inside = (to.isSigned() ? Z3_mk_fpa_to_sbv : Z3_mk_fpa_to_ubv)(z3, Z3_mk_fpa_rtz(z3),
                                                                        operand, to.bits);
  Z3_ast saturated =
      Z3_mk_ite(z3, Z3_mk_fpa_leq(z3, operand, low), bits(to.min()),
                Z3_mk_ite(z3, Z3_mk_fpa_geq(z3, operand, high), bits(to.max()), inside));
  return Z3_mk_ite(z3, isNaN, bits(0), saturated);
}

bool isBeyondSolver(Term term) {
  return isLibraryFunction(term->op) || term->op == Op::TruncRem || term->op == Op::Uninterpreted;
}

std::string functionName(Term term) {
  if (term.is(TermKind::Primitive))
    return concat("op", int(term->op), '.', term->operand.str(), '.', term->type.str());
  std::string name = term->owner->symbolOf(term).name;
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c) && c != '.'; }, '_');
  return concat(!name.empty() && llvm::isAlpha(name[0]) ? "" : "v", name, '!',
                toString(term->value));
}

} // namespace plumb::internal
