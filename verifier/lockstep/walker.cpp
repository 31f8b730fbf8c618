#include "verifier/lockstep/walker.h"

#include "ir/error.h"
#include "ir/prefetch.h"
#include "ir/walk.h"

#include <ranges>

namespace plumb::internal {
namespace {

bool isEffect(const Stmt& stmt) {
  if (onlyPrefetches(stmt)) return false;
  return stmt.as<Store>() != nullptr || stmt.as<For>() != nullptr || stmt.as<Return>() != nullptr ||
         stmt.as<Call>() != nullptr || stmt.as<While>() != nullptr;
}

const Stmt* firstEffect(std::span<const Stmt> statements) {
  for (const Stmt& stmt : statements) {
    if (isEffect(stmt)) return &stmt;
    for (const Block* nested : blocksOf(stmt))
      if (const Stmt* found = firstEffect(*nested)) return found;
  }
  return nullptr;
}

} // namespace

Walker::Walker(Prover& prover, const Function& function)
    : SymbolicEvaluator(prover, function), accepted(terms.truth(true)) {
  frames.push_back({&function.statements(), accepted, 1, true});
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    if (const auto* allocate = stmt.as<Allocate>())
      extents.insert(allocate->extents.begin(), allocate->extents.end());
  });
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    if (!parameter.isBuffer()) continue;
    SymbolicStorage& storage = create(SymbolicStorage::Argument, parameter.symbol);
    storage.parameter = i;
    storage.dimensions = prover.arguments[i].dimensions;
    storage.readOnly = !parameter.isWritten();
    storage.alignment = parameter.symbol.type().bytes();
  }
}

SymbolicStorage& Walker::create(SymbolicStorage::Kind kind, const Expr& buffer) {
  if (lanes() > 1 && kind != SymbolicStorage::Flat)
    throw Unproved{concat("'", buffer.name(), "' is allocated in a loop that was vectorized")};
  SymbolicStorage& storage = storages.emplace_back(SymbolicStorage{.kind = kind,
                                                                   .buffer = buffer,
                                                                   .lanes = lanes(),
                                                                   .depth = depth,
                                                                   .guard = guard(),
                                                                   .born = ++clock});
  handles[buffer] = {&storage, {}, depth};
  frames.back().owned.push_back(&storage);
  return storage;
}

void Walker::close() {
  for (SymbolicStorage* storage : frames.back().owned)
    storage->died = std::min(storage->died, ++clock);
  frames.pop_back();
}

const Stmt* Walker::peek() const {
  for (const Frame& frame : std::views::reverse(frames)) {
    if (const Stmt* found = firstEffect(std::span(*frame.block).subspan(frame.next))) return found;
    if (frame.isLevel) break;
  }
  return nullptr;
}

const Stmt* Walker::advance() {
  while (true) {
    Frame& frame = frames.back();
    if (frame.variable) bind(std::exchange(frame.variable, {}), frame.value);
    if (frame.next == frame.block->size()) {
      if (frame.isLevel) return nullptr;
      close();
      continue;
    }
    current = &(*frame.block)[frame.next];
    forgetShared();
    if (isEffect(*current)) return current;
    ++frame.next;
    step(*current);
  }
}

void Walker::pass() { ++frames.back().next; }

size_t Walker::runLength() const {
  size_t count = 0;
  for (const Stmt& stmt : std::span(*frames.back().block).subspan(frames.back().next)) {
    const auto* loop = stmt.as<For>();
    if (loop != nullptr && loop->var == currentLoop().var)
      ++count;
    else if (stmt.as<Let>() == nullptr && !onlyPrefetches(stmt))
      break;
  }
  return count;
}

void Walker::unroll(Term begin, int64_t count) {
  const For& loop = currentLoop();
  pass();
  for (int64_t i = count; i-- > 0;)
    frames.push_back({&loop.body, frames.back().guard, lanes(), false, loop.var, begin + i});
}

void Walker::openLanes(Term begin, int count) {
  const For& loop = currentLoop();
  pass();
  frames.push_back({&loop.body, frames.back().guard, count, false, loop.var,
                    begin + prover.scalars.lane(count)});
}

void Walker::enter(Term variable, Term guard) {
  const For& loop = currentLoop();
  frames.push_back({&loop.body, guard, lanes(), true, loop.var, variable});
  ++depth;
}

void Walker::enterWhile(Term guard) {
  const Block& body = (*frames.back().block)[frames.back().next].as<While>()->body;
  frames.push_back({&body, guard, lanes(), true});
  ++depth;
}

void Walker::leave() {
  close();
  --depth;
}

Term Walker::steering(const Expr& e, Term active) {
  Symbolic value = evaluate(e);
  definedOnlyIf(implies(active, !value.flawed),
                "nothing uninitialised, and no poison, steers the run");
  return value.value;
}

Place Walker::placeOf(const Expr& access) {
  Place place{handles.at(access.accessed()), access, {}, {}, steering(access.mask(), guard())};
  place.active = guard() && place.mask;
  for (const Expr& index : access.indices()) place.indices.push_back(steering(index, place.active));
  place.isAtomic = access.accessed() == updated;
  located(place);
  return place;
}

Symbolic Walker::valueOf(const Store& store) {
  if (!store.isAtomic) return evaluate(store.value);
  // Lanes that update one element would each miss what the others add.
  if (lanes() > 1) throw Unproved{"an atomic update stands in a loop that was vectorized"};
  updated = store.target.accessed();
  Symbolic value = evaluate(store.value);
  updated = {};
  return value;
}

Term Walker::address(const Expr& buffer) {
  const Handle& handle = handles.at(buffer);
  if (handle.storage->kind != SymbolicStorage::Argument) return SymbolicEvaluator::address(buffer);
  Term start = prover.arguments[handle.storage->parameter].address;
  return handle.shift.exists() ? wrap(start + handle.shift, u64) : start;
}

/// With a constant for a stride, an index is no longer a product, which the solver cannot see into.
void Walker::useConstant(const Expr& required) {
  if (!required.is(Op::Eq) || !required[0].is(Op::Var) || !required[1].is(Op::Const)) return;
  for (SymbolicStorage& storage : storages)
    for (size_t d = 0; d < storage.dimensions.size(); ++d) {
      const Parameter::Dimension& names = function.parameters[storage.parameter].dimensions[d];
      auto& [min, extent, stride] = storage.dimensions[d];
      for (auto [name, term] : {std::pair(&names.min, &min), std::pair(&names.extent, &extent),
                                std::pair(&names.stride, &stride)})
        if (*name == required[0]) bind(*name, *term = evaluate(required[1]).value);
    }
}

void Walker::step(const Stmt& stmt) {
  Term here = guard();
  if (const auto* let = stmt.as<Let>()) {
    Symbolic value = isPrefetch(let->value)
                         ? Symbolic{terms.fresh("unread", let->var.type()), terms.truth(true)}
                         : evaluate(let->value);
    if (extents.contains(let->var)) value.value = extentNamed(let->var, value.value);
    bind(let->var, value);
  } else if (const auto* loop = stmt.as<For>()) {
    // It only prefetches, so all that can go wrong is a bound, in any one trip.
    Term trip = terms.fresh(loop->var.name(), loop->var.type());
    Term runs = atMost(steering(loop->begin, here), trip) && less(trip, steering(loop->end, here));
    frames.push_back({&loop->body, frames.back().guard && runs, lanes(), false, loop->var, trip});
  } else if (const auto* branch = stmt.as<If>()) {
    Term condition = steering(branch->condition, here);
    Term outer = frames.back().guard;
    open(branch->otherwise, outer && !condition);
    open(branch->then, outer && condition);
  } else if (const auto* produce = stmt.as<Produce>()) {
    open(produce->body, frames.back().guard);
  } else if (const auto* realize = stmt.as<Realize>()) {
    std::vector<SymbolicStorage::Dimension> box;
    for (const auto& [bounds, fold] : realize->dimensions)
      box.push_back({bounds.min
                         ? TermInterval{steering(bounds.min, here), steering(bounds.max, here)}
                         : TermInterval{},
                     fold});
    create(SymbolicStorage::Box, realize->buffer).box = box;
  } else if (const auto* allocate = stmt.as<Allocate>()) {
    SymbolicStorage& storage = create(SymbolicStorage::Flat, allocate->buffer);
    for (const Expr& extent : allocate->extents) storage.extents.push_back(steering(extent, here));
    storage.order = allocate->order;
    storage.alignment = allocate->alignment;
  } else if (const auto* view = stmt.as<View>()) {
    Handle source = handles.at(view->source);
    if (lanes() > 1) throw Unproved{"a view is made in a loop that was vectorized"};
    Term shift = steering(view->shift, here);
    handles[view->buffer] = {source.storage, source.shift.exists() ? source.shift + shift : shift,
                             depth};
  } else if (const auto* free = stmt.as<Free>()) {
    SymbolicStorage& storage = *handles.at(free->buffer).storage;
    if (storage.died != INT_MAX)
      definedOnlyIf(!here, concat("'", free->buffer.name(), "' is freed only once"));
    storage.died = std::min(storage.died, ++clock);
  } else if (const auto* require = stmt.as<Require>()) {
    if (lanes() > 1) throw Unproved{"a requirement stands in a loop that was vectorized"};
    accepted = accepted && implies(frames.back().guard, steering(require->condition, here));
    if (frames.size() == 1) useConstant(require->condition);
  } else if (const auto* assume = stmt.as<Assume>()) {
    if (assume->kind == FaultKind::Unsupported)
      prover.require(implies(here, steering(assume->condition, here)),
                     "this never happens: " + assume->message);
    definedOnlyIf(implies(here, steering(assume->condition, here)),
                  "this never happens: " + assume->message);
  } else {
    throw Unproved{"lock-step does not cover this kind of statement"};
  }
}

} // namespace plumb::internal
