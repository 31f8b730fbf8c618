#pragma once

#include "verifier/product/executor.h"

namespace plumb::internal::product {

/// Checks what AFTER's alias classes claim. A claim stands if BEFORE made it of the same accesses,
/// or if no two of them can meet, whichever trips they are of.
class AliasClaims {
public:
  /// Symbols that are older than this object stand for the same value all through a run.
  AliasClaims(World& world, const Graph& before, const Graph& after)
      : world(world), before(before), after(after), newest(world.terms.fresh("newest", u8)) {}

  /// Notes accesses that AFTER makes on the current path.
  void add(std::span<const Access> accesses);
  /// Whether its class claims anything of a store.
  [[nodiscard]] bool mayMeetAStore(const Access& access) const;
  [[nodiscard]] size_t mark() const { return groups.size(); }
  void forgetSince(size_t mark) { groups.resize(mark); }
  /// Call it when all paths have been followed. Throws Unproved.
  void requireAll();

private:
  /// The accesses of one segment that are alike.
  struct Group {
    std::vector<Access> accesses;
    /// Those of BEFORE's accesses to the same places.
    std::set<size_t> classesBefore;
    Term path;
  };
  std::set<size_t> classesBefore(const Access& access);
  [[nodiscard]] bool wereApart(const Group& a, const Group& b) const;

  World& world;
  const Graph& before;
  const Graph& after;
  Term newest;
  std::vector<Group> groups;
};

} // namespace plumb::internal::product
