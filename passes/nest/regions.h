#pragma once

#include "passes/passes.h"

#include <functional>

namespace plumb::internal {

/// Bounds inference for one level of the loop nest: the region of each func that one run of the
/// level needs, named by lets.
class Regions {
public:
  /// `suffixOf` gives the ending of a func's names, or nothing if it is not computed in the level.
  using Membership = std::function<std::optional<std::string>(const Func&)>;
  Regions(const Function& function, const PassContext& context)
      : function(function), context(context) {}

  /// Adds what one stage reads, as its variables run through `ranges`.
  void addReads(const Func& consumer, size_t stage, const ExprMap<Interval>& ranges);
  /// Works back from the reads added so far, and at the root from the outputs, to every member.
  void propagate(const Membership& suffixOf, bool atRoot);

  /// Per stage, where it must leave right values; null if the level does not need the func.
  [[nodiscard]] const std::vector<Box>* boxesOf(const Func& func) const;

  /// The lets, and at the root the requirements that `bound` and outputs with consumers make.
  Block statements;

private:
  Interval name(const Func& func, const std::string& stem, const Interval& interval,
                const std::string& suffix);
  Box finalBox(const Func& func, bool atRoot);
  void requireWithin(const Func& func, size_t dimension, const Interval& wanted,
                     const Interval& available, const char* what);

  const Function& function;
  const PassContext& context;
  ExprMap<std::optional<Box>> needed;
  ExprMap<std::vector<Box>> boxes;
};

} // namespace plumb::internal
