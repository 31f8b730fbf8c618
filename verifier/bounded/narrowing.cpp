#include "verifier/bounded/narrowing.h"

#include "ir/walk.h"

#include <map>
#include <ranges>

namespace plumb::internal {
namespace {

/// Adds `count` for each allocation of integers, and each func with updates, by its width.
void countAccumulators(const Function& function, int count, std::map<int, int>& byWidth) {
  auto add = [&](Type type) {
    if (type.isInteger()) byWidth[type.bits] += count;
  };
  for (const Func& func : function.funcs)
    if (func.stages.size() > 1) add(func.buffer.type());
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    // Signed cells of an imported function are the importer's own.
    if (const auto* cell = stmt.as<Allocate>();
        cell != nullptr && !(function.origin && cell->buffer.type().isSigned()))
      add(cell->buffer.type());
  });
}

} // namespace

std::optional<int> narrowedAccumulator(const Function& before, const Function& after) {
  std::map<int, int> gained;
  countAccumulators(before, -1, gained);
  countAccumulators(after, 1, gained);
  bool lostWider = false;
  for (auto [bits, count] : std::views::reverse(gained)) {
    if (count > 0 && lostWider && bits >= u8.bits) return bits;
    lostWider |= count < 0;
  }
  return std::nullopt;
}

} // namespace plumb::internal
