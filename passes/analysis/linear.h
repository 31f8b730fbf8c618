#pragma once

#include "ir/expr.h"

#include <llvm/ADT/SmallVector.h>

namespace plumb::internal {

/// An `i32` or `i64` expression as a constant plus multiples of atoms, in a fixed order.
struct Linear {
  struct Term {
    Expr atom;
    Wide coefficient = 0;
  };
  Type type;
  Wide constant = 0;
  llvm::SmallVector<Term, 6> terms = {};

  static Linear of(const Expr& e);
  /// Adds `scale` times `e`.
  void add(const Expr& e, Wide scale);
  void add(const Linear& other, Wide scale);
  /// Removes the atom's term and returns its coefficient.
  Wide take(const Expr& atom);
  /// Whether every number in it fits `type`.
  [[nodiscard]] bool fits() const;
  [[nodiscard]] Expr toExpr() const;
};

/// Whether Linear applies to expressions of this type.
inline bool isLinearType(Type type) { return type.isExact() && !type.isVector(); }

} // namespace plumb::internal
