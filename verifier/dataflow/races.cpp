#include "verifier/dataflow/races.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::dataflow {
namespace {

/// Whether all have one subscript in common that only the loop at this depth moves, within it.
bool areApart(std::span<const Statement* const> accesses, size_t depth, Polyhedra& polyhedra) {
  Term counter = accesses[0]->target.time[2 * depth + 1];
  for (auto [d, x] : llvm::enumerate(accesses[0]->target.at)) {
    const auto* place = llvm::find(llvm::ArrayRef(x->operands), counter);
    bool isScaled = x.is(TermKind::Sum) && place != x->operands.data() + x->operands.size();
    Term rest = x - counter * (isScaled ? x->coefficients[place - x->operands.data()] : 1);
    if (polyhedra.depthOf(rest) <= depth &&
        llvm::all_of(accesses, [&](const Statement* other) { return other->target.at[d] == x; }))
      return true;
  }
  return false;
}

std::optional<Relation> conflictsAmong(std::span<const Statement* const> accesses, size_t depth,
                                       Polyhedra& polyhedra, Sources& sources) {
  auto isStore = [](const Statement* access) { return access->kind != Statement::Load; };
  if (llvm::none_of(accesses, isStore) || areApart(accesses, depth, polyhedra)) return std::nullopt;
  std::vector<Term> counters;
  for (size_t d = 0; d <= depth; ++d) counters.push_back(accesses[0]->target.time[2 * d + 1]);
  std::optional<Relation> stores, all;
  for (const Statement* access : accesses) {
    Relation touched = polyhedra.graph(counters, access->rank())
                           .reversed()
                           .then(sources.elementsOf(*access, access->target));
    all = all ? *all | touched : touched;
    if (isStore(access)) stores = stores ? *stores | touched : touched;
  }
  Relation meet = stores.value().coalesced().then(all.value().coalesced().reversed());
  Relation conflicts = meet.earlierAt(depth) | meet.reversed().earlierAt(depth);
  return conflicts.isEmpty() ? std::nullopt : std::optional(conflicts);
}

} // namespace

std::vector<Race> racesIn(const Program& program, Polyhedra& polyhedra, Sources& sources) {
  std::vector<Race> races;
  std::set<const Nest*> seen;
  for (const Program::Place& place : program.nests) {
    const std::vector<Statement>& statements = place.run->nest->statements;
    if (!seen.insert(place.run->nest).second) continue;
    // By the start of their times, down to a concurrent loop, and by their array.
    std::map<std::pair<std::vector<uint32_t>, size_t>, std::vector<const Statement*>> groups;
    for (const Statement& statement : statements)
      for (size_t depth : statement.isCheck() ? std::vector<size_t>() : statement.concurrent) {
        std::vector<uint32_t> loop;
        for (size_t d = 0; d <= depth; ++d) loop.push_back(statement.target.time[2 * d]->id);
        groups[{loop, statement.target.array}].push_back(&statement);
      }
    for (const auto& [key, accesses] : groups)
      if (auto conflicts = conflictsAmong(accesses, key.first.size() - 1, polyhedra, sources)) {
        races.push_back({place.loops[accesses[0] - statements.data()], *conflicts});
        races.back().loops.resize(key.first.size());
      }
  }
  return races;
}

} // namespace plumb::internal::dataflow
