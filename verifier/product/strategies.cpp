// Which ways of proving a step between two graphs are tried, and in what order.

#include "verifier/product/flow.h"
#include "verifier/product/product.h"
#include "verifier/product/renaming.h"
#include "verifier/product/reordering.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace plumb::internal::product {
namespace {

std::vector<Strategy> strategiesFor(const Graph& before, const Graph& after) {
  // The number of paths can double with each loop or call.
  constexpr size_t fewCuts = 3, someCuts = 6, manyCuts = 12, longFunction = 600;
  Flow flow(after);
  size_t cuts =
      llvm::count_if(llvm::seq(after.exit()), [&](size_t node) { return flow.isCut(node); });
  size_t size = 0;
  for (const Graph::Node& node : before.nodes) size += node.code.size();
  bool keepsLoops = Flow(before).loops.size() == flow.loops.size();
  std::vector<Strategy> strategies;
  if (cuts <= (size <= longFunction || !keepsLoops ? manyCuts : someCuts))
    strategies = {Strategy::Paths, Strategy::Unrolls};
  if (cuts > fewCuts && size <= longFunction) strategies.push_back(Strategy::Joins);
  if (mayBeReordering(before, after)) strategies.insert(strategies.begin(), Strategy::Reorders);
  strategies.insert(keepsLoops ? strategies.begin() : strategies.end(), Strategy::Sparing);
  return strategies;
}

} // namespace

void prove(Prover& prover, const Step& step) {
  if (isSameButForNames(*step.graphs[0], *step.before(), *step.graphs[1], *step.after())) return;
  std::vector<Strategy> strategies = strategiesFor(*step.graphs[0], *step.graphs[1]);
  std::optional<Unproved> failure;
  bool isTelling = false;
  for (Strategy strategy : strategies) {
    try {
      return strategy == Strategy::Reorders ? proveReordering(prover, step)
                                            : runTogether(prover, step, strategy);
    } catch (const ReversedDependence& reversed) {
      failure = {reversed.reason};
      isTelling = true;
    } catch (const Unproved& unproved) {
      if (!failure || (strategy == Strategy::Paths && !isTelling)) failure = unproved;
    } catch (const Unsupported& obstacle) {
      if (!failure) failure = {obstacle.what()};
    }
  }
  throw Unproved{failure.value().reason};
}

} // namespace plumb::internal::product
