#pragma once

#include "ir/expr.h"

#include <llvm/ADT/DenseMap.h>

namespace plumb::internal {

/// What a traversal has worked out for each expression. It is faster than an ExprMap, but cannot be
/// listed, and its values move as it grows. It needs LLVM, so no installed header may use it.
template <class T> class ExprMemo {
public:
  [[nodiscard]] const T* find(const Expr& e) const {
    auto found = entries.find(e.get());
    return found == entries.end() ? nullptr : &found->second.second;
  }
  const T& set(const Expr& e, T value) {
    return entries.insert_or_assign(e.get(), std::pair(e, std::move(value))).first->second.second;
  }
  void clear() { entries.clear(); }

private:
  /// The expression is held, so that its address stays its own.
  llvm::SmallDenseMap<const ExprNode*, std::pair<Expr, T>, 32> entries;
};

} // namespace plumb::internal
