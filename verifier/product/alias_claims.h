#pragma once

#include "verifier/product/executor.h"

namespace plumb::internal {

/// Checks what AFTER's alias classes claim. A claim stands if BEFORE made it of the same accesses,
/// or if no two of them can meet, whichever trips they are of.
class AliasClaims {
public:
  /// Symbols that are older than this object stand for the same value all through a run.
  AliasClaims(World& world, const Graph& before, const Graph& after)
      : world(world), before(before), after(after), newest(world.terms.fresh("newest", u8)) {}

  /// Notes accesses that AFTER makes on the current path.
  void add(std::span<const Access> accesses);
  [[nodiscard]] size_t mark() const { return groups.size(); }
  void forgetSince(size_t mark) { groups.resize(mark); }
  /// Call it when all paths have been followed. Throws Unproved.
  void requireAll();

private:
  /// The accesses of one segment that are alike.
  struct Group {
    std::vector<Access> accesses;
    /// That of BEFORE's accesses to the same places; 0, which claims nothing, if there are none.
    size_t classBefore = 0;
    Term path;
  };
  size_t classBefore(const Access& access);

  World& world;
  const Graph& before;
  const Graph& after;
  Term newest;
  std::vector<Group> groups;
};

} // namespace plumb::internal
