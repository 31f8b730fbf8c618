#include "verifier/dataflow/lanes.h"

#include "ir/limits.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace plumb::internal::dataflow {
namespace {

constexpr size_t mostAxes = 3;

/// A guess at a term that is `a` in lane 0 and `b` in lane 1.
Term across(Term a, Term b, Term lane) {
  if (a == b || a->type.isFloat() || a->type.isBool() != b->type.isBool()) return a;
  if (a->type.isInteger())
    if (std::optional<Wide> step = (b - a).constant()) return a + lane * *step;
  if (a->kind != b->kind || a->operands.size() != b->operands.size()) return a;
  // The operands are in no fixed order, so those that both have are left out.
  std::vector<Term> others = b->operands;
  std::erase_if(others, [&](Term other) { return llvm::is_contained(a->operands, other); });
  TermMap<Term> changes;
  auto other = others.begin();
  for (Term operand : a->operands)
    changes[operand] = llvm::is_contained(b->operands, operand) || other == others.end()
                           ? operand
                           : across(operand, *other++, lane);
  Term guess = substitute(a, changes);
  return a.is(TermKind::Sum) ? guess + lane * (b->value - a->value) : guess;
}

bool isLane(Statement& rolled, Term lane, size_t number, Statement& statement) {
  TermMap<Term> fixed{{lane, lane->owner->number(number)}};
  return std::ranges::equal(termsOf(rolled), termsOf(statement), [&](Term* general, Term* own) {
    return substitute(*general, fixed) == *own;
  });
}

/// Rolls as many of these as it can into the first, and returns how many that now stands for.
size_t roll(Polyhedra& polyhedra, std::span<Statement*> alike) {
  if (alike.size() < 2) return 1;
  Statement rolled = *alike[0];
  Term lane = polyhedra.counter(rolled.rank(), 0, limits::elementsWrittenOut - 1);
  std::vector<Term*> general = termsOf(rolled);
  std::vector<Term*> next = termsOf(*alike[1]);
  for (size_t i = 0; i < general.size(); ++i) {
    *general[i] = across(*general[i], *next[i], lane);
    if (!polyhedra.isAffine(*general[i])) return 1;
  }
  size_t count = 0;
  while (count < alike.size() && Wide(count) <= lane->max &&
         isLane(rolled, lane, count, *alike[count]))
    ++count;
  if (count < 2) return 1;
  Terms& terms = polyhedra.terms;
  rolled.bounds = rolled.bounds && polyhedra.within(lane, terms.number(0), terms.number(count));
  ++rolled.lanes;
  *alike[0] = std::move(rolled);
  return count;
}

} // namespace

std::vector<Statement> rollLanes(Polyhedra& polyhedra, std::vector<Statement> statements,
                                 std::vector<size_t>& sources) {
  sources.resize(statements.size());
  std::iota(sources.begin(), sources.end(), 0);
  // A check is matched by way of the statements beside it, which must then have its rank.
  bool hasChecks = std::ranges::any_of(statements, &Statement::isCheck);
  for (size_t axes = 0; axes < mostAxes && !hasChecks && sources.size() > 1; ++axes) {
    std::map<std::vector<uint64_t>, size_t> numbers;
    std::vector<std::vector<Statement*>> groups;
    for (size_t i : sources) {
      if (statements[i].lanes != axes) continue;
      std::vector<uint64_t> key = outlineOf(statements[i]);
      key.push_back(statements[i].bounds->id);
      for (Term place : llvm::drop_end(statements[i].target.time)) key.push_back(place->id);
      size_t number = numbers.try_emplace(key, groups.size()).first->second;
      groups.resize(numbers.size());
      groups[number].push_back(&statements[i]);
    }
    std::vector<bool> isRolledIn(statements.size());
    for (std::span group : groups)
      while (!group.empty()) {
        size_t count = roll(polyhedra, group);
        for (Statement* other : group.subspan(1, count - 1))
          isRolledIn[other - statements.data()] = true;
        group = group.subspan(count);
      }
    std::erase_if(sources, [&](size_t i) { return isRolledIn[i]; });
  }
  std::vector<Statement> left;
  left.reserve(sources.size());
  for (size_t i : sources) left.push_back(std::move(statements[i]));
  return left;
}

} // namespace plumb::internal::dataflow
