#include "passes/analysis/spot_check.h"

#include "ir/semantics.h"

#include <array>

namespace plumb::internal {
namespace {

constexpr size_t spots = 8;
constexpr size_t mostRemembered = 1 << 9;
/// What is forgotten is done again for each use, which only a small tree can afford.
constexpr uint32_t largestTree = 1 << 14;

/// Empty unless it is index arithmetic that stays within `i32` at every spot.
using Values = std::optional<std::array<int32_t, spots>>;

Values valuesOf(const Expr& e);

template <class ValueAt> Values tabulate(const ValueAt& valueAt) {
  std::array<int32_t, spots> values{};
  for (size_t spot = 0; spot < spots; ++spot) {
    int64_t value = valueAt(spot);
    if (value != int32_t(value)) return std::nullopt;
    values[spot] = int32_t(value);
  }
  return values;
}

Values evaluate(const Expr& e) {
  if (e.type().isVector() || e.readsMemory() || !(e.type().isExact() || e.type().isBool()))
    return std::nullopt;
  if (e.is(Op::Const)) return tabulate([&](size_t) { return int64_t(e.bits()); });
  if (e.is(Op::Var))
    return tabulate([&](size_t spot) {
      auto byte = int8_t(e.get()->stableHash >> (8 * spot));
      return e.type().isBool() ? int64_t(byte < 0) : int64_t(byte / (spot % 2 == 0 ? 1 : 8));
    });
  if (e.is(Op::Select)) {
    Values condition = valuesOf(e[0]);
    Values then = valuesOf(e[1]);
    Values otherwise = valuesOf(e[2]);
    if (!condition || !then || !otherwise) return std::nullopt;
    return tabulate([&](size_t i) { return (*condition)[i] != 0 ? (*then)[i] : (*otherwise)[i]; });
  }
  if (e.operands().empty() || e.is(Op::PoisonIf) || e.is(Op::Address)) return std::nullopt;
  Values a = valuesOf(e[0]);
  Values b = valuesOf(e.operands().back());
  if (!a || !b) return std::nullopt;
  return tabulate([&](size_t i) {
    Computed result = compute(e.op(), e.type(), e[0].type(), int64_t{(*a)[i]}, int64_t{(*b)[i]});
    return result.poison || result.overflow ? INT64_MAX : int64_t(result.bits);
  });
}

Values valuesOf(const Expr& e) {
  if (e.operands().empty()) return evaluate(e);
  thread_local std::vector<std::pair<Expr, Values>> known(mostRemembered);
  auto& slot = known[e.get()->place % mostRemembered];
  if (slot.first != e) slot = {e, evaluate(e)};
  return slot.second;
}

} // namespace

bool exceedsSomewhere(const Expr& a, const Expr& b) {
  if (a.get()->treeSize > largestTree || b.get()->treeSize > largestTree) return false;
  Values left = valuesOf(a);
  Values right = valuesOf(b);
  for (size_t spot = 0; left && right && spot < spots; ++spot)
    if ((*left)[spot] > (*right)[spot]) return true;
  return false;
}

} // namespace plumb::internal
