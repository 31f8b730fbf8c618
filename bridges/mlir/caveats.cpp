#include "bridges/mlir/caveats.h"

#include "ir/build.h"
#include "ir/error.h"
#include "ir/walk.h"

#include <algorithm>

namespace plumb::internal {
namespace {

/// The first of `some` that `others` lacks, or has fewer of.
template <class Set> std::string firstExtra(const Set& some, const Set& others) {
  auto found = std::ranges::find_if(
      some, [&](const std::string& text) { return some.count(text) > others.count(text); });
  return found == some.end() ? "" : *found;
}

constexpr const char* leaks = "allocates memory in a loop and never frees it";
constexpr const char* growsStack = "takes more of the stack on each trip of a loop";

bool startsToLeak(const Caveats& before, const Caveats& after) {
  return !after.leakedInLoops.empty() && before.leakedInLoops.empty() && !before.hasTensors;
}

bool startsToGrowStack(const Caveats& before, const Caveats& after) {
  return !after.stackedInLoops.empty() && before.stackedInLoops.empty();
}

/// Counts how often the buffers are allocated, from just before each statement that `restarts` the
/// count. Past a few dozen, that is a fault.
void limitAllocations(Block& block, const ExprSet& buffers, const char* fault, const Expr& count,
                      const std::function<bool(const Stmt&)>& restarts) {
  constexpr int most = 64;
  Block counted;
  for (Stmt& stmt : block) {
    Expr inner = count;
    auto add = [&](Stmt more) { counted.emplace_back(std::move(more)).line = stmt.line; };
    if (!blocksOf(stmt).empty() && (!count || restarts(stmt))) {
      Expr cell = Expr::buffer("allocations", i32);
      inner = load(i32, cell, constant(i64, 0));
      add(Allocate{cell, {}, i32.bytes()});
      add(Store{inner, integer(0)});
    }
    if (count && stmt.as<Allocate>() != nullptr && buffers.contains(boundBy(stmt))) {
      add(Store{count, count + 1});
      add(Assume{
          atMost(count, integer(most)), FaultKind::Lifetime,
          concat("it ", fault, ": ", boundBy(stmt).name(), " has piled up ", most, " times")});
    }
    for (Block* nested : blocksOf(stmt)) limitAllocations(*nested, buffers, fault, inner, restarts);
    counted.push_back(std::move(stmt));
  }
  block = std::move(counted);
}

std::string newLeak(const Caveats& before, const Caveats& after) {
  if (startsToLeak(before, after)) return leaks;
  if (after.stackedInLoops.size() > before.stackedInLoops.size()) return growsStack;
  if (after.unfreed > before.unfreed && after.freed < before.freed)
    return "no longer frees all that it did";
  return "";
}

bool losesOrder(const Caveats& before, const Caveats& after) {
  if (after.unorderedReductions > before.unorderedReductions &&
      (before.unorderedReductions == 0 || after.orderedSums < before.orderedSums))
    return true;
  // Two reductions became one, which may mix their terms.
  if (after.chainedReductions < before.chainedReductions && after.unorderedReductions > 0 &&
      after.unorderedReductions < before.unorderedReductions)
    return true;
  // One sum may lose its order while another gains one.
  auto changes = [](std::vector<bool> kinds) {
    kinds.erase(std::unique(kinds.begin(), kinds.end()), kinds.end());
    return kinds;
  };
  return after.unorderedReductions > 0 && changes(before.isOrderOpen).size() > 1 &&
         changes(before.isOrderOpen) != changes(after.isOrderOpen);
}

} // namespace

std::string obstacleToProof(const Caveats& before, const Caveats& after) {
  for (const std::string& gained :
       {firstExtra(after.liberties, before.liberties), firstExtra(after.promises, before.promises),
        firstExtra(after.freedoms, before.freedoms), newLeak(before, after)})
    if (!gained.empty()) return "after the step, it " + gained;
  if (!after.fragile.empty()) return concat("it ", after.fragile, ", which may no longer hold");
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

std::string obstacleToRefutation(const Caveats& before, const Caveats& after) {
  if (!before.freedoms.empty()) return "before the step, it " + *before.freedoms.begin();
  if (after.constantsGiven < before.constantsGiven)
    return "only before the step, a callee is given memory that it may not write";
  if (after.writableTensors > before.writableTensors)
    return "only after the step, a buffer is given up to a tensor, which may never overwrite it";
  if (after.partsGiven > before.partsGiven)
    return "only after the step, a callee is given part of a buffer, and may keep to that";
  return "";
}

void addFaults(const Caveats& before, const Caveats& after, Function& function) {
  Block& body = function.body.value();
  if (startsToLeak(before, after))
    limitAllocations(body, after.leakedInLoops, leaks, {}, [](const Stmt&) { return false; });
  if (startsToGrowStack(before, after))
    limitAllocations(body, after.stackedInLoops, growsStack, {},
                     [](const Stmt& stmt) { return stmt.as<While>() != nullptr; });
  for (const auto& [result, alignment] : after.resultAlignments) {
    auto old = before.alignments.find(result);
    if (old == before.alignments.end() || after.alignments.at(result) >= old->second) continue;
    Stmt fault = Assume{atMost(constant(i64, old->second), alignment), FaultKind::Alignment,
                        concat(result, " is no longer aligned to ", old->second, " bytes")};
    fault.line = body.back().line;
    body.insert(body.end() - (body.back().as<Return>() != nullptr ? 1 : 0), std::move(fault));
  }
}

} // namespace plumb::internal
