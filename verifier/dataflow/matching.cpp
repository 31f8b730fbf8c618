#include "verifier/dataflow/matching.h"

#include "verifier/dataflow/reductions.h"
#include "verifier/dataflow/spread.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::dataflow {
namespace {

/// The arrays whose contents the nest reads.
std::set<size_t> arraysReadBy(const Nest& nest) {
  std::set<size_t> arrays;
  for (const Statement& statement : nest.statements)
    for (const Operand& operand : statement.operands) {
      if (const auto* access = std::get_if<Access>(&operand)) arrays.insert(access->array);
      if (const auto* table = std::get_if<Table>(&operand)) arrays.insert(table->array);
    }
  return arrays;
}

bool areInOneBody(const Statement& a, const Statement& b) {
  return std::ranges::equal(llvm::drop_end(a.target.time), llvm::drop_end(b.target.time));
}

std::vector<const Statement*> checksBeside(const Nest& nest, const Statement& statement,
                                           Statement::Kind kind) {
  std::vector<const Statement*> checks;
  for (const Statement& other : nest.statements)
    if (other.kind == kind && areInOneBody(other, statement)) checks.push_back(&other);
  return checks;
}

} // namespace

Matcher::Matcher(Workspace& workspace, Sources& sources, Aligner& aligner, const Program& before,
                 const Program& after, Relation context, IsNever isNever)
    : workspace(workspace), sources(sources), aligner(aligner), before(before), after(after),
      context(std::move(context)), isNever(std::move(isNever)) {
  for (const Program::Place& place : after.nests) afterRuns.insert(place.run);
  for (const Program::Place& place : before.nests) matchedRuns.insert(place.run);
}

Matcher::Claim& Matcher::add(const Values& was, const Values& is, bool isOutput,
                             const Relation& relation) {
  auto keyOf = [](const Values& values) {
    return values.version != nullptr ? Key(values.version, nullptr, nullptr)
                                     : Key(values.run, values.statement, values.part.get());
  };
  auto [found, isNew] = claims.try_emplace({keyOf(was), keyOf(is), isOutput}, was, is, isOutput);
  Claim& claim = found->second;
  if (isNew) {
    auto* next = claim.priority.begin();
    for (const Values* values : {&was, &is}) {
      *next++ = values->run != nullptr ? values->run->order : 0;
      *next++ = values->statement != nullptr
                    ? size_t(values->statement - values->run->nest->statements.data())
                    : SIZE_MAX;
      *next++ = values->part ? values->part.get()->depth : 0;
    }
    *next = claims.size();
  }
  claim.pending = claim.pending ? *claim.pending | relation : relation;
  queue[claim.priority] = &claim;
  return claim;
}

void Matcher::add(Claim& parent, const Steps& was, const Steps& is, bool isOutput) {
  for (const auto& [old, back] : was) {
    Relation half = back ? back->reversed().then(*parent.relation) : *parent.relation;
    if (was.size() > 1 && half.isEmpty()) continue;
    for (const auto& [now, forth] : is) {
      Relation pairs = forth ? half.then(*forth) : half;
      if (pairs.isEmpty()) continue;
      parent.edges.push_back({&add(old, now, isOutput, pairs), back, forth});
    }
  }
}

Matcher::Claim* Matcher::addWhole(const Version* was, const Version* is, bool isOutput) {
  if (was == is) return nullptr;
  Polyhedra& polyhedra = workspace.polyhedra;
  Term inside = polyhedra.terms.truth(true);
  for (auto [d, side] : llvm::enumerate(was->box))
    inside = inside &&
             polyhedra.within(polyhedra.counter(d, i64.min(), i64.max()), side.min, side.max + 1);
  return &add(Values::of(was), Values::of(is), isOutput,
              polyhedra.where(inside, was->box.size()).when(context).identity());
}

void Matcher::addByNests(const Version* was, const Version* is, bool isOutput) {
  if (was == is || !wholeArrays.emplace(was, is, isOutput).second) return;
  auto isBlank = [](const Version* version) { return version->kind == Version::Uninitialized; };
  if (isBlank(was) && isBlank(is)) return;
  bool isOneNest = was->kind == Version::Computed && is->kind == Version::Computed &&
                   was->run->nest == is->run->nest && was->array == is->array;
  std::set<size_t> inputs;
  if (isOneNest) {
    inputs = arraysReadBy(*was->run->nest);
    inputs.insert(was->array);
  }
  if (!isOneNest || std::ranges::any_of(inputs, [&](size_t i) {
        return isBlank(was->run->inputs[i]) != isBlank(is->run->inputs[i]);
      })) {
    addWhole(was, is, isOutput);
    return;
  }
  guessed = true;
  matchedRuns.insert(is->run);
  for (size_t i : inputs) addByNests(was->run->inputs[i], is->run->inputs[i], false);
}

void Matcher::fail(Claim& claim, const Relation& pairs) {
  if (isNever(pairs)) return;
  failure = pairs;
  failed = &claim;
  reason = "could not show that each result is computed from the same values";
}

bool Matcher::isOnCycle(Claim& claim) {
  std::set<Claim*> seen;
  for (std::vector<Claim*> open{&claim}; !open.empty();) {
    Claim* next = open.back();
    open.pop_back();
    for (const Edge& edge : next->edges)
      if (edge.claim->was.run == claim.was.run && edge.claim->is.run == claim.is.run &&
          seen.insert(edge.claim).second)
        open.push_back(edge.claim);
  }
  return seen.contains(&claim);
}

void Matcher::followVersions(Claim& claim) {
  const Values& was = claim.was;
  const Values& is = claim.is;
  const Relation& relation = *claim.relation;
  if (was.is(Version::Uninitialized) &&
      (claim.isOutput || undefIsAsPoison || is.is(Version::Uninitialized)))
    return;
  // A version that both sides have is left for last, so that the other can come down to it.
  bool isShared = was.is(Version::Computed) && afterRuns.contains(was.run);
  if (is.is(Version::Computed) &&
      (!was.is(Version::Computed) || (isShared && is.run->order > was.run->order)))
    add(claim, {{was}}, aligner.originsOf(*is.version), claim.isOutput);
  else if (was.is(Version::Computed))
    add(claim, aligner.originsOf(*was.version), {{is}}, claim.isOutput);
  else if (was == is)
    fail(claim, relation.offDiagonal());
  else
    fail(claim, aligner.differences(was, is, relation));
}

bool Matcher::followReduction(Claim& claim) {
  if (keepsFloatOrder && claim.was.part && claim.was.part.type().isFloat()) return false;
  std::optional<ReorderedReduction> reduction =
      asReorderedReduction(claim.was, claim.is, *claim.relation, aligner, sources);
  if (!reduction) return false;
  Claim first{.relation = reduction->firstSteps};
  add(first, reduction->starts[0], reduction->starts[1], false);
  Claim each{.relation = reduction->steps};
  add(each, aligner.originsOf(reduction->terms[0]), aligner.originsOf(reduction->terms[1]), false);
  // They are kept so that a cycle through here is seen.
  llvm::append_range(claim.edges, llvm::concat<Edge>(first.edges, each.edges));
  return true;
}

void Matcher::followOperands(Claim& claim) {
  const Values& was = claim.was;
  const Values& is = claim.is;
  const Relation& relation = *claim.relation;
  if (aligner.plainOf(was) != nullptr) {
    Relation wrong = aligner.differences(was, is, relation);
    if (aligner.plainOf(is) != nullptr || wrong.isEmpty()) return fail(claim, wrong);
  }
  if (reordersReductions && followReduction(claim)) return;
  if (!claim.parts) claim.parts = aligner.align(was, is, relation);
  if (!claim.parts) return fail(claim, relation);
  for (const auto& [old, now] : *claim.parts) {
    if (aligner.areOneConstant(was.with(old), is.with(now))) continue;
    if (!old.is(Op::Buffer)) {
      add(claim, aligner.originsOf(was.with(old)), aligner.originsOf(is.with(now)), false);
      continue;
    }
    const auto* table = std::get_if<Table>(workspace.definitions.operandOf(*was.statement, old));
    const auto* other = std::get_if<Table>(workspace.definitions.operandOf(*is.statement, now));
    if (table != nullptr && other != nullptr && table->extents == other->extents &&
        was.run->inputs[table->array]->box == is.run->inputs[other->array]->box)
      addWhole(was.run->inputs[table->array], is.run->inputs[other->array], false);
    else if (table != nullptr || old != now)
      return fail(claim, relation);
  }
}

void Matcher::follow(Claim& claim) {
  claim.edges.clear();
  if (claim.was == claim.is && claim.relation->offDiagonal().isEmpty()) return;
  if (claim.was.version != nullptr || claim.is.version != nullptr)
    followVersions(claim);
  else
    followOperands(claim);
}

bool Matcher::settle() {
  while (!queue.empty() && !failure) {
    workspace.prover.options.checkDeadline();
    Claim& claim = *queue.extract(std::prev(queue.end())).mapped();
    Relation more = std::exchange(claim.pending, std::nullopt).value();
    // What is asked lies within the statements' instances, so only the equations can be new.
    if (claim.equations && more.isSubsetOf(*claim.equations)) continue;
    if (claim.equations || (claim.relation && isOnCycle(claim))) {
      claim.equations = (claim.equations.value_or(*claim.relation) | more).affineHull();
      more = claim.equations->from(sources.instancesOf(*claim.was.statement))
                 .to(sources.instancesOf(*claim.is.statement))
                 .when(context);
    } else if (claim.relation) {
      more = *claim.relation | more;
    }
    // Fewer pieces pay only if the relation is passed on.
    bool isLast = claim.was.version != nullptr && claim.was == claim.is;
    claim.relation = isLast ? more : more.coalesced();
    follow(claim);
  }
  return !failure;
}

/// Wherever AFTER makes the check, BEFORE makes one on an equal value. Its instances are guessed
/// to be related as those of the statements beside it are.
bool Matcher::matchCheck(const NestRun& run, const Statement& check) {
  std::vector<const Statement*> siblings = checksBeside(*run.nest, check, check.kind);
  auto place = size_t(llvm::find(siblings, &check) - siblings.begin());
  std::map<std::array<size_t, 7>, std::pair<Values, Relation>> guesses;
  for (const auto& [key, claim] : claims) {
    if (claim.is.run != &run || claim.is.statement == nullptr || claim.was.statement == nullptr ||
        !areInOneBody(*claim.is.statement, check))
      continue;
    std::vector<const Statement*> partners =
        checksBeside(*claim.was.run->nest, *claim.was.statement, check.kind);
    if (partners.size() != siblings.size()) continue;
    const Statement& partner = *partners[place];
    guesses.try_emplace(
        claim.priority, Values{claim.was.run, &partner, partner.value},
        claim.relation->from(sources.instancesOf(partner)).to(sources.instancesOf(check)));
  }
  Relation unmatched = sources.instancesOf(check).when(context);
  for (const auto& [partner, relation] : llvm::make_second_range(llvm::reverse(guesses))) {
    Relation needed = relation.to(unmatched);
    if (needed.isEmpty()) continue;
    unmatched = unmatched - needed.range();
    Claim start{.relation = needed};
    add(start, aligner.originsOf(partner), aligner.originsOf({&run, &check, check.value}), false);
  }
  if (!settle() || isNever(unmatched)) return !failure;
  failure = unmatched;
  reason = "could not show that it divides, branches or reads by data only where it did before";
  return false;
}

bool Matcher::matchChecks() {
  for (const Program::Place& place : after.nests)
    for (const Statement& statement : place.run->nest->statements)
      if (statement.isCheck() && !matchedRuns.contains(place.run) &&
          !matchCheck(*place.run, statement))
        return false;
  return true;
}

bool Matcher::match(bool guessesWholeArrays) {
  for (auto [number, was, is] : llvm::enumerate(before.outputs, after.outputs)) {
    if (guessesWholeArrays)
      addByNests(was.version, is.version, true);
    else if (Claim* claim = addWhole(was.version, is.version, true))
      claim->outputs.push_back(number);
  }
  return settle() && matchChecks();
}

std::map<size_t, Relation> Matcher::outputsAffected(const Relation::Values& values) {
  std::map<size_t, Relation> affected;
  if (failed == nullptr) return affected;
  // Spread takes the greatest first, and this goes against the priorities.
  auto nodeOf = [](const Claim& claim) {
    std::array<size_t, 7> reversed = claim.priority;
    for (size_t& part : reversed) part = ~part;
    return std::pair(reversed, &claim);
  };
  using Node = decltype(nodeOf(*failed));
  std::multimap<const Claim*, std::pair<const Claim*, const Edge*>> parents;
  for (const auto& [key, claim] : claims)
    for (const Edge& edge : claim.edges) parents.emplace(edge.claim, std::pair(&claim, &edge));

  Spread<Node> spread;
  auto limit = [&](const Node& node) { return node.second->relation->at(values); };
  spread.add(nodeOf(*failed), failure->at(values));
  spread.run(limit, [&](const Node& node, const Relation& pairs) {
    for (size_t output : node.second->outputs) affected.insert_or_assign(output, pairs.domain());
    for (auto [parent, edge] :
         llvm::make_second_range(llvm::make_range(parents.equal_range(node.second)))) {
      Relation back = edge->before ? edge->before->then(pairs) : pairs;
      if (edge->after) back = back.then(edge->after->reversed());
      spread.add(nodeOf(*parent), back & limit(nodeOf(*parent)));
    }
  });
  if (!affected.empty()) return affected;
  // The failure is in a claim that was widened too far, so any element may be wrong.
  for (const auto& [key, claim] : claims)
    for (size_t output : claim.outputs)
      if (claim.relation && !claim.relation->at(values).isEmpty())
        affected.emplace(output, claim.relation->at(values).domain());
  return affected;
}

} // namespace plumb::internal::dataflow
