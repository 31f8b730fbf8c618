#include "bridges/mlir/caveats.h"

#include "ir/error.h"

#include <algorithm>

namespace plumb::internal {
namespace {

/// The first of `some` that `others` lacks, or has fewer of.
template <class Set> std::string firstExtra(const Set& some, const Set& others) {
  auto found = std::ranges::find_if(
      some, [&](const std::string& text) { return some.count(text) > others.count(text); });
  return found == some.end() ? "" : *found;
}

std::string newLeak(const Caveats& before, const Caveats& after) {
  if (after.leaksInLoops > 0 && before.leaksInLoops == 0 && !before.hasTensors)
    return "allocates memory in a loop and never frees it";
  for (const std::string& type : after.leaked)
    if (after.leaked.count(type) > before.leaked.count(type) &&
        after.freed.count(type) < before.freed.count(type))
      return "no longer frees a " + type;
  return "";
}

bool losesOrder(const Caveats& before, const Caveats& after) {
  return after.unorderedReductions > before.unorderedReductions &&
         (before.unorderedReductions == 0 || after.orderedSums < before.orderedSums);
}

} // namespace

std::string obstacleToProof(const Caveats& before, const Caveats& after) {
  for (const std::string& gained :
       {firstExtra(after.liberties, before.liberties), firstExtra(after.promises, before.promises),
        firstExtra(after.freedoms, before.freedoms), newLeak(before, after)})
    if (!gained.empty()) return "after the step, it " + gained;
  if (std::string lost = firstExtra(before.guarantees, after.guarantees); !lost.empty())
    return "only before the step, it " + lost;
  for (const auto& [where, alignment] : after.alignments)
    if (auto old = before.alignments.find(where);
        old != before.alignments.end() && alignment < old->second)
      return concat(where, " was aligned to ", old->second, " bytes, and now only to ", alignment);
  if (losesOrder(before, after))
    return "after the step, it reduces floats in an open order, where the order was fixed";
  return "";
}

} // namespace plumb::internal
