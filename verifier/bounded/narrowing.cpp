#include "verifier/bounded/narrowing.h"

#include "ir/walk.h"

#include <bit>
#include <map>
#include <ranges>
#include <set>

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

/// By width: how many more AFTER has.
std::map<int, int> accumulatorsGained(const Function& before, const Function& after) {
  std::map<int, int> gained;
  countAccumulators(before, -1, gained);
  countAccumulators(after, 1, gained);
  return gained;
}

/// How many bits of an integer the expression keeps, if it may drop some.
std::optional<int> bitsKept(const Expr& e) {
  if (e.is(Op::Cast) && e[0].type().isInteger() && !e.type().isBool()) {
    int bits = e.type().isFloat() ? e.type().precision() : e.type().bits;
    if (bits < e[0].type().bits) return bits;
  }
  if ((e.is(Op::And) || e.is(Op::Mod) || e.is(Op::TruncRem)) && e.type().isInteger())
    for (const Expr& operand : e.operands())
      if (int64_t mask = operand.asInt().value_or(0); mask > 0)
        return std::bit_width(uint64_t(mask));
  return std::nullopt;
}

/// One for each expression that drops bits.
std::multiset<int> widthsKeptIn(const Function& function) {
  std::multiset<int> widths;
  ExprSet seen;
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    for (const Expr& root : expressionsOf(stmt))
      walk(root, [&](const Expr& e) {
        if (!seen.insert(e).second) return false;
        if (std::optional<int> bits = bitsKept(e)) widths.insert(*bits);
        return true;
      });
  });
  return widths;
}

} // namespace

std::optional<int> narrowedValue(const Function& before, const Function& after) {
  constexpr int wrapsInLongRuns = 17;
  std::multiset<int> was = widthsKeptIn(before);
  std::multiset<int> is = widthsKeptIn(after);
  std::map<int, int> gained = accumulatorsGained(before, after);
  // A sum that is now kept in more bits is cut back to its old width in the end.
  for (int bits : is)
    if (bits > wrapsInLongRuns && is.count(bits) > was.count(bits) && gained[bits] >= 0)
      return bits;
  return std::nullopt;
}

std::optional<int> narrowedAccumulator(const Function& before, const Function& after) {
  std::map<int, int> gained = accumulatorsGained(before, after);
  bool lostWider = false;
  for (auto [bits, count] : std::views::reverse(gained)) {
    if (count > 0 && lostWider && bits >= u8.bits) return bits;
    lostWider |= count < 0;
  }
  return std::nullopt;
}

} // namespace plumb::internal
