#include "verifier/product/facts.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal {

void Facts::markKnown(Term fact) {
  if (!known.insert(fact).second) return;
  whenScopeEnds([this, fact] { known.erase(fact); });
  if (fact.is(TermKind::And))
    for (Term part : fact->operands) markKnown(part);
}

void Facts::assume(Term fact) {
  Term news = openPartOf(fact);
  if (news.isTrue()) return;
  list.push_back(news);
  whenScopeEnds([this] { list.pop_back(); });
  markKnown(news);
}

Term Facts::openPartOf(Term claim) const {
  if (known.contains(claim)) return terms.truth(true);
  if (known.contains(!claim)) return terms.truth(false);
  if (claim.is(TermKind::Not) && claim[0].is(TermKind::And)) return !openPartOf(claim[0]);
  if (!claim.is(TermKind::And)) return claim;
  std::vector<Term> parts = claim->operands;
  for (Term& part : parts)
    part = known.contains(part) || known.contains(!part) || part.is(TermKind::And)
               ? openPartOf(part)
               : part;
  return allOf(terms, parts);
}

Solver::Answer Facts::ask(Term claim, Solver::Effort effort, std::span<const Term> wanted) {
  constexpr int mostQuestions = 20'000;
  Term open = openPartOf(claim);
  if (open.isTrue()) return {Solver::Unsatisfiable};
  prover.options.checkDeadline();
  if (++questions > mostQuestions) throw Unsupported("there are too many paths to follow");
  Solver::Answer answer = prover.solver.check(list, !open, effort, wanted);
  if (answer.result == Solver::Unsatisfiable) markKnown(open);
  return answer;
}

bool Facts::holds(Term claim) { return ask(claim, Solver::Quick).result == Solver::Unsatisfiable; }

bool Facts::provenToHold(Term claim) {
  Solver::Result result = ask(claim, Solver::Quick).result;
  if (result == Solver::Undecided) result = ask(claim, Solver::Linear).result;
  if (result != Solver::Unsatisfiable && prover.mostEffort == Solver::Exact) {
    // An identity of bits or floats is much easier without the path.
    if (!claim.isFalse() && prover.holds(claim, Solver::Exact)) return true;
    result = ask(claim, Solver::Exact).result;
  }
  return result == Solver::Unsatisfiable;
}

void Facts::require(Term claim, const std::string& text) {
  if (claim.isTrue()) return;
  ProofLog* log = prover.options.log;
  if (log != nullptr) log->claim(text);
  bool isShown = provenToHold(claim);
  if (log != nullptr) log->conclude(isShown ? "holds" : "not shown");
  if (!isShown) throw Unproved{"could not show that " + text};
}

std::vector<bool> Facts::whichHold(std::span<const Term> claims) {
  std::vector<Term> open;
  TermSet failed{terms.truth(false)};
  for (Term claim : claims) {
    if (Term rest = openPartOf(claim); rest.isFalse())
      failed.insert(claim);
    else if (!rest.isTrue() && !llvm::is_contained(open, claim))
      open.push_back(claim);
  }
  while (!open.empty()) {
    Solver::Answer answer = ask(allOf(terms, open), Solver::Quick, open);
    if (answer.result == Solver::Unsatisfiable) break;
    for (auto [claim, value] : llvm::zip(open, answer.values))
      if (value == 0) failed.insert(claim);
    if (std::erase_if(open, [&](Term claim) { return failed.contains(claim); }) > 0) continue;
    for (Term claim : std::exchange(open, {}))
      if (!holds(claim)) failed.insert(claim);
  }
  std::vector<bool> results;
  for (Term claim : claims) results.push_back(!failed.contains(claim));
  return results;
}

std::optional<Wide> Facts::onlyValue(Term term) {
  if (term.is(TermKind::Const)) return term->value;
  if (auto found = values.find(term); found != values.end()) return found->second;
  std::optional<Wide> value;
  // Its operands' ranges are only told to the solver if the question mentions it.
  Solver::Answer some = ask(isZero(term - TermNode::unbounded / 2), Solver::Quick, std::array{term});
  if (!some.values.empty() && holds(isZero(term - int64_t(some.values[0]))))
    value = int64_t(some.values[0]);
  whenScopeEnds([this, term] { values.erase(term); });
  return values[term] = value;
}

Term Facts::withoutWraps(Term term) {
  // What is inside a load, or any other function, has been dealt with or does not matter.
  if (!term.is(TermKind::Sum) && !term.is(TermKind::Mul) && !term.is(TermKind::Wrap)) return term;
  if (auto found = unwrapped.find(term); found != unwrapped.end()) return found->second;
  Term result = term;
  if (!term.is(TermKind::Wrap)) {
    TermMap<Term> parts;
    for (Term part : term->operands) parts[part] = withoutWraps(part);
    result = substitute(term, parts);
  } else if (term->type.bits >= u32.bits) {
    Term inner = withoutWraps(term[0]);
    for (Wide periods : {0, -1, 1}) {
      Term shifted = inner + periods * (Wide{1} << term->type.bits);
      if (shifted->max < term->min || shifted->min > term->max || !holds(same(shifted, term)))
        continue;
      result = shifted;
      break;
    }
  }
  whenScopeEnds([this, term] { unwrapped.erase(term); });
  return unwrapped[term] = result;
}

} // namespace plumb::internal
