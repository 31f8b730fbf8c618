#include "verifier/product/joins.h"

#include "verifier/smt/guess.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::product {
namespace {

/// Passes mostly leave blocks where they stand in the text. An outer loop comes first.
std::vector<size_t> headersInTextOrder(const Flow& flow) {
  auto pathTo = [&](size_t header) {
    std::vector<int> lines;
    for (const auto& [outer, loop] : flow.loops)
      if (loop.nodes[header]) lines.push_back(flow.graph.nodes[outer].line);
    return lines;
  };
  std::vector<size_t> headers;
  llvm::append_range(headers, llvm::make_first_range(flow.loops));
  std::ranges::sort(headers, {}, [&](size_t header) { return std::pair(pathTo(header), header); });
  return headers;
}

void addConjuncts(Term fact, bool isDetail, std::vector<std::pair<Term, bool>>& all) {
  if (!fact.is(TermKind::And)) return void(all.emplace_back(fact, isDetail));
  for (Term part : fact->operands) addConjuncts(part, isDetail, all);
}

} // namespace

std::map<size_t, size_t> partnersOf(const Flow& before, const Flow& after) {
  std::vector<size_t> olds = headersInTextOrder(before);
  std::vector<size_t> news = headersInTextOrder(after);
  std::map<size_t, size_t> partners;
  for (size_t now : news)
    if (const std::string& label = after.graph.nodes[now].label; !label.empty())
      if (auto old =
              llvm::find_if(olds, [&](size_t at) { return before.graph.nodes[at].label == label; });
          old != olds.end()) {
        partners[now] = *old;
        olds.erase(old);
      }
  std::erase_if(news, [&](size_t now) { return partners.contains(now); });
  if (olds.size() == news.size())
    for (auto [old, now] : llvm::zip(olds, news)) partners[now] = old;
  return partners;
}

void Joins::add(size_t depth, Path path, const std::vector<std::pair<Term, bool>>& facts) {
  Waiting& entry = waiting.emplace_back(Waiting{depth, std::move(path)});
  for (auto [fact, isDetail] : facts) addConjuncts(fact, isDetail, entry.facts);
}

void Joins::join(Waiting& all, const Waiting& other) {
  Term isOther = world.terms.fresh("path", boolType);
  for (auto [side, own, others] : llvm::zip(sides, all.path.states, other.path.states))
    for (size_t variable : side.flow.live[own.at].set_bits()) {
      Symbolic& held = own.values[variable];
      const Symbolic& given = others.values[variable];
      if (held.value != given.value)
        held.value = world.normalForm.of(world.prover.scalars.select(
            side.flow.typeOf(variable), isOther, given.value, held.value));
      held.flawed = ite(isOther, given.flawed, held.flawed);
    }
  for (size_t region = 0; region < world.memory.initial.size(); ++region) {
    std::optional<Region> unknown;
    for (auto [own, others] : llvm::zip(all.path.states, other.path.states)) {
      Region& held = own.memory[region];
      const Region& given = others.memory[region];
      if (held.state() == given.state() && held.epoch == given.epoch) continue;
      // The sides agree on it, or only one uses it.
      if (!unknown) unknown = world.memory.changed(held, held.epoch != given.epoch);
      held = *unknown;
    }
  }

  // Of what only one path knows, the tests of its branches are worth keeping.
  constexpr size_t fewParts = 24, fewFacts = 24;
  auto ownPartOf = [&](const Waiting& path, const TermSet& shared) {
    std::vector<Term> own;
    for (auto [fact, isDetail] : path.facts)
      if (!isDetail && own.size() < fewFacts && !shared.contains(fact) &&
          !world.facts.hasData(fact) && partsOf(std::array{fact}).size() <= fewParts)
        own.push_back(fact);
    return allOf(world.terms, own);
  };
  auto setOf = [](const Waiting& path) {
    auto facts = llvm::make_first_range(path.facts);
    return TermSet(facts.begin(), facts.end());
  };
  TermSet theirs = setOf(other);
  Term either = ite(isOther, ownPartOf(other, setOf(all)), ownPartOf(all, theirs));
  std::erase_if(all.facts, [&](const auto& fact) { return !theirs.contains(fact.first); });
  all.facts.emplace_back(either, false);
}

std::optional<Joins::Path> Joins::takeNext(size_t depth) {
  auto placeOf = [](const Waiting& each) {
    return std::tie(each.path.states[ofAfter].at, each.path.states[ofBefore].at, each.path.returns);
  };
  std::vector<Waiting*> open;
  for (Waiting& each : waiting)
    if (!each.isTaken && each.depth == depth) open.push_back(&each);
  if (open.empty()) return std::nullopt;
  std::ranges::sort(open, {}, [&](const Waiting* each) { return std::pair(placeOf(*each), each); });
  Waiting all = std::exchange(*open[0], {.isTaken = true});
  for (Waiting* other : llvm::drop_begin(open))
    if (placeOf(*other) == placeOf(all)) join(all, std::exchange(*other, {.isTaken = true}));
  for (auto [fact, isDetail] : all.facts) world.facts.assume(fact, isDetail);
  return std::move(all.path);
}

} // namespace plumb::internal::product
