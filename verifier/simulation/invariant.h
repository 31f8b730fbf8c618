#pragma once

#include "verifier/symbolic/prover.h"

namespace plumb::internal {

/// What holds of some values each time that two loops' heads are reached together. It starts as
/// all that is known on the first visit, and only ever gets weaker. A value either stays as it was
/// then, or belongs to a class whose members are equal but for their widths.
class Invariant {
public:
  struct Value {
    Type type;
    Term term;
    /// When it is poison or uninitialised, so that any term will do.
    Term isOpen;
  };
  /// Whether a claim holds on a visit.
  using Judge = std::function<bool(Term)>;

  Invariant(Terms& terms, std::vector<Value> first, Judge atFirst)
      : terms(terms), first(std::move(first)), atFirst(std::move(atFirst)),
        classOf(this->first.size()) {}

  /// Null if that value never changes.
  [[nodiscard]] Term symbolFor(size_t place) const;
  /// Splits classes until the visit fits them, and returns whether any had to be. Then `facts`
  /// starts over. Throws Unproved.
  bool split(const std::vector<Value>& visit, const Judge& holds);
  /// Adds those that hold on the first visit.
  void propose(std::vector<Term> candidates);
  /// Drops the facts that do not hold on the visit, and returns whether there were any.
  bool weaken(const std::vector<Value>& visit, const Judge& holds);

  std::vector<Term> facts;

private:
  struct Class {
    Term symbol;
    /// The widest first.
    std::vector<size_t> members;
  };
  /// What the symbol stands for on a visit.
  [[nodiscard]] static Term witness(std::span<const size_t> members,
                                    const std::vector<Value>& visit);
  [[nodiscard]] Term areEqual(std::span<const size_t> members,
                              const std::vector<Value>& visit) const;

  /// That each class moves in step with one that counts by one.
  [[nodiscard]] std::vector<Term> progressions() const;

  Terms& terms;
  std::vector<Value> first;
  Judge atFirst;
  std::vector<Class> classes;
  std::vector<std::optional<size_t>> classOf;
  /// By place: how much an integer grew when it first changed.
  std::map<size_t, Term> steps;
};

} // namespace plumb::internal
