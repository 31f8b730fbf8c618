#include "verifier/product/details.h"

#include "verifier/smt/guess.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::product {

void Details::push(Term fact) { facts.push_back(fact); }
void Details::pop() { facts.pop_back(); }

Details::Outline& Details::outlineOf(Term fact) {
  auto [found, isNew] = outlines.try_emplace(fact);
  TermSet seen;
  for (std::vector<Term> open{fact}; isNew && !open.empty();) {
    Term term = open.back();
    open.pop_back();
    if (!seen.insert(term).second || term.is(TermKind::Const)) continue;
    if (term.is(TermKind::Sum) ||
        (term->type.isBool() && !term.is(TermKind::Apply) && !term.is(TermKind::Primitive)))
      llvm::append_range(open, term->operands);
    else
      found->second.atoms.push_back(term);
  }
  return found->second;
}

std::vector<Term> Details::about(std::span<const Term> claims, size_t more) {
  constexpr size_t costOfUnknown = 4;
  std::vector<Term> list = partsOf(claims);
  TermSet parts(list.begin(), list.end());
  auto isNew = [&](Term part) { return !parts.contains(part) && !part.is(TermKind::Const); };
  std::vector<Term> chosen;
  std::vector<std::pair<size_t, size_t>> others;
  for (auto [i, fact] : llvm::enumerate(facts)) {
    Outline& outline = outlineOf(fact);
    if (llvm::none_of(outline.atoms, isNew)) {
      chosen.push_back(fact);
    } else if (more > 0) {
      if (outline.parts.empty()) outline.parts = partsOf(outline.atoms);
      auto isUnknown = [](Term part) { return part.is(TermKind::Apply); };
      auto news =
          llvm::count_if(outline.parts, [&](Term part) { return isUnknown(part) && isNew(part); });
      if (news < llvm::count_if(outline.parts, isUnknown))
        others.emplace_back(news * costOfUnknown + llvm::count_if(outline.parts, isNew), i);
    }
  }
  std::ranges::sort(others);
  others.resize(std::min(others.size(), more));
  for (auto [distance, i] : others) chosen.push_back(facts[i]);
  return chosen;
}

std::pair<Term, Wide> Details::residueOf(Term sum, uint8_t bits) {
  // With the salt, the wrap is never folded away.
  Term plain = wrap(sum + salt * 3, {Type::UInt, bits})[0];
  Wide constant = plain.is(TermKind::Sum) ? plain->value : 0;
  return {plain - constant, constant};
}

std::vector<Term> Details::sumsLike(Term inner, Type type) {
  for (Term sum : std::exchange(unindexed, {}))
    for (Term each : {sum, sum * -1})
      if (indexed.insert(each).second)
        for (uint8_t bits : {u32.bits, u64.bits})
          sums[{bits, residueOf(each, bits).first->id}].push_back(each);
  auto [residue, constant] = residueOf(inner, type.bits);
  std::vector<Term> found;
  for (Term sum : sums[{type.bits, residue->id}])
    found.push_back(sum + wrap(terms.number(constant - residueOf(sum, type.bits).second),
                               type.withKind(Type::Int)));
  return found;
}

} // namespace plumb::internal::product
