#pragma once

#include "ir/stmt.h"

namespace plumb::internal {

/// A kernel as a device runs it: a grid of blocks, each of threads, and at most one shared arena.
struct KernelParts {
  /// Innermost first, so each one's place is its axis. They start at 0, and the host knows their
  /// ends.
  std::vector<const For*> blocks, threads;
  const Allocate* shared = nullptr;
  /// What each thread does.
  const Block* body = nullptr;
  /// The variables and buffers that `body` takes from the host.
  std::vector<Expr> captured;

  /// Empty unless the kernel has that form.
  static std::optional<KernelParts> of(const Kernel& kernel);
};

/// The symbols that `body` uses and does not bind, other than `own`, in order of appearance.
std::vector<Expr> capturedBy(const Block& body, ExprSet own);
/// The buffers that atomic stores go to.
ExprSet atomicallyUpdatedIn(const Block& body);
/// The `i64` size of an allocation.
Expr bytesOf(const Allocate& allocate);

/// A kernel takes each scalar as a `u64`.
Expr toWord(const Expr& scalar);
Expr fromWord(Type type, const Expr& word);

} // namespace plumb::internal
