// How Facts shows a claim when it is sparing: part by part, each with only the details that bear on
// it.

#include "verifier/product/facts.h"
#include "verifier/smt/guess.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::product {

Term Facts::knownEqualOf(Term wrapped) {
  Type type = wrapped->type;
  std::vector<Term> sums = details.sumsLike(wrapped[0], type);
  sums.push_back(wrapped[0]);
  for (Term sum : sums)
    if (isEvident(atMost(terms.number(type.min()), sum) && atMost(sum, terms.number(type.max()))))
      return sum;
  return wrapped;
}

Term Facts::simplified(Term term) {
  TermMap<Term> done;
  return isSparing ? simplified(term, done) : term;
}

Term Facts::simplified(Term term, TermMap<Term>& done) {
  if (term->operands.empty()) return term;
  if (auto found = done.find(term); found != done.end()) return found->second;
  // A known sum may hold this very wrap.
  done[term] = term;
  if (term.is(TermKind::Wrap))
    if (Term equal = knownEqualOf(term); equal != term) return done[term] = simplified(equal, done);
  if (term.is(TermKind::Ite))
    if (std::optional<Wide> holds = openPartOf(term[0]).constant())
      return done[term] = simplified(term[*holds == 1 ? 1 : 2], done);
  TermMap<Term> parts;
  for (Term part : term->operands) parts[part] = simplified(part, done);
  Term result = normalForm.of(substitute(term, parts));
  if (term.is(TermKind::Apply) && !hasData(term)) treatAsUnknown(result);
  return done[term] = result;
}

bool Facts::followsLocally(Term claim, size_t moreDetails, Solver::Effort effort) {
  std::vector<Term> given = details.about(std::array{claim}, moreDetails);
  given.push_back(!claim);
  Term formula = allOf(terms, given);
  // What was loaded from where seldom matters.
  TermMap<Term> opaque;
  for (Term part : partsOf(std::array{formula}))
    if (part.is(TermKind::Apply) && !part->operands.empty()) opaque[part] = unknownFor(part);
  spend();
  return localSolver.check({}, substitute(formula, opaque), effort).result == Solver::Unsatisfiable;
}

void Facts::propagate() {
  for (size_t i = 0, count = list.size(); i < count; ++i) {
    Term fact = list[i];
    if (!fact.is(TermKind::Not) || !fact[0].is(TermKind::And)) continue;
    std::vector<Term> open = fact[0]->operands;
    if (std::erase_if(open, [&](Term premise) { return isEvident(premise); }) > 0 &&
        open.size() == 1)
      assumeDetail(!open[0]);
  }
}

bool Facts::showByParts(Term claim, bool isBrief) {
  claim = openPartOf(claim);
  if (claim.isTrue()) return true;
  if (claim.is(TermKind::And))
    return llvm::all_of(claim->operands, [&](Term part) { return showByParts(part, isBrief); });
  bool isShown = false, isWhole = true;
  if (claim.is(TermKind::Not) && claim[0].is(TermKind::And)) {
    // In an implication, what is to be shown was made last.
    Scope scope(*this);
    for (Term premise : llvm::drop_end(claim[0]->operands)) assumeDetail(premise);
    if (!isEvident(!claim[0]->operands.back())) propagate();
    Term goal = !claim[0]->operands.back();
    isWhole = isEvident(!goal);
    isShown = !isWhole && showByParts(goal, isBrief);
  }
  if (isWhole) isShown = showWhole(claim, isBrief);
  if (isShown) markKnown(claim);
  return isShown;
}

bool Facts::showByOperands(Term claim) {
  std::vector<Term> sides = claim.is(TermKind::Same) ? claim->operands : std::vector<Term>();
  if (claim.is(TermKind::IsZero) && claim[0]->value == 0 &&
      claim[0]->coefficients == std::vector<Wide>{1, -1})
    sides = claim[0]->operands;
  auto headOf = [](Term t) {
    return std::tuple(t->kind, t->op, t->type, t->operand, t->value, t->coefficients,
                      t->operands.size());
  };
  return !sides.empty() && headOf(sides[0]) == headOf(sides[1]) && !sides[0]->operands.empty() &&
         llvm::all_of(llvm::zip(sides[0]->operands, sides[1]->operands), [&](auto pair) {
           Term equal = same(std::get<0>(pair), std::get<1>(pair));
           if (!showByParts(equal, true) && !showByOperands(equal)) return false;
           markKnown(equal);
           return true;
         });
}

bool Facts::showWhole(Term claim, bool isBrief) {
  constexpr size_t someDetails = 24;
  Term plain = simplified(claim);
  if (isEvident(plain)) return true;
  if (hasData(claim) && followsLocally(plain, 0, Solver::Quick)) return true;
  if (askOutline(claim, {}, someDetails).result == Solver::Unsatisfiable) return true;
  if (isBrief) return false;
  if (hasData(claim) && showByOperands(claim)) return true;
  return followsLocally(claim, someDetails, prover.mostEffort) ||
         ask(claim, Solver::Quick).result == Solver::Unsatisfiable;
}

} // namespace plumb::internal::product
