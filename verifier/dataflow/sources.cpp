#include "verifier/dataflow/sources.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

namespace plumb::internal::dataflow {
namespace {

constexpr size_t mostWriters = 256;

/// False if the text alone shows that no store at `store` first differs from `load` at this level,
/// and is earlier there.
bool mayBeEarlierAt(std::span<const Term> store, std::span<const Term> load, size_t level) {
  if (level >= store.size()) return false;
  for (size_t d = 0; d < level; d += 2)
    if (store[d].is(TermKind::Const) && load[d].is(TermKind::Const) && store[d] != load[d])
      return false;
  return level % 2 == 1 || store[level]->min < load[level]->max;
}

void addTo(Sources::List& list, Source source) {
  if (source.relation.isEmpty()) return;
  auto same = std::ranges::find_if(list, [&](const Source& other) {
    return other.statement == source.statement && other.value == source.value &&
           other.array == source.array;
  });
  if (same == list.end())
    list.push_back(std::move(source));
  else
    same->relation = (same->relation | source.relation).coalesced();
}

} // namespace

const Relation& Sources::instancesOf(const Statement& statement) {
  if (!instances.contains(&statement)) {
    Relation all = polyhedra.where(statement.bounds && statement.target.guard, statement.rank());
    instances.emplace(&statement, (polyhedra.focus ? all.when(*polyhedra.focus) : all).coalesced());
  }
  return instances.at(&statement);
}

Relation Sources::elementsOf(const Statement& statement, const Access& access) {
  Relation elements = polyhedra.graph(access.at, statement.rank()).from(instancesOf(statement));
  if (access.guard != statement.target.guard)
    elements = elements.from(polyhedra.where(access.guard, statement.rank()));
  return elements.coalesced();
}

Relation Sources::timesOf(const Writers& all, const Statement& statement, const Access& access) {
  std::vector<Term> time = access.time;
  time.resize(all.length, polyhedra.terms.number(0));
  // The lanes decide nothing, but an instance can then be read off its time.
  for (size_t d = statement.depth(); &access == &statement.target && d < statement.rank(); ++d)
    time.push_back(polyhedra.counter(d, i64.min(), i64.max()));
  time.resize(all.length + all.lanes, polyhedra.terms.number(0));
  return polyhedra.graph(time, statement.rank());
}

Sources::Writers& Sources::writersOf(const Nest& nest, size_t array) {
  if (auto found = writers.find({&nest, array}); found != writers.end()) return found->second;
  Writers all;
  for (const Statement& statement : nest.statements) {
    if (statement.kind != Statement::Store || statement.target.array != array) continue;
    all.statements.push_back(&statement);
    all.length = std::max(all.length, statement.target.time.size());
    all.lanes = std::max(all.lanes, statement.lanes);
  }
  if (all.statements.size() > mostWriters)
    throw Unproved{"there are too many stores to follow their dataflow"};
  for (const Statement* statement : all.statements) {
    all.times.push_back(timesOf(all, *statement, statement->target).from(instancesOf(*statement)));
    Relation stores = elementsOf(*statement, statement->target).reversed().then(all.times.back());
    all.stores = all.stores ? *all.stores | stores : stores;
  }
  return writers[{&nest, array}] = std::move(all);
}

void Sources::addWriters(const Writers& all, const Relation& times, List& found) {
  for (auto [statement, own] : llvm::zip(all.statements, all.times))
    addTo(found,
          {statement, statement->value, Source::nowhere, times.then(own.reversed()).coalesced()});
}

const Sources::List& Sources::lastStores(const Nest& nest, const Statement& statement,
                                         const Access& load) {
  if (auto known = ofLoads.find(&load); known != ofLoads.end()) return known->second;
  List found;
  Relation open = elementsOf(statement, load);
  if (load.guard != statement.target.guard)
    addTo(
        found,
        {.relation =
             (instancesOf(statement) & polyhedra.where(!load.guard, statement.rank())).reversed()});
  const Writers& all = writersOf(nest, load.array);
  std::optional<Relation> times, candidates;
  // The more of its time that a store shares with the load, the later it is.
  for (size_t level = std::min(load.time.size(), all.length); level-- > 0;) {
    if (std::ranges::none_of(all.statements, [&](const Statement* writer) {
          return mayBeEarlierAt(writer->target.time, load.time, level);
        }))
      continue;
    size_t length = all.length + all.lanes;
    if (!times) times = timesOf(all, statement, load);
    if (!candidates) candidates = open.then(*all.stores);
    Relation earlier = *candidates & times->then(polyhedra.any(length, length).earlierAt(level));
    if (earlier.isEmpty()) continue;
    Relation latest = earlier.last().coalesced();
    addWriters(all, latest, found);
    open = open.from(instancesOf(statement) - latest.domain()).coalesced();
    if (open.isEmpty()) break;
    candidates.reset();
  }
  addTo(found, {.array = load.array, .relation = open});
  return ofLoads[&load] = std::move(found);
}

const Sources::List& Sources::lastStores(const Nest& nest, size_t array) {
  if (auto known = ofArrays.find({&nest, array}); known != ofArrays.end()) return known->second;
  const Writers& all = writersOf(nest, array);
  List found;
  Relation latest = all.stores.value().last().coalesced();
  addWriters(all, latest, found);
  Relation anyElement = polyhedra.any(0, all.statements[0]->target.at.size());
  addTo(found, {.array = array, .relation = (anyElement - latest.domain()).coalesced().identity()});
  return ofArrays[{&nest, array}] = std::move(found);
}

bool Sources::isCopy(const Statement& statement, const Expr& value) const {
  if (!value.is(Op::Select))
    return std::get_if<Access>(definitions.operandOf(statement, value)) != nullptr;
  const auto* condition = std::get_if<Symbolic>(definitions.operandOf(statement, value[0]));
  return condition != nullptr && condition->flawed.isFalse();
}

/// A copy that is already being followed is left in the list, for that call to deal with.
Sources::List Sources::throughCopies(const Nest& nest, const List& sources) {
  List found;
  for (const Source& source : sources) {
    if (source.statement == nullptr || !isCopy(*source.statement, source.value) ||
        beingFollowed.contains({source.statement, source.value.get()})) {
      addTo(found, source);
      continue;
    }
    for (Source origin : origins(nest, *source.statement, source.value)) {
      origin.relation = source.relation.then(origin.relation).coalesced();
      addTo(found, std::move(origin));
    }
  }
  return found;
}

Sources::List Sources::origins(const Nest& nest, const Statement& statement, const Expr& copy) {
  Copy key(&statement, copy.get());
  List found;
  if (auto known = ofCopies.find(key); known != ofCopies.end()) {
    found = known->second;
  } else if (copy.is(Op::Select)) {
    Term taken = std::get<Symbolic>(*definitions.operandOf(statement, copy[0])).value;
    for (size_t arm : {1, 2}) {
      Relation where = polyhedra.where(arm == 1 ? taken : !taken, statement.rank());
      addTo(found, {&statement, copy[arm], Source::nowhere,
                    (instancesOf(statement) & where).coalesced().identity()});
    }
  } else {
    found = lastStores(nest, statement, std::get<Access>(*definitions.operandOf(statement, copy)));
  }
  beingFollowed.insert(key);
  llvm::scope_exit done([&] { beingFollowed.erase(key); });
  found = throughCopies(nest, found);

  // A value may be copied round and round, as when a loop carries it past a branch.
  auto cycle = std::ranges::find_if(found, [&](const Source& source) {
    return source.statement == &statement && source.value == copy;
  });
  if (cycle != found.end()) {
    Relation rounds = cycle->relation.closure();
    found.erase(cycle);
    for (Source& source : found)
      source.relation = (source.relation | rounds.then(source.relation)).coalesced();
  }
  return ofCopies[key] = std::move(found);
}

const Sources::List& Sources::origins(const Nest& nest, size_t array) {
  if (!originsOfArrays.contains({&nest, array}))
    originsOfArrays.emplace(std::pair(&nest, array), throughCopies(nest, lastStores(nest, array)));
  return originsOfArrays.at({&nest, array});
}

} // namespace plumb::internal::dataflow
