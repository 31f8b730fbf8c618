#pragma once

#include "ir/stmt.h"
#include "passes/analysis/simplify.h"

#include <functional>

namespace plumb::internal {

/// A block in which a func is computed, and the way there from where it is stored.
struct ComputeSite {
  Realize* realize = nullptr;
  Block* block = nullptr;
  /// The func's stages, in order.
  std::vector<Produce*> stages;
  /// The loops, branches and Produces between the Realize and the block, outermost first.
  std::vector<const Stmt*> path;
  const Surroundings* surroundings = nullptr;

  [[nodiscard]] std::vector<const For*> loops() const;
};

/// Visits each site, outer blocks first and producers before their consumers. `visit` may change
/// statements in place, but not add or remove any.
void forEachComputeSite(Block& body, const std::function<void(const ComputeSite&)>& visit);

} // namespace plumb::internal
