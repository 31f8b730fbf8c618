// The invariant: each initialised byte of BEFORE's memory is in its related place in AFTER's.
//
// Branches and loop ranges only add to guards, and guards are compared at each store. So a guard
// may move into a loop, become a mask, or go, with no rule of its own.

#include "verifier/lockstep/lockstep.h"

#include "ir/build.h"
#include "ir/error.h"
#include "ir/limits.h"
#include "verifier/lockstep/sides.h"

namespace plumb::internal {
namespace {

class LockStep {
public:
  LockStep(Prover& prover, const Function& original, const Function& result)
      : prover(prover), relation(prover, loops), before(prover, original),
        after(prover, result, before, relation),
        assumesFewTrips(original.rules.overflow != Overflow::AssumedAbsent) {}

  void prove() {
    try {
      matchLevel();
    } catch (Unproved& failure) {
      failure.before = before.current;
      failure.after = after.current;
      throw;
    }
  }

private:
  struct Range {
    Term begin, end;
    [[nodiscard]] Term contains(Term v) const { return atMost(begin, v) && less(v, end); }
  };

  static Range rangeOf(Walker& side, const For& loop) {
    return {side.steering(loop.begin, side.guard()), side.steering(loop.end, side.guard())};
  }

  void matchLevel() {
    Prover::Scope scope(prover);
    while (const Stmt* stmt = before.advance()) {
      prover.options.checkDeadline();
      if (const auto* loop = stmt->as<For>())
        matchLoop(*loop);
      else if (const auto* store = stmt->as<Store>())
        matchStore(*store);
      else if (const auto* call = stmt->as<Call>())
        matchCall(*call);
      else if (const auto* repeated = stmt->as<While>())
        matchWhile(*repeated);
      else
        matchReturn(*stmt->as<Return>());
    }
    while (const Stmt* extra = nextAfter())
      skipAfter(*extra, "a statement with no counterpart never runs");
  }

  /// AFTER's next effect. On the way there, both sides must refuse the same runs.
  const Stmt* nextAfter() {
    const Stmt* stmt = after.advance();
    Term accepted = before.takeAccepted();
    prover.require(same(accepted, after.takeAccepted()), "both sides refuse the same arguments");
    prover.assume(accepted);
    return stmt;
  }

  static Term whenRuns(Walker& side, const Stmt& stmt) {
    if (const auto* store = stmt.as<Store>())
      return side.guard() && side.steering(store->target.mask(), side.guard());
    const auto* loop = stmt.as<For>();
    if (loop == nullptr) return side.guard();
    Range range = rangeOf(side, *loop);
    return side.guard() && less(range.begin, range.end);
  }

  void skipAfter(const Stmt& stmt, const char* claim) {
    prover.require(!whenRuns(after, stmt), claim);
    // A store that is masked off still makes its loads.
    if (const auto* store = stmt.as<Store>(); store != nullptr && !prover.holds(!after.guard())) {
      after.placeOf(store->target);
      after.evaluate(store->value);
    }
    after.pass();
  }

  void matchReturn(const Return& original) {
    std::vector<Symbolic> expected;
    expected.reserve(original.values.size());
    for (const Expr& value : original.values) expected.push_back(before.evaluate(value));
    const Stmt* stmt = nextAfter();
    for (; stmt != nullptr && stmt->as<Return>() == nullptr; stmt = nextAfter())
      skipAfter(*stmt, "a statement with no counterpart never runs");
    before.pass();
    if (stmt == nullptr) return;
    for (size_t i = 0; i < expected.size(); ++i)
      prover.require(refines(after.evaluate(stmt->as<Return>()->values[i]), expected[i]),
                     concat("result ", i, " is the same"));
    after.pass();
  }

  /// A callee sees all of a buffer, so the two must be the same size as well as related.
  void matchCall(const Call& original) {
    std::vector<std::variant<Symbolic, Place>> given;
    auto start = [](Walker& side, const Expr& buffer) {
      return side.placeOf(load(buffer.type(), buffer, constant(i64, 0)));
    };
    for (const Expr& e : original.arguments)
      given.push_back(e.is(Op::Buffer) ? std::variant<Symbolic, Place>(start(before, e))
                                       : before.evaluate(e));
    const Stmt* stmt = nextAfter();
    for (; stmt != nullptr && stmt->as<Call>() == nullptr; stmt = nextAfter())
      skipAfter(*stmt, "a statement in a call's place never runs");
    const Call* call = stmt != nullptr ? stmt->as<Call>() : nullptr;
    auto outline = [](const Expr& e) { return std::pair(e.is(Op::Buffer), e.type()); };
    if (call == nullptr || call->callee != original.callee ||
        !std::ranges::equal(call->arguments, original.arguments, {}, outline, outline))
      throw Unproved{"the calls differ"};
    prover.require(same(before.guard(), after.guard()), "a call is made exactly when it was");
    for (size_t i = 0; i < given.size(); ++i) {
      const Place* was = std::get_if<Place>(&given[i]);
      Term agrees = was != nullptr
                        ? relation.sameWhole(*was, start(after, call->arguments[i]))
                        : refines(after.evaluate(call->arguments[i]), std::get<Symbolic>(given[i]));
      prover.require(implies(after.guard(), agrees),
                     concat("argument ", i + 1, " of a call is the same"));
    }
    before.pass();
    after.pass();
    before.startEpoch();
  }

  void matchStore(const Store& original) {
    Place expectedPlace = before.placeOf(original.target);
    Symbolic expected = before.valueOf(original);
    std::string name = expectedPlace.quoted();
    const Store* store = nullptr;
    while (store == nullptr) {
      const Stmt* stmt = nextAfter();
      Term runs = stmt != nullptr ? whenRuns(after, *stmt) : prover.terms.truth(false);
      Term together = same(runs, expectedPlace.active);
      bool isStore = stmt != nullptr && stmt->as<Store>() != nullptr;
      if (isStore && prover.holds(together)) {
        store = stmt->as<Store>();
      } else if (prover.holds(!expectedPlace.active)) {
        before.pass();
        return;
      } else if (stmt != nullptr && prover.holds(!runs)) {
        skipAfter(*stmt, "a statement with no counterpart never runs");
      } else {
        prover.require(isStore ? together : !expectedPlace.active,
                       concat("a store to ", name, " is made exactly when it was"));
        if (isStore) store = stmt->as<Store>();
      }
    }

    if (store->isAtomic != original.isAtomic)
      throw Unproved{concat("a store to ", name, " is atomic on only one side")};
    int lanes = original.value.type().lanes;
    if (store->value.type().lanes != lanes * before.lanes() || (lanes > 1 && before.lanes() > 1))
      throw Unproved{concat("a store to ", name, " has another number of lanes")};
    Place place = after.placeOf(store->target);
    relation.pair(expectedPlace, place);
    Term there = relation.samePlace(expectedPlace, place);
    prover.require(there.exists() ? implies(place.active, there) : !place.active,
                   concat("a store to ", name, " goes to the same place"));
    Symbolic value = after.valueOf(*store);
    if (there.exists()) {
      relation.requireSafe(expectedPlace, place);
      // Values are compared in the wider type; but at one width, and in a cell that was widened, in
      // BEFORE's.
      if (place.type().bytes() > expectedPlace.type().bytes())
        value.value = wrap(value.value, expectedPlace.type());
      else if (place.type().bits > expectedPlace.type().bits)
        expected.value =
            reinterpreted(prover.scalars, expected.value, expectedPlace.type(), place.type());
      else
        value.value =
            reinterpreted(prover.scalars, value.value, place.type(), expectedPlace.type());
      if (expectedPlace.type().isExact())
        value.value = before.unwrapped(value.value, after.guard() && !value.flawed);
      // Later operators may see a NaN's bits.
      for (Symbolic* side : {&value, &expected})
        side->value = prover.scalars.visible(expectedPlace.type(), side->value);
      prover.require(implies(place.active, refines(value, expected)),
                     concat("a store to ", name, " has the same value"));
    }
    before.pass();
    after.pass();
    before.startEpoch();
  }

  /// Any one trip is compared, from any related memories. The loops then also end alike.
  void matchWhile(const While& original) {
    const Stmt* stmt = nextAfter();
    for (; stmt != nullptr && stmt->as<While>() == nullptr; stmt = nextAfter())
      skipAfter(*stmt, "a statement in a loop's place never runs");
    if (stmt == nullptr) throw Unproved{"a while loop is gone"};
    prover.require(same(before.guard(), after.guard()), "a loop is reached exactly when it was");
    {
      loops.push_back({prover.factCount()});
      Prover::Scope scope(prover);
      before.startEpoch();
      before.forgetShared();
      after.forgetShared();
      Term goesOn = before.guard() && before.steering(original.condition, before.guard());
      prover.require(same(goesOn, after.guard() &&
                                      after.steering(stmt->as<While>()->condition, after.guard())),
                     "a loop goes on exactly when it did");
      prover.assume(goesOn);
      before.enterWhile(prover.terms.truth(true));
      after.enterWhile(prover.terms.truth(true));
      matchLevel();
      before.leaveLoop();
      after.leave();
      loops.pop_back();
    }
    before.startEpoch();
    before.pass();
    after.pass();
  }

  /// Takes BEFORE's loop apart, if AFTER seems not to have it. Names only guide this choice.
  bool dissolve(const For& loop, const Range& range) {
    const Stmt* next = after.peek();
    const For* other = next != nullptr ? next->as<For>() : nullptr;
    if (other != nullptr &&
        (other->var.name() == loop.var.name() || (isGpu(loop.kind) && other->kind == loop.kind)))
      return false;
    // The copies or lanes of a loop that never runs are still there to be paired off.
    Wide trips = (range.end - range.begin).constant().value_or(INT64_MAX);
    const Store* store = next != nullptr ? next->as<Store>() : nullptr;
    bool isStillThere = store != nullptr && (loop.kind == LoopKind::Unrolled
                                                 ? trips <= limits::unrolledCopies
                                                 : loop.kind == LoopKind::Vectorized && trips > 1 &&
                                                       trips == store->value.type().lanes);
    if (!isStillThere && prover.holds(!before.guard() || atMost(range.end, range.begin))) {
      before.pass();
      return true;
    }
    std::optional<int64_t> count = prover.onlyValue(range.end - range.begin);
    bool isSpecial = loop.kind == LoopKind::Unrolled || loop.kind == LoopKind::Vectorized;
    if (!count || *count > limits::unrolledCopies ||
        (other != nullptr && *count > 1 && (!isSpecial || other->kind == loop.kind)))
      return false;
    if (loop.kind == LoopKind::Vectorized && *count > 1 && before.lanes() == 1)
      before.openLanes(range.begin, int(*count));
    else
      before.unroll(range.begin, *count);
    return true;
  }

  void matchLoop(const For& original) {
    Range rest = rangeOf(before, original);
    if (assumesFewTrips) prover.assume(implies(before.guard(), hasFewTrips(rest.begin, rest.end)));
    if (dissolve(original, rest)) return;
    const Stmt* stmt = nextAfter();
    for (; stmt != nullptr && stmt->as<For>() == nullptr; stmt = nextAfter())
      skipAfter(*stmt, "a statement in a loop's place never runs");
    if (stmt == nullptr) {
      prover.require(!whenRuns(before, *before.current),
                     concat("the loop over ", original.var.name(), ", which is gone, never ran"));
      before.pass();
      return;
    }
    // A loop may be cut into pieces, wherever AFTER's pieces end.
    size_t run = before.runLength();
    for (size_t pieces =
             after.runLength() > run && !isGpu(original.kind) ? after.runLength() - run + 1 : 1;
         pieces > 0; --pieces) {
      const For& loop = *nextAfter()->as<For>();
      Range range = rangeOf(after, loop);
      matchBodies(original, pieces == 1 ? rest : Range{rest.begin, minimum(rest.end, range.end)},
                  loop, range);
      rest.begin = maximum(rest.begin, range.end);
      after.pass();
    }
    before.pass();
  }

  void matchBodies(const For& original, const Range& expected, const For& loop, Range range) {
    if (isConcurrent(loop.kind) && !isConcurrent(original.kind))
      throw Unproved{
          concat("the iterations of ", loop.var.name(), " now run together, and could race"), {}};
    // A GPU counts from 0, so its loops may be shifted. The variable stands for an iteration of
    // either.
    Term shift = isGpu(loop.kind) ? expected.begin - range.begin : prover.terms.number(0);
    range = {range.begin + shift, range.end + shift};
    Type type = original.var.type();
    Terms::Symbol symbol{original.var.name(), type, type.min(), type.max()};
    if (range.begin != expected.begin || range.end != expected.end) {
      symbol.min = std::min(symbol.min, loop.var.type().min());
      symbol.max = std::max(symbol.max, loop.var.type().max());
    }
    bool isNarrowed = type == i64 && loop.var.type() == i64 && shift.isFalse();
    Term v = isNarrowed ? loopSymbol(prover.terms, original.var,
                                     std::min(range.begin->min, expected.begin->min),
                                     std::max(range.end->max, expected.end->max))
                        : prover.terms.call(prover.terms.declare(symbol), {});
    Term inBefore = before.guard() && expected.contains(v);
    Term inAfter = after.guard() && range.contains(v);
    loops.push_back({prover.factCount(), isConcurrent(loop.kind)});
    Prover::Scope scope(prover);
    if (prover.holds(same(inBefore, inAfter))) {
      prover.assume(inAfter);
      inBefore = inAfter = prover.terms.truth(true);
    }
    prover.assume(inBefore || inAfter);
    before.startEpoch();
    before.enter(v, inBefore);
    after.enter(v - shift, inAfter);
    matchLevel();
    before.leaveLoop();
    after.leave();
    before.startEpoch();
    loops.pop_back();
  }

  Prover& prover;
  std::vector<MatchedLoop> loops;
  MemoryRelation relation;
  BeforeWalker before;
  AfterWalker after;
  bool assumesFewTrips;
};

} // namespace

void proveInLockStep(Prover& prover, const Function& before, const Function& after) {
  LockStep(prover, before, after).prove();
}

} // namespace plumb::internal
