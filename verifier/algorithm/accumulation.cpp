#include "verifier/algorithm/accumulation.h"

#include "ir/build.h"
#include "ir/walk.h"

namespace plumb::internal {
namespace {

bool accumulates(const Expr& value, const Expr& own, Op op) {
  if (value == own) return true;
  bool subtracts = op == Op::Add && value.is(Op::Sub);
  if (!value.is(op) && !subtracts) return false;
  if (!mentions(value[1], own.accessed())) return accumulates(value[0], own, op);
  return !subtracts && !mentions(value[0], own.accessed()) && accumulates(value[1], own, op);
}

} // namespace

std::optional<Op> accumulatorOf(const Func& func, const Stage& stage) {
  if (stage.value.type().isFloat()) return std::nullopt;
  for (Op op : {Op::Add, Op::Mul, Op::Min, Op::Max, Op::And, Op::Or, Op::Xor})
    if (accumulates(stage.value, read(func.buffer, stage.indices), op)) return op;
  return std::nullopt;
}

} // namespace plumb::internal
