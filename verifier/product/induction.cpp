#include "verifier/product/induction.h"

#include "verifier/smt/guess.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::product {
namespace {

constexpr int mostTripsPerTrip = 512;

/// With `given`, and one modest number for every other unknown.
std::optional<Wide> sampleOf(Term term, TermMap<Term> given = {}) {
  constexpr int modest = 1024;
  for (Term part : partsOf(std::array{term}))
    if (part.is(TermKind::Apply))
      given.try_emplace(part, part->type.isInteger() ? term->owner->number(modest)
                                                     : term->owner->truth(false));
  return substitute(term, given).constant();
}

} // namespace

Induction::Induction(World& world, Executor& side, const Executor::State& first)
    : world(world), side(side), first(first) {
  Term newest = world.terms.fresh("newest", u8);
  auto isInvariant = [&](Term term) {
    return llvm::none_of(partsOf(std::array{term}), [&](Term part) {
      return part.is(TermKind::Apply) && part->operands.empty() && part->id > newest->id;
    });
  };
  Executor::State any = side.withUnknownTrip(first);
  Executor::Run trip = side.run(
      any, first.at, world.facts.isSparing ? Executor::SurveyOfCounters : Executor::Survey);
  if (trip.end.values.empty()) return;
  TermMap<Term> now;
  TermMap<Term> next;
  for (size_t variable : side.flow.loops.at(first.at).carried) {
    Type type = side.flow.typeOf(variable);
    if (!type.isInteger()) continue;
    Term symbol = any.values[variable].value;
    Term growth = trip.end.values[variable].value - symbol;
    bool wraps = !type.isExact() || !isInvariant(growth);
    if (wraps) growth = wrap(growth, type.withKind(Type::Int));
    if (!isInvariant(growth)) continue;
    steps[variable] = {growth, wraps};
    constexpr int start = 4096;
    now[symbol] = world.terms.number(start);
    next[symbol] = now[symbol] + sampleOf(growth).value_or(0);
  }
  for (const Access& access : trip.accesses)
    if (auto a = sampleOf(access.address, now), b = sampleOf(access.address, next);
        a && b && a != b)
      strides.try_emplace(access.base->id, *b - *a);
}

Term Induction::unwrappedAfter(size_t variable, Term trips, Type type) const {
  return world.normalForm.of(wrap(first.values[variable].value, type) +
                             steps.at(variable).by * trips);
}

Term Induction::after(size_t variable, Term trips) const {
  const Step& step = steps.at(variable);
  Term value = world.normalForm.of(first.values[variable].value + step.by * trips);
  return step.wraps ? world.normalForm.of(wrap(value, side.flow.typeOf(variable))) : value;
}

std::vector<int> Induction::tripsPer(const Induction& other) const {
  std::map<int, int> votes;
  auto vote = [&](Wide own, Wide others) {
    if (own != 0 && others % own == 0 && others / own >= 1 && others / own <= mostTripsPerTrip)
      ++votes[int(others / own)];
  };
  for (auto [buffer, stride] : strides)
    if (other.strides.contains(buffer)) vote(stride, other.strides.at(buffer));
  if (votes.empty()) {
    ++votes[1];
    for (const auto& [a, own] : steps)
      for (const auto& [b, others] : other.steps)
        vote(own.by.constant().value_or(0), others.by.constant().value_or(0));
  }
  std::vector<int> ratios;
  llvm::append_range(ratios, llvm::make_first_range(votes));
  std::ranges::sort(ratios, {}, [&](int ratio) { return std::pair(-votes.at(ratio), ratio); });
  ratios.resize(std::min<size_t>(ratios.size(), 2));
  return ratios;
}

/// Nothing is known of its data. A value that is poison could only make the trip undefined.
Executor::State Induction::stateAfter(Term trips) {
  Executor::State state = side.withUnknownTrip(first);
  for (const auto& [variable, step] : steps) state.values[variable].value = after(variable, trips);
  for (Region& region : state.memory) region = world.memory.changed(region);
  state.nextChoice = world.unusedChoices();
  return state;
}

bool Induction::reaches(Term last) {
  Facts& facts = world.facts;
  Facts::Scope scope(facts);
  Term trips = world.terms.fresh("trips", u64);
  Executor::State state = stateAfter(trips);
  facts.assume(less(trips, last));
  Term isDefined = side.run(state, {}, Executor::Rough).isDefined();
  if (side.isBefore) facts.assume(isDefined);
  Executor::Run trip = side.run(state, first.at, Executor::Rough);
  if (trip.reaches.isFalse()) return false;
  Term goesOn = isDefined && trip.reaches;
  for (const auto& [variable, step] : steps) {
    Symbolic next = trip.end.values[variable];
    Term isRight = same(next.value, after(variable, trips + 1));
    goesOn = goesOn && (side.isBefore ? next.flawed || isRight
                                      : !first.values[variable].flawed && !next.flawed && isRight);
  }
  return facts.holds(goesOn);
}

std::vector<Term> Induction::guessLastTrips() {
  std::vector<Term> guesses;
  Terms& terms = world.terms;
  auto testsAfter = [&](int trips) {
    return side.run(stateAfter(terms.number(trips)), first.at, Executor::SurveyOfBranches).seen;
  };
  auto second = testsAfter(1);
  for (const auto& [place, test] : testsAfter(0)) {
    if (!test.left.exists() || !second.contains(place)) continue;
    Type type = test.type.withKind(Type::UInt);
    Term gap = test.right - test.left;
    Term closing = gap - (second.at(place).right - second.at(place).left);
    Wide speed = wrap(closing, type.withKind(Type::Int)).constant().value_or(0);
    if (speed == 0) continue;
    if (speed < 0) gap = gap * -1;
    speed = std::max(speed, -speed);
    // The test is an equality, which a counter may step over, or an inequality.
    Term around = wrap(gap, type);
    guesses.insert(guesses.end(), {ite(isZero(around % speed), around / speed,
                                       terms.number(u64.max() / speed / 2)),
                                   maximum(gap + speed, terms.number(0)) / speed,
                                   maximum(gap + speed - 1, terms.number(0)) / speed});
  }
  return guesses;
}

std::optional<Term> Induction::lastTrip() {
  if (!side.flow.loops.at(first.at).isInnermost) return std::nullopt;
  for (Term last : guessLastTrips())
    if (reaches(last)) return last;
  return std::nullopt;
}

void Induction::assumeLastTripIsDefined() {
  if (std::optional<Term> last = lastTrip())
    world.facts.assume(side.run(stateAfter(*last), {}, Executor::Rough).isDefined());
}

std::optional<Executor::State> Induction::skipToLastTrip() {
  const Flow::Loop& loop = side.flow.loops.at(first.at);
  if (!loop.written.empty() || steps.size() != loop.carried.size()) return std::nullopt;
  std::optional<Term> last = lastTrip();
  if (!last) return std::nullopt;
  Executor::State state = first;
  for (size_t variable : loop.carried) state.values[variable].value = after(variable, *last);
  return state;
}

} // namespace plumb::internal::product
