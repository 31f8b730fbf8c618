// The integer ops that the arith and index dialects have in common.

#include "bridges/mlir/importer.h"

#include <llvm/ADT/StringSwitch.h>

namespace plumb::internal {
namespace {

Expr signedOp(Op op, const Expr& a, const Expr& b) {
  return cast(a.type(), apply(op, {asSigned(a), asSigned(b)}));
}

} // namespace

Expr divided(Importer& importer, llvm::StringRef name, const Expr& a, const Expr& b) {
  Type type = a.type();
  Expr zero = constant(type, 0);
  importer.assume(notEqual(b, zero), FaultKind::Undefined, "divides by zero");
  if (name == "remu") return a % b;
  if (name == "divu") return a / b;
  if (name == "ceildivu") return a / b + cast(type, notEqual(a % b, zero));
  Expr least = constant(type, type.withKind(Type::Int).min());
  if (!b.is(Op::Const) || b == constant(type, -1))
    importer.assume(either(notEqual(a, least), notEqual(b, constant(type, -1))),
                    FaultKind::Undefined, "overflows");
  Expr remainder = signedOp(Op::TruncRem, a, b);
  if (name == "rems") return remainder;
  Expr quotient = signedOp(Op::TruncDiv, a, b);
  Expr inexact = notEqual(remainder, zero);
  Expr negative = notEqual(compareIntegers("slt", a, zero), compareIntegers("slt", b, zero));
  if (name == "floordivs") return quotient - cast(type, both(inexact, negative));
  return name == "ceildivs" ? quotient + cast(type, both(inexact, negation(negative))) : quotient;
}

Expr compareIntegers(llvm::StringRef predicate, const Expr& a, const Expr& b) {
  if (predicate == "eq" || predicate == "ne")
    return apply(predicate == "eq" ? Op::Eq : Op::Ne, {a, b});
  std::vector<Expr> operands =
      predicate[0] == 's' ? std::vector{asSigned(a), asSigned(b)} : std::vector{a, b};
  if (predicate[1] == 'g') std::swap(operands[0], operands[1]);
  return internal::apply(predicate[2] == 't' ? Op::Lt : Op::Le, operands);
}

bool importIntegerOp(Importer& importer, llvm::StringRef name) {
  if (llvm::is_contained({"divs", "divu", "rems", "remu", "ceildivs", "ceildivu", "floordivs"},
                         name)) {
    importer.define(divided(importer, name, importer.operand(0), importer.operand(1)));
    return true;
  }
  auto op = llvm::StringSwitch<std::optional<Op>>(name)
                .Case("add", Op::Add)
                .Case("sub", Op::Sub)
                .Case("mul", Op::Mul)
                .Case("and", Op::And)
                .Case("or", Op::Or)
                .Case("xor", Op::Xor)
                .Case("shl", Op::Shl)
                .Cases({"shrs", "shru"}, Op::Shr)
                .Cases({"mins", "minu"}, Op::Min)
                .Cases({"maxs", "maxu"}, Op::Max)
                .Default(std::nullopt);
  if (!op) return false;
  Expr a = importer.operand(0);
  Expr b = importer.operand(1);
  importer.define(name.ends_with("s") ? signedOp(*op, a, b) : apply(*op, {a, b}));
  return true;
}

} // namespace plumb::internal
