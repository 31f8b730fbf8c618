#pragma once

#include "verifier/lockstep/places.h"

namespace plumb::internal {

/// A loop that both sides are in.
struct MatchedLoop {
  /// How many of the prover's facts hold outside it.
  size_t factsOutside = 0;
  bool concurrentAfter = false;
};

/// Where each byte of BEFORE's storage is kept in AFTER's. No two bytes that are alive together
/// share a place, and every place is in bounds, so an access by AFTER is safe if BEFORE makes the
/// related one.
class MemoryRelation {
public:
  MemoryRelation(Prover& prover, const std::vector<MatchedLoop>& loops)
      : prover(prover), loops(loops) {}

  /// Relates the two places' storage, if BEFORE's has no counterpart yet. Throws Unproved.
  void pair(const Place& before, const Place& after);
  [[nodiscard]] bool isPaired(const SymbolicStorage& before) const {
    return before.kind == SymbolicStorage::Argument || pairs.contains(&before);
  }
  /// When the two are the same place; null if they never are.
  Term samePlace(const Place& before, const Place& after);
  /// When the two places start storage that is the same size, and related byte for byte.
  Term sameWhole(const Place& before, const Place& after);
  /// What AFTER still owes for an access at the same place: bounds, lifetime and alignment.
  void requireSafe(const Place& before, const Place& after);

private:
  /// Takes a goal, and what it claims of the storage.
  using Obligation = std::function<void(Term, const char*)>;
  struct Pair {
    const SymbolicStorage* after = nullptr;
    Term shift, bytes;
    /// In bytes, by dimension, if a box is laid out flat.
    std::vector<Term> strides;
  };

  void layOut(const SymbolicStorage& before, Pair& pair, const Obligation& require);
  void embed(const SymbolicStorage& before, Pair& pair, const Obligation& require);
  /// From the start of the place's own storage, for a flat access or an argument.
  Term byteOf(const Place& place);
  /// From the start of the related storage; null if that is not flat.
  Term relatedByteOf(const Place& before);
  Term bytesOf(const SymbolicStorage& flat);

  Prover& prover;
  const std::vector<MatchedLoop>& loops;
  std::unordered_map<const SymbolicStorage*, Pair> pairs;
  /// For each storage of AFTER, those of BEFORE that it holds.
  std::unordered_map<const SymbolicStorage*, std::vector<const SymbolicStorage*>> tenants;
};

} // namespace plumb::internal
