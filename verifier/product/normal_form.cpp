#include "verifier/product/normal_form.h"

#include "ir/semantics.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <cmath>

namespace plumb::internal::product {
namespace {

bool isOlder(Term a, Term b) { return a->id < b->id; }

bool isBitwise(Term term) {
  return term.is(TermKind::Primitive) &&
         (term->op == Op::And || term->op == Op::Or || term->op == Op::Xor);
}

/// The operands of `term`, and of those of its operands that are like it.
void addLeaves(Term term, Term like, std::vector<Term>& leaves) {
  if (term->kind != like->kind || term->op != like->op || term->type != like->type)
    return leaves.push_back(term);
  for (Term operand : term->operands) addLeaves(operand, like, leaves);
}

/// Each with its coefficient. The constant's is null.
std::vector<std::pair<Term, Wide>> addendsOf(Term term) {
  if (!term.is(TermKind::Sum) && !term.is(TermKind::Const)) return {{term, 1}};
  std::vector<std::pair<Term, Wide>> addends;
  if (term->value != 0) addends.emplace_back(Term(), term->value);
  for (auto [atom, coefficient] : llvm::zip(term->operands, term->coefficients))
    addends.emplace_back(atom, coefficient);
  return addends;
}

Term withSharedPartOut(Term choice) {
  Term shared = choice->owner->number(0);
  auto others = addendsOf(choice[2]);
  for (const auto& addend : addendsOf(choice[1]))
    if (addend.first.exists() && llvm::is_contained(others, addend))
      shared = shared + addend.first * addend.second;
  if (shared.isFalse()) return choice;
  Term rest = choice[2] - shared;
  if (rest.is(TermKind::Const)) shared = choice[2];
  return shared + ite(choice[0], choice[1] - shared, choice[2] - shared);
}

/// A shift to the left and back only narrows.
Term withoutShifts(Term quotient) {
  std::optional<Wide> divisor = quotient[1].constant();
  if (!quotient[0].is(TermKind::Wrap) || !divisor || *divisor < 2 ||
      !std::has_single_bit(uint64_t(*divisor)))
    return quotient;
  Term shifted = quotient[0][0];
  Type type = quotient[0]->type;
  int shift = std::countr_zero(uint64_t(*divisor));
  if (shift >= type.bits || (shifted % *divisor).constant() != 0) return quotient;
  return wrap(shifted / *divisor, {type.kind, uint8_t(type.bits - shift)});
}

/// One test that the high bits of an `or` are clear stands for a test of each operand.
Term withoutOr(Term test) {
  Wide most = test[0].is(TermKind::Sum) ? -test[0]->value : 0;
  Term value = test[0] + most;
  if (!isBitwise(value) || value->op != Op::Or || most < 0 || (most & (most + 1)) != 0 ||
      (test.is(TermKind::IsZero) && most != 0))
    return test;
  std::vector<Term> leaves;
  addLeaves(value, value, leaves);
  for (Term& leaf : leaves) leaf = atMost(leaf, leaf->owner->number(most));
  return allOf(*test->owner, leaves);
}

/// Whether one operand fits in the low bits that the other is sure to have clear.
bool haveNoBitInCommon(Term term) {
  return llvm::any_of(std::array{0, 1}, [&](size_t i) {
    Term high = term[1 - i].is(TermKind::Wrap) && term[1 - i]->type.bits == term->type.bits
                    ? term[1 - i][0]
                    : term[1 - i];
    int width = std::bit_width(uint64_t(term[i]->max));
    return term[i]->min >= 0 && term[i]->max <= term->type.max() && width < term->type.bits &&
           (high % (Wide{1} << width)).isFalse();
  });
}

bool isOfInteger(Term term) {
  return term.is(TermKind::Primitive) && term->op == Op::Cast && term->type.isFloat() &&
         term->operand.isInteger();
}

} // namespace

/// A product that is sure to be exact is one of integers.
Term NormalForm::scaledAsInteger(Term product) {
  Type type = product->type;
  Wide exactUpTo = Wide{1} << (type == f64 ? std::numeric_limits<double>::digits
                                           : std::numeric_limits<float>::digits);
  for (size_t i : {0, 1}) {
    if (!isOfInteger(product[i]) || !product[1 - i].is(TermKind::Const) ||
        (type != f32 && type != f64))
      continue;
    double factor = toFloat(type, uint64_t(product[1 - i]->value));
    if (!(factor >= 1 && factor <= double(exactUpTo)) || factor != std::floor(factor)) continue;
    Term whole = product[i][0] * Wide(factor);
    if (std::max(whole->max, -whole->min) <= exactUpTo) return scalars.convert(type, i64, whole);
  }
  return withSignsOut(product);
}

Term NormalForm::multipliedOut(Term product) {
  constexpr size_t mostAddends = 32, mostFactors = 8;
  constexpr Wide largest = Wide{1} << 40U;
  auto left = addendsOf(product[0]);
  auto right = addendsOf(product[1]);
  if (left.size() * right.size() > mostAddends) return product;
  Term sum = terms.number(0);
  for (auto [a, m] : left)
    for (auto [b, n] : right) {
      std::vector<Term> factors;
      for (Term atom : {a, b})
        if (atom.exists()) addLeaves(atom, product, factors);
      if (std::max({m, -m, n, -n}) > largest || factors.size() > mostFactors) return product;
      std::ranges::sort(factors, isOlder);
      Term monomial = terms.number(1);
      for (Term factor : factors) monomial = monomial * factor;
      sum = sum + monomial * (m * n);
    }
  return sum;
}

Term NormalForm::sorted(Term term) {
  std::vector<Term> leaves;
  addLeaves(term, term, leaves);
  std::ranges::sort(leaves, isOlder);
  std::vector<Term> kept;
  for (Term leaf : leaves) {
    if (kept.empty() || kept.back() != leaf)
      kept.push_back(leaf);
    else if (term->op == Op::Xor)
      kept.pop_back();
  }
  if (kept.empty()) return terms.number(0);
  Term all = kept[0];
  for (Term leaf : llvm::drop_begin(kept)) {
    all = isBitwise(term)          ? scalars.apply(term->op, term->type, term->type, all, leaf)
          : term.is(TermKind::Min) ? minimum(all, leaf)
                                   : maximum(all, leaf);
    forms.try_emplace(all, all);
  }
  return all;
}

Term NormalForm::masked(Term term) {
  constexpr int mostRuns = 3;
  bool isFirst = term[0].is(TermKind::Const);
  Term value = term[isFirst ? 1 : 0];
  auto mask = uint64_t(term[isFirst ? 0 : 1]->value);
  if (std::popcount(mask & ~(mask << 1U)) > mostRuns) return term;
  Term common = terms.number(0);
  for (uint64_t rest = mask; rest != 0;) {
    int low = std::countr_zero(rest);
    int high = low + std::countr_one(rest >> low);
    Term below = wrap(value, {Type::UInt, uint8_t(high)});
    common = common + below / (Wide{1} << low) * (Wide{1} << low);
    rest = high == u64.bits ? 0 : rest >> high << high;
  }
  return term->op == Op::And
             ? common
             : wrap(value + mask - common * (term->op == Op::Or ? 1 : 2), term->type);
}

/// This changes nothing but the sign of a NaN, which is open anyway.
Term NormalForm::withSignsOut(Term term) {
  Type type = term->type;
  auto isNegation = [](Term t) { return t.is(TermKind::Primitive) && t->op == Op::Neg; };
  auto negated = [&](Term t) {
    return isNegation(t) ? t[0] : scalars.apply(Op::Neg, type, type, t, t);
  };
  Term a = isNegation(term[0]) ? term[0][0] : term[0];
  Term b = isNegation(term[1]) ? term[1][0] : term[1];
  bool flips = isNegation(term[0]) != isNegation(term[1]);
  if (term->op == Op::Sub) return scalars.apply(Op::Add, type, type, term[0], negated(term[1]));
  if (term->op == Op::Fma && isOlder(b, a)) std::swap(a, b);
  if (term->op == Op::Fma)
    return scalars.fusedMultiplyAdd(type, flips ? negated(a) : a, b, term[2]);
  Term plain = scalars.apply(term->op, type, type, a, b);
  return flips ? negated(plain) : plain;
}

Term NormalForm::of(Term term) {
  if (term->operands.empty()) return term;
  if (auto found = forms.find(term); found != forms.end()) return found->second;
  TermMap<Term> parts;
  for (Term operand : term->operands) parts[operand] = of(operand);
  Term form = substitute(term, parts);
  if (form.is(TermKind::Mul))
    form = multipliedOut(form);
  else if (form.is(TermKind::Ite) && form->type.isInteger())
    form = withSharedPartOut(form);
  else if (isBitwise(form) && (form[0].is(TermKind::Const) || form[1].is(TermKind::Const)))
    form = masked(form);
  else if (isBitwise(form) && haveNoBitInCommon(form))
    form = form->op == Op::And ? terms.number(0) : wrap(form[0] + form[1], form->type);
  else if (isBitwise(form) || form.is(TermKind::Min) || form.is(TermKind::Max))
    form = sorted(form);
  else if (form.is(TermKind::Div))
    form = withoutShifts(form);
  else if (form.is(TermKind::AtMostZero) || form.is(TermKind::IsZero))
    form = withoutOr(form);
  else if (form.is(TermKind::Primitive) && form->type.isFloat() && form->op == Op::Mul)
    form = scaledAsInteger(form);
  else if (form.is(TermKind::Primitive) && form->type.isFloat() &&
           llvm::is_contained({Op::Sub, Op::Div, Op::Fma}, form->op))
    form = withSignsOut(form);
  forms.try_emplace(form, form);
  return forms[term] = form;
}

} // namespace plumb::internal::product
