// Each buffer is in one of a few states, so every state that it can be in at each statement is
// simply listed. Any branch may be taken, and any loop may run any number of times, or none.

#include "verifier/devices/coherence.h"

#include "ir/walk.h"
#include "verifier/symbolic/prover.h"

#include <set>

namespace plumb::internal {
namespace {

struct State {
  Residence residence;
  /// Of any element.
  Staleness stale;
  /// Nothing has been stored yet, so nothing can be stale.
  bool blank = false;
  auto operator<=>(const State&) const = default;
};
using States = std::set<State>;

States arrivals(bool blank) {
  States states;
  for (const Residence& residence : Residence::all())
    states.insert({residence, blank ? Staleness{} : residence.allowed(), blank});
  return states;
}

class CoherenceChecker {
public:
  void prove(const Function& function) {
    for (const Parameter& parameter : function.parameters)
      if (parameter.isBuffer())
        states[parameter.symbol] = arrivals(parameter.role == Parameter::Output);
    walk(function.statements());
    current = nullptr;
    for (const Parameter& parameter : function.parameters)
      if (parameter.isBuffer()) handOver(parameter.symbol);
  }

private:
  /// Storage that was made in a kernel has one copy, and is not followed.
  void update(const Expr& name, const char* claim, const std::function<bool(State&)>& step) {
    auto found = states.find(rootOf(name));
    if (found == states.end()) return;
    States next;
    for (State state : found->second) {
      if (!step(state))
        throw Unproved{
            concat("could not show that '", name.name(), "' ", claim), {}, nullptr, current};
      next.insert(state);
    }
    found->second = std::move(next);
  }

  Expr rootOf(const Expr& buffer) const {
    return viewed.contains(buffer) ? viewed.at(buffer) : buffer;
  }
  bool isDeviceOnly(const Expr& buffer) const { return deviceOnly.contains(rootOf(buffer)); }

  void handOver(const Expr& buffer) {
    update(buffer, "is handed on with a true record of where it is dirty",
           [&](State& s) { return s.residence.allows(s.stale) && !isDeviceOnly(buffer); });
  }

  /// A store may leave other elements as they were, so it needs them to be current too.
  void use(const Expr& buffer, bool stores) {
    update(buffer, "is current where it is used", [&](State& s) {
      bool isCurrent = device ? s.residence.storage == device && !s.stale.device
                              : !isDeviceOnly(buffer) && !s.stale.host;
      if (stores) s = {s.residence, {device.has_value(), !device}, false};
      return isCurrent;
    });
  }

  void perform(const Transfer& transfer) {
    if (freed.contains(transfer.buffer))
      throw Unproved{concat("'", transfer.buffer.name(), "' is transferred after it is freed"),
                     {},
                     nullptr,
                     current};
    update(transfer.buffer, "has the storage that a transfer needs", [&](State& s) {
      Moves moves = s.residence.perform(transfer.kind, transfer.device);
      if (!s.blank) s.stale = moves.applyTo(s.stale);
      return !isDeviceOnly(transfer.buffer) || (!moves.fetch && !moves.send);
    });
  }

  void bind(const Stmt& stmt) {
    Expr buffer = boundBy(stmt);
    states.erase(buffer);
    viewed.erase(buffer);
    deviceOnly.erase(buffer);
    freed.erase(buffer);
    if (const auto* view = stmt.as<View>())
      viewed[buffer] = rootOf(view->source);
    else if (!device)
      states[buffer] = {{{}, {}, true}};
    if (stmt.as<Allocate>() != nullptr && stmt.as<Allocate>()->memory == Memory::Device)
      deviceOnly.insert(buffer);
  }

  /// Returns whether that added any state.
  bool join(const ExprMap<States>& other) {
    bool grew = false;
    for (const auto& [buffer, more] : other)
      for (const State& state : more) grew |= states[buffer].insert(state).second;
    return grew;
  }

  void walk(const Block& block) {
    for (const Stmt& stmt : block) visit(stmt);
    for (const Stmt& stmt : block)
      if (stmt.as<Allocate>() != nullptr) states.erase(boundBy(stmt));
  }

  void visit(const Stmt& stmt) {
    current = &stmt;
    for (const Expr& e : expressionsOf(stmt))
      for (const Expr& access : accessesIn(e)) use(access.accessed(), false);
    if (const auto* store = stmt.as<Store>()) use(store->target.accessed(), true);
    if (const auto* transfer = stmt.as<Transfer>()) perform(*transfer);
    if (const auto* free = stmt.as<Free>()) freed.insert(free->buffer);
    if (stmt.as<Allocate>() != nullptr || stmt.as<View>() != nullptr) bind(stmt);
    if (const auto* produce = stmt.as<Produce>()) walk(produce->body);
    if (const auto* call = stmt.as<Call>()) {
      for (const Expr& argument : call->arguments) handOver(argument);
      for (const Expr& argument : call->arguments)
        if (argument.is(Op::Buffer)) states[rootOf(argument)] = arrivals(false);
    }
    if (const auto* kernel = stmt.as<Kernel>()) {
      device = kernel->device;
      walk(kernel->body);
      device.reset();
    }
    if (const auto* branch = stmt.as<If>()) {
      ExprMap<States> other = states;
      walk(branch->then);
      std::swap(states, other);
      walk(branch->otherwise);
      join(other);
    }
    for (bool grew = stmt.as<For>() != nullptr; grew;) {
      ExprMap<States> atHead = states;
      walk(stmt.as<For>()->body);
      std::swap(states, atHead);
      grew = join(atHead);
    }
  }

  ExprMap<States> states;
  ExprMap<Expr> viewed;
  ExprSet deviceOnly, freed;
  std::optional<Device> device;
  const Stmt* current = nullptr;
};

} // namespace

bool hasDeviceCode(const Function& function) {
  bool found = function.separateMemories;
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    found |= stmt.as<Kernel>() != nullptr ||
             (stmt.as<For>() != nullptr && stmt.as<For>()->kind == LoopKind::GpuThread);
  });
  return found;
}

void proveCoherent(const Function& function) { CoherenceChecker().prove(function); }

Function onOneMemory(const Function& function) {
  Block body = function.statements();
  forEachBlock(body, [](Block& block) {
    std::erase_if(block, [](const Stmt& stmt) { return stmt.as<Transfer>() != nullptr; });
    for (Stmt& stmt : block) {
      if (auto* allocate = stmt.as<Allocate>()) allocate->memory = Memory::Auto;
      if (auto* kernel = stmt.as<Kernel>())
        stmt = Produce{kernel->name, 0, std::move(kernel->body)};
    }
  });
  Function result = function.withBody(std::move(body));
  result.separateMemories = false;
  return result;
}

} // namespace plumb::internal
