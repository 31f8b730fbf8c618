#include "bridges/mlir/sharing.h"

#include <algorithm>

namespace plumb::internal {

void Sharing::share(const Expr& source, const Expr& copy, bool needsSource) {
  // A copy of a copy may be the first one too.
  for (const Pair& pair : std::vector(pairs))
    if (pair.copy == source || pair.source == source)
      pairs.push_back({pair.copy == source ? pair.source : pair.copy, copy, false});
  pairs.push_back({source, copy, needsSource});
}

bool Sharing::isCopy(const Expr& buffer) const {
  return std::ranges::count(pairs, buffer, &Pair::copy) > 0;
}

bool Sharing::read(const Expr& buffer) {
  lastRead[buffer] = ++clock;
  return !isStale(buffer);
}

bool Sharing::spoil(const Expr& buffer) {
  stale.insert(buffer);
  // In a loop, a read that stands earlier comes again.
  auto loop = std::ranges::upper_bound(loops, createdAt[buffer]);
  return loop == loops.end() || lastRead[buffer] < *loop;
}

bool Sharing::write(const Expr& buffer) {
  return std::ranges::all_of(pairs, [&](const Pair& pair) {
    return pair.source == buffer ? spoil(pair.copy) : pair.copy != buffer || spoil(pair.source);
  });
}

bool Sharing::free(const Expr& buffer) {
  return std::ranges::all_of(pairs, [&](const Pair& pair) {
    return pair.source != buffer || !pair.needsSource || spoil(pair.copy);
  });
}

} // namespace plumb::internal
