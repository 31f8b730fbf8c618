#include "passes/analysis/sites.h"

#include "ir/walk.h"

#include <map>

namespace plumb::internal {
namespace {

class SiteFinder {
public:
  explicit SiteFinder(const std::function<void(const ComputeSite&)>& visit) : visit(visit) {}

  void search(Block& block) {
    std::vector<ComputeSite> sites;
    for (Stmt& stmt : block) {
      if (const auto* let = stmt.as<Let>()) surroundings.bind(*let);
      if (auto* realize = stmt.as<Realize>())
        realized[realize->buffer.name()] = {realize, path.size()};
      auto* produce = stmt.as<Produce>();
      auto stored = produce != nullptr ? realized.find(produce->func) : realized.end();
      if (stored == realized.end()) continue;
      auto [realize, depth] = stored->second;
      if (produce->stage == 0)
        sites.push_back(
            {realize, &block, {}, {path.begin() + long(depth), path.end()}, &surroundings});
      sites.back().stages.push_back(produce);
    }
    for (const ComputeSite& site : sites) visit(site);
    for (Stmt& stmt : block) {
      // Again, since a visit may have changed the values.
      if (const auto* let = stmt.as<Let>(); let != nullptr && !sites.empty())
        surroundings.bind(*let);
      if (auto* realize = stmt.as<Realize>())
        realized[realize->buffer.name()] = {realize, path.size()};
      const auto* loop = stmt.as<For>();
      if (loop != nullptr) surroundings.enter(*loop);
      path.push_back(&stmt);
      for (Block* nested : blocksOf(stmt)) search(*nested);
      path.pop_back();
      if (loop != nullptr) surroundings.leave();
    }
  }

private:
  const std::function<void(const ComputeSite&)>& visit;
  Surroundings surroundings;
  std::vector<const Stmt*> path;
  std::map<std::string, std::pair<Realize*, size_t>> realized;
};

} // namespace

std::vector<const For*> ComputeSite::loops() const {
  std::vector<const For*> found;
  for (const Stmt* stmt : path)
    if (const auto* loop = stmt->as<For>()) found.push_back(loop);
  return found;
}

void forEachComputeSite(Block& body, const std::function<void(const ComputeSite&)>& visit) {
  SiteFinder(visit).search(body);
}

} // namespace plumb::internal
