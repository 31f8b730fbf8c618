#pragma once

#include "verifier/product/induction.h"

namespace plumb::internal::product {

inline constexpr size_t ofBefore = 0, ofAfter = 1;
using Executors = std::array<Executor, 2>;
/// The sides at one moment. They have the same memory, but for stores that were sunk.
using StatePair = std::array<Executor::State, 2>;

/// Rewrites AFTER's counters and bounds in terms of BEFORE's, where the facts tie them together, so
/// that what is computed from them is the same term on both sides.
void alignCounters(World& world, const Executors& sides, StatePair& state);

/// What holds each time that two loops' headers are reached together. It starts as many guesses,
/// and each visit drops those that it does not bear out.
///
/// A carried variable may have a *form*: a formula for its value, unless it is poison. AFTER's are
/// in terms of the number of trips, and BEFORE's also in terms of AFTER's variables. The other
/// guesses are conditions on the state.
class Invariant {
public:
  /// BEFORE makes `ratio` trips for each of AFTER's.
  Invariant(World& world, Executors& sides, StatePair first,
            const std::array<Induction, 2>& inductions, int ratio);

  /// Weakens it until it holds of a visit after that many of AFTER's trips. Returns whether that
  /// changed what `assumeAnyVisit` gives.
  bool admit(StatePair visit, Term trips);
  /// Whether some variable has several forms left. A real second visit tells them apart best.
  [[nodiscard]] bool isAmbiguous() const;
  /// Assumes it of a new state, and returns that.
  StatePair assumeAnyVisit(Term trips);

  /// By region: BEFORE's loop stores there, but AFTER's does not, since it makes that store once
  /// the loop is over. BEFORE's memory is then AFTER's with one more write.
  std::map<size_t, Access> sunkStores;

private:
  struct Form {
    enum Kind : uint8_t {
      Linear,     ///< as its Induction says
      Copy,       ///< of AFTER's `variable`
      SignedCopy, ///< the same, sign-extended
      OnExit,     ///< what AFTER would compute for `variable` if it left the loop now
      Derived,    ///< `formula`, with AFTER's `variable` in place of `hole`
    };
    Kind kind;
    size_t variable = 0;
    Term formula = {}, hole = {};
    bool operator==(const Form&) const = default;
  };
  enum Guess : uint8_t {
    NotPoison,
    PoisonImplies,
    DoesNotWrap,
    Test,
    Unchanged,
    HoldsLoad,
    Equal,
    Fits,
    StaysSmall,
  };
  /// A guess, and numbers that say what it is about.
  using Key = std::pair<Guess, std::array<size_t, 4>>;
  using Conditions = std::map<Key, Term>;

  [[nodiscard]] const std::vector<size_t>& carriedBy(size_t side) const;
  void proposeForms();
  void learnFromFirstTrip();
  void findSunkStores();
  /// Null if it cannot be worked out.
  Symbolic valueOf(size_t side, size_t variable, Form form, const StatePair& state, Term trips,
                   const std::map<size_t, Symbolic>& onExit);
  bool dropWrongForms(size_t side, const StatePair& visit, Term trips);
  void applyForms(size_t side, StatePair& state, Term trips);
  std::map<size_t, Symbolic> valuesOnExit(size_t side, const StatePair& state);

  /// Each is a function of the state alone, so it means the same on every visit.
  Conditions conditionsOn(const StatePair& state, Term trips);
  void addOnVariables(const StatePair& state, Term trips, Conditions& conditions);
  void addOnLoads(const StatePair& state, Conditions& conditions);

  World& world;
  Terms& terms;
  Executors& sides;
  StatePair first;
  const std::array<Induction, 2>& inductions;
  int ratio;
  /// By side and variable, the one in use first.
  std::array<std::map<size_t, std::vector<Form>>, 2> forms;
  /// By side and variable: the most that the first trip could leave in it, if its type holds more.
  std::array<std::map<size_t, Wide>, 2> greatest;
  /// Empty before the first visit.
  std::optional<std::set<Key>> kept;
  /// What BEFORE's next loads give on the first visit.
  std::optional<std::map<std::pair<size_t, size_t>, Executor::Seen>> firstLoads;

public:
  /// Those that are left. When an outer loop's invariant has been weakened, they are the only ones
  /// that are worth trying again.
  struct Guesses {
    decltype(Invariant::forms) forms;
    decltype(kept) conditions;
  };
  [[nodiscard]] Guesses guesses() const { return {forms, kept}; }
  void keepOnly(const Guesses& earlier);
};

} // namespace plumb::internal::product
