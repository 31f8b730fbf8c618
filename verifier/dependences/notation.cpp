#include "verifier/dependences/notation.h"

#include "verifier/symbolic/prover.h"

#include <algorithm>

namespace plumb::internal {
namespace {

constexpr size_t longestText = 1 << 14;

} // namespace

std::string variablesUpTo(size_t depth, char prefix) {
  std::string text;
  for (size_t d = 0; d < depth; ++d) text += concat(d == 0 ? "" : ", ", prefix, d);
  return text;
}

bool Notation::varies(Term term) {
  if (auto found = varying.find(term); found != varying.end()) return found->second;
  bool result = loops.contains(term) ||
                std::ranges::any_of(term->operands, [&](Term operand) { return varies(operand); });
  return varying[term] = result;
}

std::string Notation::parameter(Term term) {
  if (varies(term) || term->type.isFloat())
    throw Unproved{"a bound, a condition or a subscript is not affine"};
  parameters[term->id] = term;
  return concat('p', term->id, term->type.isBool() ? " = 1" : "");
}

std::string Notation::write(Term term, char prefix) {
  auto in = [&](size_t i) {
    std::string text = write(term[i], prefix);
    if (text.size() > longestText)
      throw Unproved{"a bound, a condition or a subscript is too long"};
    return "(" + text + ")";
  };
  if (loops.contains(term)) return concat(prefix, loops.at(term));
  std::string text;
  switch (term->kind) {
  case TermKind::Const:
    return term->type.isBool() ? concat("0 = ", term.isTrue() ? 0 : 1) : toString(term->value);
  case TermKind::Sum:
    for (size_t i = 0; i < term->operands.size(); ++i)
      text +=
          concat(term->coefficients[i] < 0 ? " - " : " + ",
                 toString(std::max(term->coefficients[i], -term->coefficients[i])), " * ", in(i));
    return toString(term->value) + text;
  case TermKind::Div:
    return term[1].is(TermKind::Const)
               ? concat("floor(", in(0), " / ", toString(term[1]->value), ')')
               : parameter(term);
  case TermKind::Mod:
    return term[1].is(TermKind::Const) ? concat(in(0), " mod ", toString(term[1]->value))
                                       : parameter(term);
  case TermKind::Wrap:
    if (!varies(term)) return parameter(term);
    return concat("(((", write(term[0].is(TermKind::Sum) ? overSignedAtoms(term) : term[0], prefix),
                  ") + ", toString(-term->type.min()), ") mod ",
                  toString(Wide{1} << term->type.bits), ") - ", toString(-term->type.min()));
  case TermKind::Min:
  case TermKind::Max:
    return concat(term.is(TermKind::Min) ? "min(" : "max(", in(0), ", ", in(1), ')');
  case TermKind::AtMostZero: return "0 >= " + in(0);
  case TermKind::IsZero: return "0 = " + in(0);
  case TermKind::Not: return "not " + in(0);
  case TermKind::And:
    for (size_t i = 0; i < term->operands.size(); ++i) text += (i == 0 ? "" : " and ") + in(i);
    return text;
  default: return parameter(term);
  }
}

std::string Notation::impossibleParameters() {
  std::string text = "0 = 1";
  for (const auto& [id, term] : std::map(parameters)) {
    if (!term.is(TermKind::Wrap)) continue;
    bool isSum = term[0].is(TermKind::Sum);
    if (isSum || parameters.contains(term[0]->id))
      text += concat(" or not (0 = ((", write(isSum ? overSignedAtoms(term) : term[0], 'i'),
                     ") - p", id, ") mod ", toString(Wide{1} << term->type.bits), ')');
  }
  for (const auto& [id, term] : parameters) {
    bool isBool = term->type.isBool();
    if (isBool || term->min > -TermNode::unbounded)
      text += concat(" or p", id, " < ", toString(isBool ? 0 : term->min));
    if (isBool || term->max < TermNode::unbounded)
      text += concat(" or p", id, " > ", toString(isBool ? 1 : term->max));
  }
  return text;
}

Term Notation::formulaOf(Terms& terms, const std::map<std::string, Wide>& values) const {
  Term all = terms.truth(true);
  for (const auto& [id, term] : parameters)
    if (auto found = values.find(concat('p', id)); found != values.end())
      all = all && same(term, term->type.isBool() ? terms.truth(found->second == 1)
                                                  : terms.number(found->second));
  return all;
}

Term overSignedAtoms(Term wrapped) {
  Type type = wrapped->type.withKind(Type::Int);
  Term sum = wrapped[0];
  auto asSigned = [&](Term atom) {
    return atom->min == 0 && atom->max == type.withKind(Type::UInt).max() ? wrap(atom, type) : atom;
  };
  if (!sum.is(TermKind::Sum)) return asSigned(sum);
  std::vector<Term> atoms;
  std::ranges::transform(sum->operands, std::back_inserter(atoms), asSigned);
  return weightedSum(*sum->owner, sum->value, atoms, sum->coefficients);
}

std::string
Notation::relation(const std::vector<std::pair<std::string, std::string>>& pieces) const {
  std::string ranges;
  for (const auto& [id, term] : parameters)
    if (term->type.isInteger() && term->min == 0) ranges += concat(" and p", id, " >= 0");
  return concat('[',
                join(parameters, ", ", [](const auto& entry) { return concat('p', entry.first); }),
                "] -> { ",
                join(pieces, "; ",
                     [&](const auto& piece) {
                       return concat(piece.first, " : (", piece.second, ')', ranges);
                     }),
                " }");
}

} // namespace plumb::internal
