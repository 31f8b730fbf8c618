#include "bridges/llvm/values.h"

#include "bridges/llvm/idioms.h"
#include "ir/build.h"
#include "ir/error.h"
#include "ir/lang/fixed_point.h"
#include "ir/limits.h"
#include "ir/semantics.h"

#include <llvm/IR/PatternMatch.h>

namespace plumb::internal {

using llvm::Instruction;
namespace Intrinsic = llvm::Intrinsic;
namespace pm = llvm::PatternMatch;

bool isSafeDivisor(const llvm::Value* divisor, bool isSigned) {
  const llvm::APInt* number = nullptr;
  if (pm::match(divisor, pm::m_APInt(number)))
    return !number->isZero() && !(isSigned && number->isAllOnes());
  llvm::Value* condition = nullptr;
  llvm::Value* frozen = nullptr;
  if (divisor->getType()->getScalarSizeInBits() == 1 ||
      !pm::match(divisor, pm::m_Select(pm::m_Value(condition), pm::m_One(), pm::m_Value(frozen))) ||
      !llvm::isa<llvm::FreezeInst>(frozen))
    return false;
  auto equals = [&](const auto& pattern) {
    return pm::m_SpecificICmp(llvm::CmpInst::ICMP_EQ, pm::m_Specific(frozen), pattern);
  };
  return isSigned ? pm::match(condition, pm::m_Or(equals(pm::m_Zero()), equals(pm::m_AllOnes())))
                  : pm::match(condition, equals(pm::m_Zero()));
}

void cannotLift(const llvm::Value& value, const char* why) {
  std::string text;
  llvm::raw_string_ostream(text) << value;
  throw Unsupported(concat("in the emitted code, '",
                           llvm::StringRef(text).trim().take_front(120).str(), "' ", why));
}

Type ValueLifter::typeOf(const llvm::Type* type, const llvm::Value& user) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  int lanes = vector != nullptr ? int(vector->getNumElements()) : 1;
  const llvm::Type* element = vector != nullptr ? vector->getElementType() : type;
  if (lanes > limits::lanes) cannotLift(user, "has too many lanes");
  if (element->isFloatTy() || element->isDoubleTy())
    return (element->isFloatTy() ? f32 : f64).withLanes(lanes);
  if (!element->isIntegerTy() || element->getIntegerBitWidth() > 64)
    cannotLift(user, "has an unsupported type");
  auto bits = uint8_t(element->getIntegerBitWidth());
  return {bits == 1 ? Type::Bool : Type::UInt, bits, uint16_t(lanes)};
}

Expr ValueLifter::of(const llvm::Value* value) {
  if (const auto* constant = llvm::dyn_cast<llvm::Constant>(value)) return ofConstant(*constant);
  Expr e = known.lookup(value);
  if (!e) cannotLift(*value, "is used where it has no known value");
  return e;
}

Expr ValueLifter::as(Type::Kind kind, const llvm::Value* value) {
  Expr e = of(value);
  Type type = e.type().element().withKind(kind);
  if (e.is(Op::Broadcast)) return broadcast(cast(type, e[0]), e.type().lanes);
  // A cast between the two signs changes no bits, so two in a row are none.
  if (e.is(Op::Cast) && e[0].type().element() == type) return e[0];
  return cast(type, e);
}

Expr ValueLifter::ofConstant(const llvm::Constant& constant) {
  Type type = typeOf(&constant);
  if (constant.getType()->isVectorTy()) {
    if (const llvm::Constant* each = constant.getSplatValue())
      return broadcast(ofConstant(*each), type.lanes);
    for (unsigned lane = 0; lane < type.lanes; ++lane) {
      const auto* number =
          llvm::dyn_cast_or_null<llvm::ConstantInt>(constant.getAggregateElement(lane));
      if (number == nullptr || number->getZExtValue() != fromInteger(type.element(), lane) ||
          type.isBool())
        cannotLift(constant);
    }
    return ramp(internal::constant(type.element(), 0), internal::constant(type.element(), 1),
                type.lanes);
  }
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(&constant))
    return constantBits(type, number->getZExtValue());
  if (const auto* number = llvm::dyn_cast<llvm::ConstantFP>(&constant))
    return constantBits(type, fromRaw(type, number->getValue().bitcastToAPInt().getZExtValue()));
  cannotLift(constant);
}

/// With `nsw`, this is the IR's own `i32` or `i64` arithmetic, which is taken not to overflow.
Expr ValueLifter::arithmetic(Op op, const Instruction& instruction) {
  bool exact = instruction.hasNoSignedWrap();
  if (instruction.hasNoUnsignedWrap() ||
      (exact && !typeOf(&instruction).withKind(Type::Int).isExact()))
    cannotLift(instruction, "has a flag that is not modelled");
  Type::Kind kind = exact ? Type::Int : Type::UInt;
  return apply(op, {as(kind, instruction.getOperand(0)), as(kind, instruction.getOperand(1))});
}

Expr ValueLifter::division(Op op, const Instruction& instruction, Block& out) {
  bool isSigned = op == Op::TruncDiv || op == Op::TruncRem;
  Expr a = as(isSigned ? Type::Int : Type::UInt, instruction.getOperand(0));
  Expr b = as(a.type().kind, instruction.getOperand(1));
  Expr result = apply(op, {a, b});
  if (isSafeDivisor(instruction.getOperand(1), isSigned)) return result;
  Type type = a.type();
  if (type.isVector()) cannotLift(instruction, "may divide by zero");
  auto needs = [&](const Expr& condition, const char* otherwise) {
    if (divisionNeverTraps)
      result = apply(Op::PoisonIf, {negation(condition), result});
    else
      out.emplace_back(Assume{condition, FaultKind::Undefined, otherwise});
  };
  Expr divisor = of(instruction.getOperand(1));
  needs(notEqual(divisor, constant(divisor.type(), 0)), "division by zero");
  if (isSigned)
    needs(either(notEqual(b, constant(type, -1)), notEqual(a, constant(type, type.min()))),
          "a quotient overflows");
  return result;
}

Expr ValueLifter::comparison(const llvm::CmpInst& instruction) {
  const llvm::Value* left = instruction.getOperand(0);
  const llvm::Value* right = instruction.getOperand(1);
  auto compare = [&](Op op) {
    if (instruction.isFPPredicate()) return apply(op, {of(left), of(right)});
    Type::Kind kind = instruction.isEquality() ? of(left).type().kind
                      : instruction.isSigned() ? Type::Int
                                               : Type::UInt;
    return apply(op, {as(kind, left), as(kind, right)});
  };
  using enum llvm::CmpInst::Predicate;
  // C tests a bool that it has widened.
  if (instruction.getPredicate() == ICMP_NE && pm::match(right, pm::m_ZeroInt()))
    if (Expr wide = of(left); wide.is(Op::Cast) && wide[0].type().isBool()) return wide[0];
  switch (instruction.getPredicate()) {
  case ICMP_EQ:
  case FCMP_OEQ: return compare(Op::Eq);
  case ICMP_NE:
  case FCMP_UNE: return compare(Op::Ne);
  case ICMP_SLT:
  case ICMP_ULT:
  case FCMP_OLT: return compare(Op::Lt);
  case ICMP_SLE:
  case ICMP_ULE:
  case FCMP_OLE: return compare(Op::Le);
  case ICMP_SGT:
  case ICMP_UGT: return negation(compare(Op::Le));
  case ICMP_SGE:
  case ICMP_UGE: return negation(compare(Op::Lt));
  default: cannotLift(instruction);
  }
}

Expr ValueLifter::conversion(const llvm::CastInst& instruction) {
  const llvm::Value* from = instruction.getOperand(0);
  if (instruction.getOpcode() == Instruction::PtrToInt && instruction.getType()->isIntegerTy(64))
    return apply(Op::Address, {of(from)});
  Type to = typeOf(&instruction).element();
  switch (instruction.getOpcode()) {
  case Instruction::Trunc:
    // It may only undo an extension.
    for (Expr e = of(from);
         e.is(Op::Cast) && !e[0].type().isFloat() && e[0].type().bits <= e.type().bits;
         e = Expr(e[0]))
      if (e[0].type().bits == to.bits && e[0].type().isBool() == to.isBool()) return e[0];
    return cast(to, to.isBool() ? cast(to.withKind(Type::UInt), of(from)) : of(from));
  case Instruction::ZExt:
  case Instruction::UIToFP: return cast(to, typeOf(from).isBool() ? of(from) : asUnsigned(from));
  case Instruction::SExt: return cast(to.withKind(Type::Int), asSigned(from));
  case Instruction::SIToFP: return cast(to, asSigned(from));
  case Instruction::FPToSI:
  case Instruction::FPToUI: {
    to.kind = instruction.getOpcode() == Instruction::FPToSI ? Type::Int : Type::UInt;
    Expr whole =
        select(less(of(from), constant(of(from).type(), 0)), apply(Op::Ceil, {of(from)}), of(from));
    Expr fits = both(atMost(constant(whole.type(), to.min()), whole),
                     less(whole, constant(whole.type(), to.max() + 1)));
    return apply(Op::PoisonIf, {negation(fits), cast(to, of(from))});
  }
  case Instruction::FPExt:
  case Instruction::FPTrunc: return cast(to, of(from));
  case Instruction::BitCast:
    if (typeOf(from).lanes != typeOf(&instruction).lanes) cannotLift(instruction);
    return typeOf(from).isFloat() == to.isFloat() ? of(from) : bitcast(to, of(from));
  default: cannotLift(instruction);
  }
}

Expr ValueLifter::intrinsic(const llvm::IntrinsicInst& call) {
  if (call.arg_empty()) cannotLift(call);
  const llvm::Value* a = call.getArgOperand(0);
  auto binary = [&](Op op, Type::Kind kind) {
    return apply(op, {as(kind, a), as(kind, call.getArgOperand(1))});
  };
  auto saturating = [&](const char* name, Type::Kind kind) {
    return fixedPoint(name, as(kind, a), as(kind, call.getArgOperand(1)));
  };
  switch (call.getIntrinsicID()) {
  case Intrinsic::sadd_sat: return saturating("saturating_add", Type::Int);
  case Intrinsic::uadd_sat: return saturating("saturating_add", Type::UInt);
  case Intrinsic::ssub_sat: return saturating("saturating_sub", Type::Int);
  case Intrinsic::usub_sat: return saturating("saturating_sub", Type::UInt);
  case Intrinsic::smin: return binary(Op::Min, Type::Int);
  case Intrinsic::smax: return binary(Op::Max, Type::Int);
  case Intrinsic::umin: return binary(Op::Min, Type::UInt);
  case Intrinsic::umax: return binary(Op::Max, Type::UInt);
  case Intrinsic::abs:
    if (!of(call.getArgOperand(1)).isInt(0)) cannotLift(call);
    return apply(Op::Abs, {asSigned(a)});
  case Intrinsic::fabs: return apply(Op::Abs, {of(a)});
  case Intrinsic::sqrt: return apply(Op::Sqrt, {of(a)});
  case Intrinsic::floor: return apply(Op::Floor, {of(a)});
  case Intrinsic::ceil: return apply(Op::Ceil, {of(a)});
  case Intrinsic::exp: return apply(Op::Exp, {of(a)});
  case Intrinsic::log: return apply(Op::Log, {of(a)});
  case Intrinsic::sin: return apply(Op::Sin, {of(a)});
  case Intrinsic::cos: return apply(Op::Cos, {of(a)});
  case Intrinsic::tan: return apply(Op::Tan, {of(a)});
  case Intrinsic::asin: return apply(Op::Asin, {of(a)});
  case Intrinsic::acos: return apply(Op::Acos, {of(a)});
  case Intrinsic::atan: return apply(Op::Atan, {of(a)});
  case Intrinsic::sinh: return apply(Op::Sinh, {of(a)});
  case Intrinsic::cosh: return apply(Op::Cosh, {of(a)});
  case Intrinsic::tanh: return apply(Op::Tanh, {of(a)});
  case Intrinsic::atan2: return binary(Op::Atan2, Type::Float);
  case Intrinsic::pow: return binary(Op::Pow, Type::Float);
  case Intrinsic::fptosi_sat: return cast(typeOf(&call).withKind(Type::Int), of(a));
  case Intrinsic::fptoui_sat: return cast(typeOf(&call).withKind(Type::UInt), of(a));
  default: cannotLift(call);
  }
}

Expr ValueLifter::compute(const Instruction& instruction, Block& out) {
  bool isArithmetic = instruction.getOpcode() == Instruction::Add ||
                      instruction.getOpcode() == Instruction::Sub ||
                      instruction.getOpcode() == Instruction::Mul;
  if ((!isArithmetic && instruction.hasPoisonGeneratingAnnotations()) ||
      (llvm::isa<llvm::FPMathOperator>(instruction) && instruction.getFastMathFlags().any()))
    cannotLift(instruction, "has a flag that is not modelled");
  if (Expr whole = integerOperationOf(instruction, *this)) return whole;
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) return intrinsic(*call);
  if (const auto* compare = llvm::dyn_cast<llvm::CmpInst>(&instruction))
    return comparison(*compare);
  if (const auto* convert = llvm::dyn_cast<llvm::CastInst>(&instruction))
    return conversion(*convert);

  auto operand = [&](unsigned i) { return instruction.getOperand(i); };
  auto ofKind = [&](Op op, Type::Kind kind) {
    return apply(op, {as(kind, operand(0)), as(kind, operand(1))});
  };
  auto alike = [&](Op op) { return ofKind(op, of(operand(0)).type().kind); };
  // C widens two bools before it combines them.
  auto bitwise = [&](Op op) {
    Expr a = of(operand(0));
    Expr b = of(operand(1));
    bool ofBools = a.is(Op::Cast) && b.is(Op::Cast) && a[0].type().isBool() && b[0].type().isBool();
    return ofBools ? cast(a.type(), apply(op, {a[0], b[0]})) : alike(op);
  };
  switch (instruction.getOpcode()) {
  case Instruction::Add: return arithmetic(Op::Add, instruction);
  case Instruction::Sub: return arithmetic(Op::Sub, instruction);
  case Instruction::Mul: return arithmetic(Op::Mul, instruction);
  case Instruction::SDiv: return division(Op::TruncDiv, instruction, out);
  case Instruction::SRem: return division(Op::TruncRem, instruction, out);
  case Instruction::UDiv: return division(Op::Div, instruction, out);
  case Instruction::URem: return division(Op::Mod, instruction, out);
  case Instruction::Shl: return ofKind(Op::Shl, Type::UInt);
  case Instruction::LShr: return ofKind(Op::Shr, Type::UInt);
  case Instruction::AShr: return ofKind(Op::Shr, Type::Int);
  case Instruction::And: return bitwise(Op::And);
  case Instruction::Or: return bitwise(Op::Or);
  case Instruction::Xor: return bitwise(Op::Xor);
  case Instruction::FAdd: return alike(Op::Add);
  case Instruction::FSub: return alike(Op::Sub);
  case Instruction::FMul: return alike(Op::Mul);
  case Instruction::FDiv: return alike(Op::Div);
  case Instruction::FNeg: return apply(Op::Neg, {of(operand(0))});
  // A frozen value stays flawed here, which only makes the lifted code less defined.
  case Instruction::Freeze: return of(operand(0));
  case Instruction::Select: {
    Type::Kind kind = of(operand(llvm::isa<llvm::Constant>(operand(2)) ? 1 : 2)).type().kind;
    return select(broadcast(of(operand(0)), typeOf(&instruction).lanes), as(kind, operand(1)),
                  as(kind, operand(2)));
  }
  case Instruction::ShuffleVector: {
    llvm::Value* each = nullptr;
    bool isSplat =
        pm::match(operand(0), pm::m_InsertElt(pm::m_Value(), pm::m_Value(each), pm::m_ZeroInt())) &&
        llvm::all_of(llvm::cast<llvm::ShuffleVectorInst>(instruction).getShuffleMask(),
                     [](int lane) { return lane == 0; });
    if (!isSplat) cannotLift(instruction);
    return broadcast(of(each), typeOf(&instruction).lanes);
  }
  default: cannotLift(instruction);
  }
}

} // namespace plumb::internal
