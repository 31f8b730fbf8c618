#include "verifier/overlap.h"

#include "ir/walk.h"

namespace plumb::internal {
namespace {

struct Use {
  bool isAccessed = false, isWritten = false;
};

/// Adds what the function does to each of its parameters, through any view.
void addUses(const Function& function, std::vector<Use>& uses) {
  ExprMap<size_t> owners;
  for (size_t i = 0; i < uses.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    if (parameter.isBuffer()) owners[parameter.symbol] = i;
    if (function.isAlgorithm()) uses[i] = {parameter.isBuffer(), parameter.isWritten()};
  }
  auto note = [&](const Expr& buffer, bool writes) {
    auto owner = owners.find(buffer);
    if (owner == owners.end()) return;
    uses[owner->second].isAccessed = true;
    uses[owner->second].isWritten |= writes && function.parameters[owner->second].isWritten();
  };
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    if (const auto* view = stmt.as<View>(); view != nullptr && owners.contains(view->source))
      owners[view->buffer] = owners.at(view->source);
    if (const auto* store = stmt.as<Store>()) note(store->target.accessed(), true);
    for (const Expr& e : expressionsOf(stmt)) {
      if (stmt.as<Call>() != nullptr) note(e, true);
      for (const Expr& access : accessesIn(e)) note(access.accessed(), false);
    }
  });
}

} // namespace

Overlap::Overlap(const Step& step, Aliasing aliasing) {
  size_t count = step.before()->parameters.size();
  auto memoryOf = [&](size_t i) { return step.memory.empty() ? ArgumentMemory() : step.memory[i]; };
  std::vector<size_t> shared;
  for (size_t i = 0; aliasing != Aliasing::Never && i < count; ++i)
    if (step.before()->parameters[i].isBuffer() && memoryOf(i).kind != ArgumentMemory::Private &&
        (aliasing == Aliasing::Always || !memoryOf(i).isAssumedDistinct))
      shared.push_back(i);
  if (shared.size() < 2) return;

  std::vector<Use> uses(count);
  addUses(*step.before(), uses);
  addUses(*step.after(), uses);
  std::erase_if(shared, [&](size_t i) { return !uses[i].isAccessed; });
  for (size_t a : shared)
    if (memoryOf(a).kind == ArgumentMemory::Global) globals.insert(a);
  for (size_t a : shared)
    for (size_t b : shared) {
      if (a >= b || (isGlobal(a) && isGlobal(b)) || !(uses[a].isWritten || uses[b].isWritten))
        continue;
      pairs.emplace(a, b);
      involved.resize(count);
      involved[a] = involved[b] = true;
    }
}

} // namespace plumb::internal
