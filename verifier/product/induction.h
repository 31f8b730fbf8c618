#pragma once

#include "verifier/product/executor.h"

namespace plumb::internal::product {

/// A guess at how a loop's induction variables and addresses move from trip to trip.
class Induction {
public:
  /// `first` is at the loop's header.
  Induction(World& world, Executor& side, const Executor::State& first);

  /// The variable's value after so many trips, if the guess is right.
  [[nodiscard]] Term after(size_t variable, Term trips) const;
  /// The same as a number that does not wrap, if it starts as a value of `type`.
  [[nodiscard]] Term unwrappedAfter(size_t variable, Term trips, Type type) const;
  /// How many trips of this loop seem to make one of `other`, the likeliest first.
  [[nodiscard]] std::vector<int> tripsPer(const Induction& other) const;

  /// From each test of a counter: the numbers that the last trip may have, counting from 0. None is
  /// negative.
  std::vector<Term> guessLastTrips();
  /// Assumes that the last trip is defined, if it can be shown to come. A run-time check of
  /// overlap is right only because the whole loop stays inside its buffers.
  void assumeLastTripIsDefined();
  /// If the loop stores nothing, carries only counters, and is shown to make that many trips, each
  /// of them defined: the state before its last. BEFORE's trips are taken to be defined.
  std::optional<Executor::State> skipToLastTrip();

  struct Step {
    Term by;
    bool wraps = true;
  };
  /// By variable.
  std::map<size_t, Step> steps;

private:
  Executor::State stateAfter(Term trips);
  /// Whether the loop goes on after each trip before `last`, as the guess has it.
  bool reaches(Term last);
  std::optional<Term> lastTrip();

  World& world;
  Executor& side;
  Executor::State first;
  /// In bytes, at some sample of the arguments: how far the accesses to each buffer move.
  std::map<size_t, Wide> strides;
};

} // namespace plumb::internal::product
