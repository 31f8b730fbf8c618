// A pass with a deliberate mistake. It divides by 3 with a multiplication and a shift, which is
// right for small numbers only:
//
//   plumb check blur.plumb --load-pass build/libthirds.so --before vectorize_loops

#include <plumb/pass.h>

namespace {

using namespace plumb::internal;

Expr withoutDivision(const Expr& e) {
  if (!e.is(Op::Div) || e.type() != u16 || !e[1].isInt(3)) return e;
  // 43691 and 17 would be right.
  return cast(u16, apply(Op::Shr, {cast(u32, e[0]) * 171, constant(u32, 9)}));
}

Function divideByMultiplying(const Function& function) {
  if (function.isAlgorithm()) return function;
  Block body = function.statements();
  rewriteAll(body, withoutDivision);
  return function.withBody(std::move(body));
}

} // namespace

PLUMB_PASS("divide_by_multiplying", divideByMultiplying);
