// Guesses which store instances of the two sides give equal values, and then checks the guess: if
// the sources of every such pair's loads are again such a pair, then by induction it is right.

#include "verifier/dependences/dependences.h"

#include "verifier/dependences/model.h"
#include "verifier/dependences/relation.h"

#include <algorithm>
#include <set>

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal {
namespace {

using Access = AffineModel::Access;
using Write = AffineModel::Write;
/// Each is a pair of tuples, and a condition on them.
using Pieces = std::vector<std::pair<std::string, std::string>>;

constexpr size_t mostAccesses = 400;
constexpr int mostCopiesSeenThrough = 2;
constexpr unsigned long quickOperations = 600'000, mostOperations = 6'000'000;
constexpr const char* mayFault = "could not show that it stays in bounds, and defined";

std::string instance(const Access& access, char prefix) {
  return concat(access.name, '[', variablesUpTo(access.loops.size(), prefix), ']');
}

/// The array in which an access is followed, and its rank.
std::pair<std::string, size_t> cellsOf(const Access& access) {
  if (access.isShared) return {"Shared", 0};
  return {access.array, access.at.size()};
}

class DependenceProof {
public:
  DependenceProof(Prover& prover, const Function& original, const Function& result,
                  Wrapping wrapping)
      : prover(prover),
        context(prover.mostEffort == Solver::Quick ? quickOperations : mostOperations,
                [&] { return prover.options.isOutOfTime(); }),
        before(modelOf(prover, original, 'B', notation, slots, wrapping)),
        after(modelOf(prover, result, 'A', notation, slots, wrapping)) {
    for (const AffineModel* side : {&before, &after}) {
      if (side->loads.size() + side->writes.size() > mostAccesses)
        throw Unproved{"there are too many accesses to follow their dependences"};
      for (const Write& write : side->writes)
        if (write.access.isArgument) observed.insert(cellsOf(write.access));
      for (const Access& load : side->loads)
        if (load.isArgument) arguments.insert(cellsOf(load));
    }
    arguments.insert(observed.begin(), observed.end());
  }

  /// Whether all holds wherever the models' premises do. Those are `premisesHold`.
  bool prove() {
    try {
      checkSafety();
      if (std::string race = possibleRace(); failure.reason.empty()) failure.reason = race;
      if (!haveSameSources() && failure.reason.empty())
        failure.reason = "could not show that each load and each result has the same source";
    } catch (const Unsupported& obstacle) {
      failure.gaveUp = true;
      if (failure.reason.empty()) failure.reason = obstacle.what();
    }
    prover.options.checkDeadline();
    return failure.reason.empty();
  }

  [[nodiscard]] bool premisesHold() const { return !whenPremisesFail; }

  /// Suspects the smallest sizes at which each obligation failed, and BEFORE is defined.
  Unproved explain() {
    if (failure.reason.empty()) failure.reason = mayFault;
    auto suspect = [&](const Relation& when, const Relation& excluded) {
      context.renew();
      try {
        if (auto values = (when - excluded).smallValues())
          failure.alsoSuspect.push_back(notation.formulaOf(prover.terms, *values));
      } catch (const Unsupported&) {
        prover.options.checkDeadline();
      }
    };
    for (const Relation& when : failures) suspect(when, *ignored);
    if (whenPremisesFail) suspect(*whenPremisesFail, *undefined);
    return failure;
  }

private:
  /// Each later obligation is looked at even if one of these fails, since that may be harmless.
  void checkSafety() {
    Relation premises = faultsOf(before.premises, false) | faultsOf(after.premises, false);
    Relation faults = faultsOf(before.obligations, true);
    Relation owed = faultsOf(after.obligations, false);
    // Writing these may name more parameters.
    for (const AffineModel* side : {&before, &after})
      for (const Access* access : accessesOf(*side)) touches(*access);
    ignored = undefined =
        (faults | make({{"Impossible[] -> []", notation.impossibleParameters()}})).parameters();
    if (!isNever(premises)) {
      whenPremisesFail = failures.back();
      ignored = *undefined | *whenPremisesFail;
      failures.clear();
    }
    if (!isNever(owed)) failure.reason = mayFault;
  }

  bool haveSameSources() {
    Relation was = sourcesOf(before);
    Relation is = sourcesOf(after);
    std::array guesses{guess(false), guess(true)};
    size_t known = failures.size();
    for (int round = 0; round <= mostCopiesSeenThrough; ++round) {
      for (const Relation& alike : guesses)
        if (isClosed(alike, was, is)) {
          failures.erase(failures.begin() + long(known), failures.end());
          return true;
        }
      bool changed = seeThroughCopies(before, was);
      if (!seeThroughCopies(after, is) && !changed) break;
    }
    return false;
  }

  Relation make(const Pieces& pieces) {
    prover.options.checkDeadline();
    return context.parse(notation.relation(pieces));
  }

  /// Where BEFORE is defined has many pieces, so it is brought in as late as can be.
  bool isNever(const Relation& relation) {
    if (relation.isEmpty()) return true;
    Relation when = relation.parameters();
    if (when.isSubsetOf(*ignored)) return true;
    failures.push_back(when);
    return false;
  }

  Relation faultsOf(const std::vector<AffineModel::Obligation>& obligations, bool mayLeaveOut) {
    Pieces pieces;
    for (const AffineModel::Obligation& obligation : obligations) {
      try {
        pieces.emplace_back(
            concat("Fault", pieces.size(), '[', variablesUpTo(obligation.depth, 'i'), "] -> []"),
            notation.write(obligation.broken, 'i'));
      } catch (const Unproved&) {
        if (!mayLeaveOut) throw;
      }
    }
    return make(pieces);
  }

  std::pair<std::string, std::string> touches(const Access& access) {
    std::string condition = concat('(', notation.write(access.runs, 'i'), ')');
    auto [array, rank] = cellsOf(access);
    for (size_t d = 0; d < rank; ++d)
      condition += concat(" and e", d, " = ", notation.write(access.at[d], 'i'));
    return {concat(instance(access, 'i'), " -> ", array, '[', variablesUpTo(rank, 'e'), ']'),
            condition};
  }

  static std::vector<const Access*> accessesOf(const AffineModel& side) {
    std::vector<const Access*> all;
    for (const Write& write : side.writes) all.push_back(&write.access);
    for (const Access& load : side.loads) all.push_back(&load);
    return all;
  }

  /// For each load, and for each element that is observed at the end.
  Relation sourcesOf(const AffineModel& side) {
    size_t deepest = 0;
    for (const Access* access : accessesOf(side)) deepest = std::max(deepest, access->loops.size());
    Pieces reads, writes, schedule;
    auto at = [&](const std::string& tuple, const std::vector<int>& order) {
      std::string time = concat(order[0]);
      for (size_t d = 0; d < deepest; ++d)
        time += d + 1 < order.size() ? concat(", i", d, ", ", order[d + 1]) : ", 0, 0";
      schedule.emplace_back(concat(tuple, " -> [", time, ']'), "0 = 0");
    };
    for (const Access& load : side.loads) reads.push_back(touches(load));
    for (const Write& write : side.writes) writes.push_back(touches(write.access));
    for (const Access* access : accessesOf(side)) at(instance(*access, 'i'), access->order);
    for (const auto& [array, rank] : observed) {
      std::string element = concat(array, '[', variablesUpTo(rank, 'e'), ']');
      reads.emplace_back(concat("Final", element, " -> ", element), "0 = 0");
      at("Final" + element, {INT32_MAX});
    }
    return make(reads).sources(make(writes), make(schedule));
  }

  /// Empty if there is none.
  std::string possibleRace() {
    std::set<std::pair<const For*, size_t>> concurrent;
    for (const Write& write : after.writes)
      for (size_t d = 0; d < write.access.loops.size(); ++d)
        if (isConcurrent(write.access.loops[d]->kind)) concurrent.emplace(write.access.loops[d], d);
    for (auto [loop, depth] : concurrent) {
      Pieces all, writes, iterations;
      std::vector<const Access*> accesses = accessesOf(after);
      for (size_t i = 0; i < accesses.size(); ++i) {
        if (std::ranges::count(accesses[i]->loops, loop) == 0) continue;
        all.push_back(touches(*accesses[i]));
        if (i < after.writes.size()) writes.push_back(all.back());
        iterations.emplace_back(
            concat(instance(*accesses[i], 'i'), " -> [", variablesUpTo(depth + 1, 'i'), ']'),
            "0 = 0");
      }
      std::string outer = variablesUpTo(depth, 'i') + (depth > 0 ? ", " : "");
      Relation apart = make({{concat('[', outer, "x] -> [", outer, "y]"), "x < y or x > y"}});
      Relation conflicts = make(iterations)
                               .reversed()
                               .then(make(writes).then(make(all).reversed()))
                               .then(make(iterations));
      if (!isNever(conflicts & apart))
        return concat("the iterations of ", loop->var.name(), " may race");
    }
    return "";
  }

  /// Empty if the two never compute the same function of their slots.
  std::optional<std::string> whenAlike(const Write& was, const Write& is, bool alignsLoops) {
    auto kind = [](const auto& slot) { return slot.index(); };
    if (was.shape.value != is.shape.value || was.shape.flawed != is.shape.flawed ||
        !std::ranges::equal(was.slots, is.slots, {}, kind, kind))
      return std::nullopt;
    std::string condition = concat('(', notation.write(was.access.runs, 'b'), ") and (",
                                   notation.write(is.access.runs, 'a'), ')');
    auto equate = [&](Term old, Term now) {
      condition +=
          concat(" and 0 = (", notation.write(old, 'b'), ") - (", notation.write(now, 'a'), ')');
    };
    bool sameArrays = true;
    auto equatePlaces = [&](const Access& old, const Access& now) {
      sameArrays &= old.isShared == now.isShared &&
                    (!old.isArgument || !now.isArgument || old.array == now.array);
      for (size_t d = 0; old.array == now.array && d < old.at.size(); ++d)
        equate(old.at[d], now.at[d]);
    };
    size_t start = condition.size();
    equatePlaces(was.access, is.access);
    for (size_t k = 0; k < was.slots.size(); ++k) {
      if (const Term* leaf = std::get_if<Term>(&was.slots[k]))
        equate(*leaf, std::get<Term>(is.slots[k]));
      else
        equatePlaces(before.loads[std::get<size_t>(was.slots[k])],
                     after.loads[std::get<size_t>(is.slots[k])]);
    }
    // Loops that no subscript names, such as a stencil's over time, are paired from the inside out.
    auto unnamed = [&, named = condition.substr(start)](char prefix, size_t depth) {
      std::vector<size_t> depths;
      while (depth-- > 0)
        if (named.find(concat(prefix, depth)) == std::string::npos) depths.push_back(depth);
      return depths;
    };
    std::vector<size_t> old = unnamed('b', was.access.loops.size());
    std::vector<size_t> now = unnamed('a', is.access.loops.size());
    for (size_t i = 0; alignsLoops && i < std::min(old.size(), now.size()); ++i)
      condition += concat(" and b", old[i], " = a", now[i]);
    return sameArrays ? std::optional(condition) : std::nullopt;
  }

  Relation guess(bool alignsLoops) {
    Pieces pieces;
    for (const auto& [array, rank] : arguments) {
      std::string element = concat(array, '[', variablesUpTo(rank, 'e'), ']');
      pieces.emplace_back(element + " -> " + element, "0 = 0");
    }
    for (const Write& was : before.writes)
      for (const Write& is : after.writes)
        if (std::optional<std::string> condition = whenAlike(was, is, alignsLoops))
          pieces.emplace_back(instance(was.access, 'b') + " -> " + instance(is.access, 'a'),
                              *condition);
    return make(pieces);
  }

  /// From each store to the load in its slot `k`.
  Relation loadsIn(const AffineModel& side, size_t k) {
    Pieces pieces;
    for (const Write& write : side.writes)
      if (const size_t* load =
              k < write.slots.size() ? std::get_if<size_t>(&write.slots[k]) : nullptr)
        pieces.emplace_back(instance(write.access, 'i') + " -> " + instance(side.loads[*load], 'i'),
                            "0 = 0");
    return make(pieces);
  }

  /// A source that only copies gives way to its own source. False if there is none.
  bool seeThroughCopies(const AffineModel& side, Relation& sources) {
    Pieces copies;
    for (const Write& write : side.writes)
      if (write.isCopy)
        copies.emplace_back(instance(write.access, 'i') + " -> " + instance(write.access, 'i'),
                            "0 = 0");
    Relation copied = sources.then(make(copies));
    sources = (sources - copied) | copied.then(loadsIn(side, 0)).then(sources);
    return !copied.isEmpty();
  }

  bool isClosed(const Relation& alike, const Relation& was, const Relation& is) {
    // Only the final reads are in the domain of both.
    if (!isNever(was.reversed().then(is) - alike)) return false;
    size_t widest = 0;
    for (const Write& write : before.writes) widest = std::max(widest, write.slots.size());
    for (size_t k = 0; k < widest; ++k)
      if (!isNever(
              loadsIn(before, k).then(was).reversed().then(alike).then(loadsIn(after, k).then(is)) -
              alike))
        return false;
    return true;
  }

  Prover& prover;
  Relation::Context context;
  Notation notation;
  SlotSymbols slots;
  AffineModel before, after;
  /// The parameters at which BEFORE has a fault, or that no arguments give.
  std::optional<Relation> undefined;
  /// Those at which the models are not the programs, if there are any; and both together.
  std::optional<Relation> whenPremisesFail, ignored;
  Unproved failure;
  /// For each obligation that failed, the parameters at which it did.
  std::vector<Relation> failures;
  /// By name, the rank of each array that both sides share, and of those that either writes.
  std::map<std::string, size_t> arguments, observed;
};

} // namespace

void proveByDependences(Prover& prover, const Function& before, const Function& after) {
  // Wraps at 64 bits are slow for isl, and seldom happen, so they are first ignored.
  DependenceProof plain(prover, before, after, Wrapping::Ignored);
  bool holds = plain.prove();
  if (holds && plain.premisesHold()) return;
  Unproved failure = plain.explain();
  if (!holds || prover.mostEffort == Solver::Quick) throw failure;
  DependenceProof exact(prover, before, after, Wrapping::Exact);
  if (exact.prove() && exact.premisesHold()) return;
  llvm::append_range(failure.alsoSuspect, exact.explain().alsoSuspect);
  throw failure;
}

} // namespace plumb::internal
