#pragma once

#include "verifier/product/invariant.h"

namespace plumb::internal::product {

/// A guess at which loop each of AFTER's was, by their headers. Some may have none.
std::map<size_t, size_t> partnersOf(const Flow& before, const Flow& after);

/// Holds paths that have come to a loop or a call, so that all which come to the same one go on as
/// one path.
class Joins {
public:
  struct Path {
    StatePair states;
    /// Only paths that agree in these are joined.
    std::vector<int> returns;
  };

  Joins(World& world, const Executors& sides) : world(world), sides(sides) {}

  /// It is inside `depth` meetings, and `facts` were learnt since the visit of the innermost.
  void add(size_t depth, Path path, const std::vector<std::pair<Term, bool>>& facts);
  /// One path that stands for all that wait at the earliest place. Assumes what is known of it.
  std::optional<Path> takeNext(size_t depth);

  [[nodiscard]] size_t mark() const { return waiting.size(); }
  void forgetSince(size_t mark) { waiting.resize(mark); }

private:
  struct Waiting {
    size_t depth = 0;
    Path path;
    /// As Facts::since gives them.
    std::vector<std::pair<Term, bool>> facts;
    bool isTaken = false;
  };
  void join(Waiting& all, const Waiting& other);

  World& world;
  const Executors& sides;
  std::vector<Waiting> waiting;
};

} // namespace plumb::internal::product
