#include "verifier/product/facts.h"

#include "verifier/smt/guess.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::product {
namespace {

constexpr size_t fewClaims = 24, fewParts = 60;

bool isSmall(Term claim) { return partsOf(std::array{claim}).size() <= fewParts; }

} // namespace

void Facts::markKnown(Term fact) {
  if (!known.insert(fact).second) return;
  whenScopeEnds([this, fact] { known.erase(fact); });
  if (fact.is(TermKind::And))
    for (Term part : fact->operands) markKnown(part);
  std::optional<Gap> gap = Gap::of(fact);
  if (!gap) return;
  std::vector<Gap>& own = gaps[gap->sum];
  if (isSparing && own.empty()) details.noteBounded(gap->sum);
  for (const Gap& other : llvm::reverse(own))
    if (other.min <= gap->max + 1 && gap->min <= other.max + 1)
      gap = {gap->sum, std::min(gap->min, other.min), std::max(gap->max, other.max)};
  own.push_back(*gap);
  whenScopeEnds([&own] { own.pop_back(); });
}

bool Facts::isKnown(Term claim) const {
  if (known.contains(claim)) return true;
  std::optional<Gap> gap = Gap::of(claim);
  auto found = gap ? gaps.find(gap->sum) : gaps.end();
  return found != gaps.end() &&
         llvm::any_of(found->second, [&](const Gap& other) { return other.covers(*gap); });
}

void Facts::widenFor(Term claim) {
  constexpr Wide near = 8, farthest = 512;
  std::optional<Gap> gap = Gap::of(claim);
  if (!gap || gaps[gap->sum].empty() || isKnown(claim)) return;
  Gap last = gaps[gap->sum].back();
  if (gap->min > last.max + near || last.min > gap->max + near) return;
  Wide stride = gap->max > last.max ? gap->max - last.max : last.min - gap->min;
  std::vector<Gap>& failed = failedGaps[gap->sum];
  for (Wide more = std::min(16 * stride, farthest); more > 2 * stride; more /= 4) {
    Gap wider = gap->max > last.max ? Gap{gap->sum, gap->min, gap->max + more - 2 * stride}
                                    : Gap{gap->sum, gap->min - more + 2 * stride, gap->max};
    if (llvm::any_of(failed, [&](const Gap& other) { return wider.covers(other); })) continue;
    Solver::Answer answer = askOutline(wider.claim(), std::array{gap->sum});
    if (answer.result == Solver::Unsatisfiable) return;
    Wide seen = answer.values.empty() ? wider.min : Wide{int64_t(answer.values[0])};
    failed.push_back(wider.covers({gap->sum, seen, seen}) ? Gap{gap->sum, seen, seen} : wider);
    whenScopeEnds([&failed] { failed.pop_back(); });
  }
}

void Facts::assume(Term fact, bool isDetail) {
  Term news = openPartOf(fact);
  if (news.isTrue()) return;
  isDetail &= isSparing && !news.isFalse();
  if (isSparing && news.is(TermKind::And)) {
    for (Term part : news->operands) assume(part, isDetail);
    return;
  }
  list.push_back(news);
  areDetails.push_back(isDetail);
  isDetail ? details.push(news) : outlines.push_back(outlineOf(simplified(news)));
  whenScopeEnds([this, isDetail] {
    list.pop_back();
    areDetails.pop_back();
    isDetail ? details.pop() : outlines.pop_back();
  });
  markKnown(news);
}

std::vector<std::pair<Term, bool>> Facts::since(size_t count) const {
  std::vector<std::pair<Term, bool>> all;
  for (size_t i = count; i < list.size(); ++i) all.emplace_back(list[i], areDetails[i]);
  return all;
}

Term Facts::unknownFor(Term application) {
  Term& symbol = unknowns[application];
  return symbol.exists()
             ? symbol
             : symbol = terms.call(terms.declare(Terms::Symbol(terms.symbolOf(application))), {});
}

Term Facts::openPartOf(Term claim) const {
  if (claim.isTrue() || isKnown(claim) || known.contains(terms.truth(false)))
    return terms.truth(true);
  if (isKnown(!claim)) return terms.truth(false);
  if (claim.is(TermKind::Not) && claim[0].is(TermKind::And)) return !openPartOf(claim[0]);
  if (!claim.is(TermKind::And)) return claim;
  std::vector<Term> parts = claim->operands;
  for (Term& part : parts)
    part = part.is(TermKind::And) ? openPartOf(part)
           : isKnown(part)        ? terms.truth(true)
           : isKnown(!part)       ? terms.truth(false)
                                  : part;
  return allOf(terms, parts);
}

bool Facts::hasData(Term term) {
  if (term->operands.empty()) return false;
  if (auto found = data.find(term); found != data.end()) return found->second;
  bool has = term.is(TermKind::Apply) || term.is(TermKind::Primitive) ||
             llvm::any_of(term->operands, [&](Term part) { return hasData(part); });
  return data[term] = has;
}

Term Facts::outlineOf(Term term) {
  if (term->operands.empty()) return term;
  if (auto found = outlined.find(term); found != outlined.end()) return found->second;
  bool isConnective = !term.is(TermKind::Apply) && term->operands.back()->type.isBool();
  if (hasData(term) && !isConnective) return outlined[term] = terms.fresh("data", boolType);
  if (term.is(TermKind::Apply)) return outlined[term] = unknownFor(term);
  TermMap<Term> parts;
  for (Term part : term->operands) parts[part] = outlineOf(part);
  Wide period = Wide{1} << term->type.bits;
  if (!term.is(TermKind::Wrap) || term[0]->min < term->min - period ||
      term[0]->max > term->max + period)
    return outlined[term] = substitute(term, parts);
  // The solver is quicker with cases than with a remainder.
  Term inner = parts.at(term[0]);
  Term zero = terms.number(0);
  Term shift = ite(less(terms.number(term->max), inner), terms.number(-period),
                   ite(less(inner, terms.number(term->min)), terms.number(period), zero));
  return outlined[term] = inner + shift;
}

void Facts::spend() {
  constexpr int mostQuestions = 20'000;
  prover.options.checkDeadline();
  if (++questions > mostQuestions) throw Unsupported("there are too many paths to follow");
}

Solver::Answer Facts::ask(Term claim, Solver::Effort effort, std::span<const Term> wanted) {
  Term open = openPartOf(claim);
  if (open.isTrue()) return {Solver::Unsatisfiable};
  spend();
  return noted(wholeSolver.check(list, !open, effort, wanted), open);
}

Solver::Answer Facts::askOutline(Term claim, std::span<const Term> wanted, size_t moreDetails) {
  Term open = openPartOf(claim);
  if (open.isTrue()) return {Solver::Unsatisfiable};
  spend();
  std::vector<Term> asked;
  for (Term term : wanted) asked.push_back(outlineOf(simplified(term)));
  std::vector<Term> given = isSparing
                                ? details.about(std::array{open, simplified(open)}, moreDetails)
                                : std::vector<Term>();
  given.push_back(!open);
  return noted(prover.solver.check(outlines, outlineOf(simplified(allOf(terms, given))),
                                   Solver::Quick, asked),
               open);
}

Solver::Answer Facts::noted(Solver::Answer answer, Term claim) {
  // Each of these has taken all the effort that it was allowed.
  constexpr int mostUndecided = 40;
  if (answer.result == Solver::Undecided && ++undecided > mostUndecided)
    throw Unsupported("too many questions are too hard for the solver");
  if (answer.result == Solver::Unsatisfiable) markKnown(claim);
  return answer;
}

bool Facts::holds(Term claim) {
  if (Term open = openPartOf(claim); !isSparing && !hasData(open) && !open.constant())
    widenFor(open);
  if (askOutline(claim).result == Solver::Unsatisfiable) return true;
  return !isSparing && hasData(claim) && isSmall(claim) &&
         ask(claim, Solver::Quick).result == Solver::Unsatisfiable;
}

bool Facts::provenToHold(Term claim) {
  if (isSparing) return showByParts(claim);
  Solver::Result result = askOutline(claim).result;
  // An identity on data is much easier without the path.
  auto isIdentity = [&](Solver::Effort effort) {
    return hasData(claim) && wholeSolver.check({}, !claim, effort).result == Solver::Unsatisfiable;
  };
  if (result == Solver::Unsatisfiable || isIdentity(Solver::Quick)) return true;
  result = ask(claim, Solver::Linear).result;
  if (result != Solver::Unsatisfiable && prover.mostEffort == Solver::Exact) {
    if (isIdentity(Solver::Exact)) return true;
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
  // It leaves in `open` what it could not decide.
  auto ruleOut = [&](const auto& question) {
    while (!open.empty()) {
      Solver::Answer answer = question(allOf(terms, open));
      if (answer.result == Solver::Unsatisfiable) return open.clear();
      for (auto [claim, value] : llvm::zip(open, answer.values))
        if (value == 0) failed.insert(claim);
      if (std::erase_if(open, [&](Term claim) { return failed.contains(claim); }) == 0) return;
    }
  };
  ruleOut([&](Term all) { return askOutline(all, open); });
  for (Term claim : std::exchange(open, {}))
    if (askOutline(claim).result != Solver::Unsatisfiable) failed.insert(claim);
  // Small claims about data get a second chance, with its meaning.
  for (Term claim : claims)
    if (!isSparing && hasData(claim) && open.size() < fewClaims && isSmall(claim) &&
        failed.erase(claim) > 0)
      open.push_back(claim);
  ruleOut([&](Term all) { return ask(all, Solver::Quick, open); });
  failed.insert(open.begin(), open.end());
  std::vector<bool> results;
  for (Term claim : claims) results.push_back(!failed.contains(claim));
  return results;
}

std::optional<Wide> Facts::onlyValue(Term term) {
  if (term.is(TermKind::Const)) return term->value;
  if (auto found = values.find(term); found != values.end()) return found->second;
  std::optional<Wide> value;
  Solver::Answer some =
      hasData(term) ? Solver::Answer() : askOutline(terms.truth(false), std::array{term});
  if (!some.values.empty() && holds(isZero(term - int64_t(some.values[0]))))
    value = int64_t(some.values[0]);
  whenScopeEnds([this, term] { values.erase(term); });
  return values[term] = value;
}

Term Facts::withoutWrap(Term inner, Type type) {
  Term wrapped = wrap(inner, type);
  if (!wrapped.is(TermKind::Wrap)) return wrapped;
  auto fits = [&](Term value) {
    Term isHighEnough = atMost(terms.number(type.min()), value);
    Term isLowEnough = atMost(value, terms.number(type.max()));
    return !openPartOf(isHighEnough && isLowEnough).isFalse() && holds(isHighEnough) &&
           holds(isLowEnough);
  };
  // The lanes of a vector seldom wrap between one another, even where the first may have.
  Wide shift = inner.is(TermKind::Sum) ? inner->value : 0;
  std::tuple key((inner - shift)->id, type.kind, type.bits);
  if (auto first = lanes.find(key); first != lanes.end())
    return fits(first->second + shift) ? first->second + shift : wrapped;
  Term result = wrapped;
  for (Wide periods : {0, -1, 1})
    if (Term shifted = inner + periods * (Wide{1} << type.bits); result == wrapped && fits(shifted))
      result = shifted;
  lanes[key] = result - shift;
  whenScopeEnds([this, key] { lanes.erase(key); });
  return result;
}

Term Facts::withoutWraps(Term term) {
  if (isSparing) return term;
  // What is inside a load, or any other function, has been dealt with or does not matter.
  if (term->operands.empty() || term.is(TermKind::Apply) || term.is(TermKind::Primitive) ||
      term.is(TermKind::Ite) ||
      (term.is(TermKind::Wrap) && (term->type.bits < u32.bits || hasData(term))))
    return term;
  if (auto found = unwrapped.find(term); found != unwrapped.end()) return found->second;
  TermMap<Term> parts;
  for (Term part : term->operands) parts[part] = withoutWraps(part);
  Term result = term.is(TermKind::Wrap) ? withoutWrap(parts.at(term[0]), term->type)
                                        : substitute(term, parts);
  whenScopeEnds([this, term] { unwrapped.erase(term); });
  return unwrapped[term] = result;
}

} // namespace plumb::internal::product
