#pragma once

#include "ir/function.h"

#include <map>
#include <set>
#include <string>

namespace plumb::internal {

/// What a function does or claims that its IR does not hold. Each text follows the word "it".
struct Caveats {
  /// A step that adds one more of these is not proved.
  std::multiset<std::string> liberties;
  /// Nor is one that adds the first of these.
  std::set<std::string> promises;
  /// As promises; and a step that had one before is not refuted, since the pass may have used it.
  std::set<std::string> freedoms;
  /// A step that loses one of these is not proved.
  std::set<std::string> guarantees;
  /// A promise about its own code, which any change may break. Such a step is not proved.
  std::string fragile;
  /// Of the memory that it hands out, by where. A step that lowers one is not proved.
  std::map<std::string, int> alignments;
  /// For those places that are results: the alignment in the run at hand, at the end of the body.
  std::map<std::string, Expr> resultAlignments;

  /// How many memrefs its calls pass that may only be read, and that are part of a larger buffer.
  int constantsGiven = 0, partsGiven = 0;
  /// How many of its tensors bufferization may change in the memory that they were made of.
  int writableTensors = 0;

  /// How many allocations it frees, on the heap or by leaving their scope; and how many it neither
  /// frees nor returns.
  int freed = 0, unfreed = 0;
  /// The allocations of which a loop makes more on each trip: on the heap, and on the stack.
  ExprSet leakedInLoops, stackedInLoops;
  /// Bufferization allocates, and leaves the freeing to a later pass.
  bool hasTensors = false;

  /// How many ops add or multiply floats in an order that is open, and how many do so as written.
  int unorderedReductions = 0, orderedSums = 0;
  /// How many of the first kind go on from another's total; and whether a loop repeats any.
  int chainedReductions = 0;
  bool repeatsReductions = false;
  /// For the first kind, and the second inside loops, in the order of the text: whether it is open.
  std::vector<bool> isOrderOpen;
};

/// Why a step between functions with these cannot be proved; empty if it can.
std::string obstacleToProof(const Caveats& before, const Caveats& after);
/// The same for a refutation.
std::string obstacleToRefutation(const Caveats& before, const Caveats& after);

/// Makes faults of those changes that a run can show, in the function after the step.
void addFaults(const Caveats& before, const Caveats& after, Function& function);

} // namespace plumb::internal
