#pragma once

#include "ir/trace.h"
#include "verifier/algorithm/definitions.h"

/// A reduction whose steps commute has one result, however they are grouped and numbered.
namespace plumb::internal {

/// An algorithm in which each merge of partial results is one reduction again.
struct Ungrouped {
  Function function;
  /// By func and stage, those reductions; each with the splits that are said to have made its
  /// domain.
  std::map<std::pair<std::string, size_t>, std::vector<Split>> reductions = {};
};

/// Throws Unproved.
Ungrouped ungroup(Prover& prover, const Function& algorithm, const AbsorbedSplits& hints);

/// One side's update.
struct UpdateSide {
  Definitions& definitions;
  const Func& func;
  size_t stage;
};

/// Shows that the steps which `is` takes pair off with those of `was`, and that their order does
/// not matter. Returns any one pair, and assumes that it is taken. Throws Unproved.
std::pair<std::vector<Term>, std::vector<Term>>
pairSteps(Prover& prover, const UpdateSide& was, const UpdateSide& is, std::span<const Split> hint);

} // namespace plumb::internal
