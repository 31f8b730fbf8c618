#pragma once

#include <random>

namespace plumb::internal {

/// The same numbers with every standard library.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}
  uint64_t bits() { return engine(); }
  int between(int low, int high) { return low + int(bits() % uint64_t(high - low + 1)); }
  bool oneIn(int n) { return between(1, n) == 1; }
  template <class Items> auto&& pick(Items&& items) {
    return items[between(0, int(std::size(items)) - 1)];
  }
  template <class T> T pick(std::initializer_list<T> items) {
    return items.begin()[between(0, int(items.size()) - 1)];
  }

private:
  std::mt19937_64 engine;
};

} // namespace plumb::internal
