#include "passes/codegen/unclamped.h"

#include "ir/build.h"
#include "ir/lanes.h"

namespace plumb::internal {
namespace {

class ClampRemover {
public:
  ClampRemover(const ExprMap<Expr>& lets, bool testsOneEnd)
      : lets(lets), testsOneEnd(testsOneEnd) {}

  /// Null unless each operator has one operand that moves, and keeps or reverses its order. The
  /// first and the last lane are then the extremes.
  Expr remove(const Expr& e) {
    if (!e.type().isExact()) return {};
    if (e.is(Op::Ramp)) return e;
    if (e.is(Op::Var)) return lets.contains(e) ? remove(lets.at(e)) : Expr();
    if (e.is(Op::Cast)) {
      Expr narrow = e[0].type().bits <= e.type().bits ? remove(e[0]) : Expr();
      return narrow ? cast(e.type().element(), narrow) : narrow;
    }
    bool isClamp = e.is(Op::Min) || e.is(Op::Max);
    if (!isClamp && !e.is(Op::Add) && !e.is(Op::Sub) && !e.is(Op::Mul) && !e.is(Op::Div)) return {};
    size_t still = e[0].is(Op::Broadcast) && !e.is(Op::Div) ? 0 : 1;
    Expr moving = e[still].is(Op::Broadcast) ? remove(e[1 - still]) : Expr();
    if (!moving) return {};
    if (!isClamp) return apply(e.op(), {still == 0 ? e[0] : moving, still == 0 ? moving : e[1]});
    for (int lane : {0, testsOneEnd ? 0 : e.type().lanes - 1}) {
      ExprMap<Expr> done;
      Expr end = laneOf(moving, lane, {}, done);
      const Expr& limit = e[still][0];
      Expr fits = e.is(Op::Min) ? atMost(end, limit) : atMost(limit, end);
      // Past an inner clamp, `end` may overflow, and `&&` would let that poison through.
      isInside = isInside.is(Op::Const) ? fits : select(isInside, fits, boolean(false));
    }
    return moving;
  }

  Expr isInside = boolean(true);

private:
  const ExprMap<Expr>& lets;
  bool testsOneEnd;
};

} // namespace

std::optional<Unclamped> Unclamped::of(const Expr& index, const ExprMap<Expr>& lets,
                                       bool testsOneEnd) {
  ClampRemover remover(lets, testsOneEnd);
  Expr plain = remover.remove(index);
  if (!plain || remover.isInside.is(Op::Const)) return std::nullopt;
  return Unclamped{plain, remover.isInside};
}

} // namespace plumb::internal
