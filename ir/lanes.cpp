#include "ir/lanes.h"

#include "ir/build.h"

namespace plumb::internal {

Expr laneOf(const Expr& e, int lane, const std::function<Expr(const Expr&)>& valueOf,
            ExprMap<Expr>& done) {
  if (!e.type().isVector()) return e;
  if (e.is(Op::Var)) return laneOf(valueOf(e), lane, valueOf, done);
  if (e.is(Op::Broadcast) || (e.is(Op::Ramp) && lane == 0)) return e[0];
  if (e.is(Op::Ramp)) return e[1].isInt(1) ? e[0] + lane : e[0] + e[1] * lane;
  if (auto found = done.find(e); found != done.end()) return found->second;
  std::vector<Expr> operands;
  for (const Expr& operand : e.operands()) operands.push_back(laneOf(operand, lane, valueOf, done));
  // An alignment is claimed of the first lane alone.
  return done[e] = Expr::make(e.op(), e.type().element(), operands);
}

} // namespace plumb::internal
