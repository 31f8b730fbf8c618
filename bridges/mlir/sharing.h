#pragma once

#include "ir/expr.h"

#include <vector>

namespace plumb::internal {

/// Some ops, such as `bufferization.clone`, may or may not copy. They are imported as copies, which
/// is only right while it makes no difference:
///
///     %c = bufferization.clone %m
///     memref.store %x, %m[0]    // now %c is stale
///     memref.load %c[0]         // so this cannot be imported
///
/// This is told each access, in the order of the text. Each buffer is the one under all views.
class Sharing {
public:
  /// `copy` may be `source` itself. If it `needsSource`, it is also lost once that is freed.
  void share(const Expr& source, const Expr& copy, bool needsSource);
  /// Each is false if a read may now see what it would not in a copy.
  [[nodiscard]] bool read(const Expr& buffer);
  [[nodiscard]] bool write(const Expr& buffer);
  [[nodiscard]] bool free(const Expr& buffer);
  /// Nothing may read it any more.
  [[nodiscard]] bool spoil(const Expr& buffer);
  [[nodiscard]] bool isStale(const Expr& buffer) const { return stale.contains(buffer); }
  [[nodiscard]] bool isCopy(const Expr& buffer) const;
  void create(const Expr& buffer) { createdAt[buffer] = ++clock; }

  void enterLoop() { loops.push_back(++clock); }
  void leaveLoop() { loops.pop_back(); }
  [[nodiscard]] bool isInLoop() const { return !loops.empty(); }

private:
  struct Pair {
    Expr source, copy;
    bool needsSource;
  };

  std::vector<Pair> pairs;
  ExprSet stale;
  /// Times, by `clock`.
  ExprMap<int> lastRead, createdAt;
  std::vector<int> loops;
  int clock = 0;
};

} // namespace plumb::internal
