#include "passes/codegen/lane_pattern.h"

#include "ir/build.h"
#include "ir/lanes.h"
#include "ir/limits.h"

namespace plumb::internal {
namespace {

class LaneAnalysis {
public:
  LaneAnalysis(const ExprMap<Expr>& lets, int period) : lets(lets), period(period) {}

  /// How much `e` grows over one period, if that is a constant.
  std::optional<int64_t> stepOf(const Expr& e) {
    if (auto found = steps.find(e); found != steps.end()) return found->second;
    std::optional<int64_t> step = e.type().isExact() ? compute(e) : std::nullopt;
    return steps[e] = step && std::abs(*step) < limits::coordinate ? step : std::nullopt;
  }

private:
  static std::optional<int64_t> smallConstant(const Expr& e) {
    std::optional<int64_t> value = (e.is(Op::Broadcast) ? e[0] : e).asInt();
    return value && *value > -limits::coordinate && *value < limits::coordinate ? value
                                                                                : std::nullopt;
  }

  std::optional<int64_t> compute(const Expr& e) {
    if (e.is(Op::Broadcast)) return 0;
    if (e.is(Op::Var)) return lets.contains(e) ? stepOf(lets.at(e)) : std::nullopt;
    if (e.is(Op::Cast)) return e[0].type().bits <= e.type().bits ? stepOf(e[0]) : std::nullopt;
    if (e.isAccess() || e.operands().size() != 2) return std::nullopt;
    std::optional<int64_t> number = smallConstant(e[1]);
    if (e.is(Op::Ramp)) return number ? std::optional(*number * period) : std::nullopt;
    std::optional<int64_t> a = stepOf(e[0]);
    std::optional<int64_t> b = stepOf(e[1]);
    if (!a || !b) return std::nullopt;
    if (e.is(Op::Add)) return *a + *b;
    if (e.is(Op::Sub)) return *a - *b;
    if (e.is(Op::Mul) && number) return *a * *number;
    if (std::optional<int64_t> factor = smallConstant(e[0]); e.is(Op::Mul) && factor)
      return *b * *factor;
    if ((e.is(Op::Div) || e.is(Op::Mod)) && number > 0 && *a % *number == 0)
      return e.is(Op::Div) ? *a / *number : 0;
    return std::nullopt;
  }

  const ExprMap<Expr>& lets;
  int period;
  ExprMap<std::optional<int64_t>> steps;
};

} // namespace

std::optional<LanePattern> LanePattern::of(const Expr& index, const ExprMap<Expr>& lets) {
  for (int period : {1, 2, 4}) {
    LaneAnalysis analysis(lets, period);
    std::optional<int64_t> step = analysis.stepOf(index);
    if (!step || index.type().lanes % period != 0 || index.type().lanes == period) continue;
    LanePattern pattern{period, *step, {}};
    for (int lane = 0; lane < period; ++lane) {
      ExprMap<Expr> known;
      pattern.starts.push_back(
          laneOf(index, lane, [&](const Expr& name) { return lets.at(name); }, known));
    }
    return pattern;
  }
  return std::nullopt;
}

} // namespace plumb::internal
