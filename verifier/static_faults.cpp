#include "verifier/static_faults.h"

#include "ir/error.h"
#include "ir/walk.h"
#include "ir/well_formed.h"

#include <algorithm>

namespace plumb::internal {
namespace {

/// An Allocate, after the statements that it is nested in.
using Placement = std::vector<const Stmt*>;

void findAllocations(const Block& block, Placement& around, std::vector<Placement>& found) {
  for (const Stmt& stmt : block) {
    around.push_back(&stmt);
    if (stmt.as<Allocate>() != nullptr) found.push_back(around);
    for (const Block* nested : blocksOf(stmt)) findAllocations(*nested, around, found);
    around.pop_back();
  }
}

std::vector<Placement> allocationsOf(const Function& function) {
  Placement around;
  std::vector<Placement> found;
  findAllocations(function.statements(), around, found);
  return found;
}

/// The names in the allocation's size, once the bindings inside `crossed` are written out.
void addNamesOutside(const Stmt& allocation, const Stmt& crossed, ExprSet& names) {
  std::unordered_multimap<Expr, const Stmt*, ExprHash> inner;
  auto note = [&](const Stmt& stmt) {
    if (boundBy(stmt)) inner.emplace(boundBy(stmt), &stmt);
  };
  note(crossed);
  for (const Block* nested : blocksOf(crossed)) forEachStmt(*nested, note);

  for (std::vector pending{&allocation}; !pending.empty();) {
    const Stmt* stmt = pending.back();
    pending.pop_back();
    for (const Expr& e : expressionsOf(*stmt))
      for (const Expr& symbol : symbolsIn(e)) {
        if (!names.insert(symbol).second) continue;
        for (auto [binding, end] = inner.equal_range(symbol); binding != end; ++binding)
          pending.push_back(binding->second);
      }
  }
}

std::optional<Difference> findExpansion(const Function& before, const Function& after) {
  std::vector<Placement> originals = allocationsOf(before);
  for (const Placement& placement : allocationsOf(after)) {
    const Stmt& moved = *placement.back();
    ExprSet allowed;
    const Stmt* original = nullptr;
    for (const Placement& old : originals) {
      if (boundBy(*old.back()) != boundBy(moved)) continue;
      original = old.back();
      ExprSet names;
      addNamesOutside(*original, *old[std::min(placement.size(), old.size()) - 1], names);
      allowed.merge(names);
    }
    for (const Expr& extent : expressionsOf(moved))
      for (const Expr& symbol : symbolsIn(extent))
        if (original != nullptr && !allowed.contains(symbol))
          return Difference{FaultKind::Expansion,
                            concat("the size of '", boundBy(moved).name(), "' is written in '",
                                   symbol.name(),
                                   "', by expanding a binding outside its new place"),
                            "bindings outside the new place stay named",
                            concat("'", symbol.name(), "' appears in the size"),
                            original,
                            &moved};
  }
  return std::nullopt;
}

} // namespace

std::optional<Difference> findStaticFault(const Step& step) {
  if (std::optional<Malformation> fault = findMalformation(*step.after()))
    return Difference{FaultKind::Scope, fault->message, "a well-formed program",
                      fault->message,   nullptr,        fault->stmt};
  return step.contract.outerBindingsStayNamed ? findExpansion(*step.before(), *step.after())
                                              : std::nullopt;
}

} // namespace plumb::internal
