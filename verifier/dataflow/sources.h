#pragma once

#include "verifier/dataflow/program.h"

#include <set>

namespace plumb::internal::dataflow {

/// Where some of the values that are asked for come from.
struct Source {
  static constexpr size_t nowhere = SIZE_MAX;

  /// A part of a statement's value; or if that is null, an array as it was before the nest; or if
  /// that is `nowhere`, a load that is masked off.
  const Statement* statement = nullptr;
  Expr value;
  size_t array = nowhere;
  /// To the statement's instances, or to the array's elements.
  Relation relation;
};

/// Exact dataflow within nests: for each load, the last store to its element. It is worked out
/// when it is first asked for.
class Sources {
public:
  using List = std::vector<Source>;

  explicit Sources(Workspace& workspace)
      : polyhedra(workspace.polyhedra), definitions(workspace.definitions) {}

  const Relation& instancesOf(const Statement& statement);
  /// From instances to elements.
  Relation elementsOf(const Statement& statement, const Access& access);

  /// For a load; and for each element of an array after the nest.
  const List& lastStores(const Nest& nest, const Statement& statement, const Access& load);
  const List& lastStores(const Nest& nest, size_t array);

  /// Whether the value is only passed on: it is a load, or a `select` on an affine condition.
  [[nodiscard]] bool isCopy(const Statement& statement, const Expr& value) const;
  /// As `lastStores`, but followed through copies to where each value is computed.
  List origins(const Nest& nest, const Statement& statement, const Expr& copy);
  const List& origins(const Nest& nest, size_t array);

private:
  struct Writers {
    std::vector<const Statement*> statements;
    /// Of a time, with the lanes that follow it.
    size_t length = 0, lanes = 0;
    /// From each one's instances to their times; and from elements to the times of their stores.
    std::vector<Relation> times;
    std::optional<Relation> stores;
  };

  Writers& writersOf(const Nest& nest, size_t array);
  Relation timesOf(const Writers& all, const Statement& statement, const Access& access);
  static void addWriters(const Writers& all, const Relation& times, List& found);
  List throughCopies(const Nest& nest, const List& sources);

  using Copy = std::pair<const Statement*, const ExprNode*>;
  Polyhedra& polyhedra;
  const Definitions& definitions;
  std::map<const Statement*, Relation> instances;
  std::map<std::pair<const Nest*, size_t>, Writers> writers;
  std::map<const Access*, List> ofLoads;
  std::map<std::pair<const Nest*, size_t>, List> ofArrays, originsOfArrays;
  std::map<Copy, List> ofCopies;
  std::set<Copy> beingFollowed;
};

} // namespace plumb::internal::dataflow
