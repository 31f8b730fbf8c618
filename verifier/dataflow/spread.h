#pragma once

#include "verifier/dataflow/relation.h"

namespace plumb::internal::dataflow {

/// Carries sets along a graph's edges until nothing changes, greatest node first. What comes round
/// a cycle loses its bounds in the direction in which it grew, so the result may be too large.
template <class Node> class Spread {
public:
  void add(const Node& node, const Relation& more) {
    if (more.isEmpty()) return;
    auto [waiting, isNew] = pending.try_emplace(node, more);
    if (!isNew) waiting->second = waiting->second | more;
  }

  /// `limit(node)` holds all that a node can get. `passOn(node, set)` calls `add` for its edges.
  template <class Limit, class PassOn> void run(const Limit& limit, const PassOn& passOn) {
    constexpr int mostRounds = 12;
    std::map<Node, int> rounds;
    while (!pending.empty()) {
      auto next = pending.extract(std::prev(pending.end()));
      auto [all, isNew] = reached.try_emplace(next.key(), next.mapped().coalesced());
      if (!isNew && next.mapped().isSubsetOf(all->second)) continue;
      if (!isNew)
        all->second =
            ++rounds[next.key()] > mostRounds
                ? limit(next.key())
                : (all->second.grownToward(next.mapped()) & limit(next.key())).coalesced();
      passOn(next.key(), all->second);
    }
  }

  std::map<Node, Relation> reached;

private:
  std::map<Node, Relation> pending;
};

} // namespace plumb::internal::dataflow
