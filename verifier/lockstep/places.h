#pragma once

#include "verifier/symbolic/evaluator.h"

#include <climits>

namespace plumb::internal {

/// An argument, a realization or an allocation, as one side of a lock-step walk sees it.
struct SymbolicStorage {
  enum Kind : uint8_t { Argument, Box, Flat };
  struct Dimension {
    /// Null ends are unbounded.
    TermInterval bounds;
    int fold = 0;
    bool operator==(const Dimension&) const = default;
  };

  Kind kind = Flat;
  Expr buffer;
  /// Of an argument: its place among the parameters, and whether it never changes.
  size_t parameter = 0;
  bool readOnly = false;
  /// Of an argument, with the constants that the requirements so far have fixed.
  std::vector<SymbolicArgument::Dimension> dimensions;
  /// If it is made in a vectorized loop: how many lanes have one each.
  int lanes = 1;
  std::vector<Dimension> box;
  std::vector<Term> extents;
  std::vector<int> order;
  int alignment = 1;
  /// How many matched loops enclose it, and the condition under which it is made.
  size_t depth = 0;
  Term guard;
  /// When it starts and ends, by a count that only its own side advances.
  int born = 0, died = INT_MAX;
};

/// A name for storage, some bytes in.
struct Handle {
  SymbolicStorage* storage = nullptr;
  /// Null unless the name is a view.
  Term shift;
  size_t depth = 0;
};

/// One lane of a load or a store.
struct Place {
  Handle handle;
  Expr access;
  std::vector<Term> indices;
  /// When the access is made at all, and the part of that which is its own mask.
  Term active, mask;
  /// Whether it is a load within an atomic update.
  bool isAtomic = false;

  [[nodiscard]] SymbolicStorage& storage() const { return *handle.storage; }
  [[nodiscard]] Type type() const { return access.type().element(); }
  [[nodiscard]] bool isFlat() const { return access.is(Op::Load); }
  [[nodiscard]] std::string quoted() const { return "'" + access.accessed().name() + "'"; }
};

} // namespace plumb::internal
