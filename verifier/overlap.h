#pragma once

#include "ir/trace.h"

#include <algorithm>
#include <set>

namespace plumb::internal {

/// What is assumed of buffer arguments that share memory.
enum class Aliasing : uint8_t {
  AsStated, ///< they are distinct where the source program says so
  Always,   ///< any may overlap
  Never,
};

/// Which of a step's arguments may share memory, where that could change what a side does.
class Overlap {
public:
  /// None may.
  Overlap() = default;
  Overlap(const Step& step, Aliasing aliasing);

  [[nodiscard]] bool any() const { return !pairs.empty(); }
  [[nodiscard]] bool between(size_t a, size_t b) const { return pairs.contains(std::minmax(a, b)); }
  [[nodiscard]] bool involves(size_t parameter) const { return any() && involved[parameter]; }
  /// By parameter; empty if there is none.
  [[nodiscard]] const std::vector<bool>& parameters() const { return involved; }
  /// A global has its own place in memory, so it can only be the one that another starts in.
  [[nodiscard]] bool isGlobal(size_t parameter) const { return globals.contains(parameter); }
  [[nodiscard]] size_t pairCount() const { return pairs.size(); }

private:
  std::set<std::pair<size_t, size_t>> pairs;
  std::set<size_t> globals;
  std::vector<bool> involved;
};

} // namespace plumb::internal
