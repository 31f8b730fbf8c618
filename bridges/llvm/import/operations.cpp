// The instructions that only compute.

#include "bridges/llvm/import/importer.h"
#include "ir/overflow.h"
#include "ir/semantics.h"

#include <llvm/IR/Operator.h>

namespace plumb::internal {
namespace {

using llvm::CmpInst;
using llvm::dyn_cast;
using llvm::isa;
using Opcode = llvm::Instruction;

Expr isNegative(const Expr& e) { return less(withSign(e), constant(withSign(e).type(), 0)); }
Expr isOutside(const Expr& e, Wide least, Wide most) {
  return either(less(e, constant(e.type(), least)), less(constant(e.type(), most), e));
}

/// Whether a left shift loses bits. A product is easier on the solver than a shift back.
Expr shiftOverflows(bool isSigned, const Expr& a, const Expr& amount) {
  Expr value = isSigned ? withSign(a) : a;
  Type type = value.type();
  if (std::optional<int64_t> by = amount.asInt(); by && *by < type.bits)
    return isOutside(value, type.min() >> *by, type.max() >> *by);
  return notEqual(apply(Op::Shr, {cast(type, apply(Op::Shl, {a, amount})), cast(type, amount)}),
                  value);
}

Expr comparedFloats(CmpInst::Predicate predicate, const Expr& a, const Expr& b) {
  switch (predicate) {
  case CmpInst::FCMP_FALSE: return both(boolean(false), equal(a, b));
  case CmpInst::FCMP_OEQ: return equal(a, b);
  case CmpInst::FCMP_OGT: return less(b, a);
  case CmpInst::FCMP_OGE: return atMost(b, a);
  case CmpInst::FCMP_OLT: return less(a, b);
  case CmpInst::FCMP_OLE: return atMost(a, b);
  case CmpInst::FCMP_ONE: return either(less(a, b), less(b, a));
  case CmpInst::FCMP_ORD: return both(equal(a, a), equal(b, b));
  default: return negation(comparedFloats(CmpInst::getInversePredicate(predicate), a, b));
  }
}

} // namespace

Expr overflows(Op op, bool isSigned, const Expr& a, const Expr& b) {
  Expr x = isSigned ? withSign(a) : a;
  Expr y = isSigned ? withSign(b) : b;
  Type type = x.type();
  if (type.bits <= u32.bits) {
    Type wide = op == Op::Mul && !isSigned ? u64 : i64;
    return isOutside(apply(op, {cast(wide, x), cast(wide, y)}), type.min(), type.max());
  }
  if (op != Op::Mul) return wrapsAround(op, x, y);
  if (Wide factor = y.is(Op::Const) ? toInteger(type, y.bits()) : 0; factor > 0)
    return isOutside(x, type.min() / factor, type.max() / factor);
  return isSigned ? productOverflows(x, y) : wrapsAround(op, x, y);
}

Expr LlvmImporter::binary(const Expr& left, const Expr& right) {
  unsigned opcode = current->getOpcode();
  static const std::map<unsigned, Op> plain{{Opcode::FAdd, Op::Add},      {Opcode::FSub, Op::Sub},
                                            {Opcode::FMul, Op::Mul},      {Opcode::FDiv, Op::Div},
                                            {Opcode::FRem, Op::TruncRem}, {Opcode::And, Op::And},
                                            {Opcode::Or, Op::Or},         {Opcode::Xor, Op::Xor}};
  const auto* disjoint = dyn_cast<llvm::PossiblyDisjointInst>(current);
  if (plain.contains(opcode) && (disjoint == nullptr || !disjoint->isDisjoint()))
    return apply(plain.at(opcode), {left, right});

  Expr a = withoutSign(left);
  Expr b = withoutSign(right);
  Expr zero = constant(a.type(), 0);
  Expr value;
  auto unless = [&](const Expr& isPoison) { value = poisonWhere(isPoison, value); };
  switch (opcode) {
  case Opcode::Or:
    value = a + b;
    unless(notEqual(apply(Op::And, {a, b}), zero));
    break;
  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::Mul: {
    Op op = opcode == Opcode::Add ? Op::Add : opcode == Opcode::Sub ? Op::Sub : Op::Mul;
    value = apply(op, {a, b});
    if (current->hasNoSignedWrap()) unless(overflows(op, true, a, b));
    if (current->hasNoUnsignedWrap()) unless(overflows(op, false, a, b));
    break;
  }
  case Opcode::Shl:
    value = apply(Op::Shl, {a, b});
    if (current->hasNoSignedWrap()) unless(shiftOverflows(true, a, b));
    if (current->hasNoUnsignedWrap()) unless(shiftOverflows(false, a, b));
    break;
  case Opcode::LShr:
  case Opcode::AShr:
    value = opcode == Opcode::LShr ? apply(Op::Shr, {a, b})
                                   : withoutSign(apply(Op::Shr, {withSign(a), withSign(b)}));
    if (current->isExact()) unless(notEqual(apply(Op::Shl, {value, b}), a));
    break;
  default: {
    bool isSigned = opcode == Opcode::SDiv || opcode == Opcode::SRem;
    assume(notEqual(b, zero), "it divides by zero");
    if (isSigned)
      assume(select(equal(b, constant(b.type(), -1)),
                    notEqual(a, constant(a.type(), withSign(a).type().min())), boolean(true)),
             "a signed division overflows");
    auto divided = [&](Op ofSigned, Op ofUnsigned) {
      return isSigned ? withoutSign(apply(ofSigned, {withSign(a), withSign(b)}))
                      : apply(ofUnsigned, {a, b});
    };
    value = divided(Op::TruncRem, Op::Mod);
    if (opcode == Opcode::URem || opcode == Opcode::SRem) break;
    Expr remainder = std::exchange(value, divided(Op::TruncDiv, Op::Div));
    if (current->isExact()) unless(notEqual(remainder, zero));
  }
  }
  return truncated(left.type(), value);
}

Expr LlvmImporter::compared(const Expr& a, const Expr& b) {
  CmpInst::Predicate predicate = llvm::cast<CmpInst>(current)->getPredicate();
  const auto* comparison = dyn_cast<llvm::ICmpInst>(current);
  if (comparison == nullptr) return comparedFloats(predicate, a, b);
  Expr x = comparison->isSigned() ? withSign(a) : withoutSign(a);
  Expr y = comparison->isSigned() ? withSign(b) : withoutSign(b);
  if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isGE(predicate)) std::swap(x, y);
  Op op = predicate == CmpInst::ICMP_EQ           ? Op::Eq
          : predicate == CmpInst::ICMP_NE         ? Op::Ne
          : CmpInst::isStrictPredicate(predicate) ? Op::Lt
                                                  : Op::Le;
  return poisonWhere(comparison->hasSameSign() ? notEqual(isNegative(a), isNegative(b))
                                               : boolean(false),
                     apply(op, {x, y}));
}

Expr LlvmImporter::converted(const Expr& a) {
  Type to = scalarOf(current->getType());
  bool mustBePositive = isa<llvm::PossiblyNonNegInst>(current) && current->hasNonNeg();
  switch (current->getOpcode()) {
  case Opcode::Trunc: {
    Expr value = truncated(to, a);
    Type narrow = withSign(value).type();
    if (current->hasNoSignedWrap())
      value = poisonWhere(isOutside(withSign(a), narrow.min(), narrow.max()), value);
    if (current->hasNoUnsignedWrap())
      value = poisonWhere(isOutside(a, 0, 2 * narrow.max() + 1), value);
    return value;
  }
  case Opcode::ZExt:
  case Opcode::UIToFP:
    return poisonWhere(mustBePositive ? isNegative(a) : boolean(false), cast(to, a));
  case Opcode::SExt:
  case Opcode::SIToFP: return cast(to, withSign(a));
  case Opcode::FPTrunc:
  case Opcode::FPExt: return cast(to, a);
  case Opcode::PtrToInt: return truncated(to, a);
  case Opcode::FPToUI:
  case Opcode::FPToSI: {
    Type whole{current->getOpcode() == Opcode::FPToSI ? Type::Int : Type::UInt, to.bits};
    Expr fits = both(atMost(constant(a.type(), whole.min()), apply(Op::Ceil, {a})),
                     less(a, constant(a.type(), whole.max() + 1)));
    return poisonWhere(negation(fits), truncated(to, cast(whole, a)));
  }
  default: refuse(current->getOpcodeName());
  }
}

LlvmImporter::Lanes LlvmImporter::bitcasted() {
  Lanes from = operand(0);
  Type to = scalarOf(current->getType());
  int width = from[0].type().bits;
  if (from[0].type() == to) return from;
  if (width % to.bits != 0 && to.bits % width != 0) refuse("a bitcast that splits lanes unevenly");
  Type plain{Type::UInt, to.bits};
  for (Expr& lane : from)
    lane = lane.type().isFloat() ? bitcast({Type::UInt, uint8_t(width)}, lane) : withoutSign(lane);
  Lanes lanes(laneCountOf(current->getType()));
  for (auto [i, lane] : llvm::enumerate(lanes)) {
    size_t first = i * to.bits / width;
    const Expr& low = from[first];
    lane = cast(plain, apply(Op::Shr, {low, constant(low.type(), Wide(i * to.bits % width))}));
    for (int k = 1; k < to.bits / width; ++k)
      lane = lane + cast(plain, from[first + k]) * constant(plain, Wide{1} << (k * width));
    lane = to.isFloat() ? bitcast(to, lane) : cast(to, lane);
  }
  return lanes;
}

LlvmImporter::Lanes LlvmImporter::rearranged() {
  Lanes lanes = operand(0);
  Expr poison = poisonWhere(boolean(true), constant(lanes[0].type(), 0));
  if (const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(current)) {
    llvm::append_range(lanes, operand(1));
    Lanes chosen(laneCountOf(current->getType()));
    for (auto [lane, i] : llvm::zip(chosen, shuffle->getShuffleMask()))
      lane = i < 0 ? poison : lanes[i];
    return chosen;
  }
  bool inserts = isa<llvm::InsertElementInst>(current);
  Expr index = cast(u64, operand(inserts ? 2 : 1)[0]);
  auto choose = [&](size_t i, const Expr& a, const Expr& b) {
    return index.is(Op::Const) ? (index.bits() == i ? a : b)
                               : select(equal(index, constant(u64, i)), a, b);
  };
  if (!inserts) {
    Expr value = poison;
    for (auto [i, lane] : llvm::enumerate(lanes)) value = choose(i, lane, value);
    return {value};
  }
  Expr isOut = index.is(Op::Const) ? boolean(index.bits() >= lanes.size())
                                   : atMost(constant(u64, lanes.size()), index);
  Expr inserted = operand(1)[0];
  for (auto [i, lane] : llvm::enumerate(lanes))
    lane = poisonWhere(isOut, choose(i, inserted, lane));
  return lanes;
}

LlvmImporter::Lanes LlvmImporter::computed() {
  auto eachLane = [](Lanes a, const Lanes& b, const auto& combine) {
    for (auto [x, y] : llvm::zip(a, b)) x = combine(x, y);
    return a;
  };
  auto numbers = [&](unsigned i) {
    const llvm::Value* value = current->getOperand(i);
    return value->getType()->isPtrOrPtrVectorTy() ? addressesOf(value) : lanesOf(value);
  };
  if (current->isBinaryOp())
    return eachLane(operand(0), operand(1), [&](auto& a, auto& b) { return binary(a, b); });
  if (isa<CmpInst>(current))
    return eachLane(numbers(0), numbers(1), [&](auto& a, auto& b) { return compared(a, b); });
  if (isa<llvm::BitCastInst>(current)) return bitcasted();
  if (isa<llvm::ShuffleVectorInst, llvm::InsertElementInst, llvm::ExtractElementInst>(current))
    return rearranged();
  if (isa<llvm::FreezeInst>(current)) return named(operand(0), Instruction::Freeze);
  if (const auto* field = dyn_cast<llvm::ExtractValueInst>(current);
      field != nullptr && isa<llvm::WithOverflowInst>(field->getAggregateOperand())) {
    Lanes both = operand(0);
    auto first = both.begin() + long(field->getIndices()[0] * both.size() / 2);
    return {first, first + long(both.size() / 2)};
  }
  Lanes lanes;
  if (isa<llvm::SelectInst>(current)) {
    Lanes conditions = operand(0);
    Lanes others = operand(2);
    lanes = operand(1);
    for (auto [i, lane, other] : llvm::enumerate(lanes, others))
      lane = select(conditions[i % conditions.size()], lane, other);
  } else if (current->isCast() || current->getOpcode() == Opcode::FNeg) {
    lanes = numbers(0);
    for (Expr& lane : lanes) lane = current->isCast() ? converted(lane) : apply(Op::Neg, {lane});
  } else {
    refuse(current->getOpcodeName());
  }
  return lanes;
}

LlvmImporter::Lanes LlvmImporter::withFastMath(Lanes lanes) {
  if (!isa<llvm::FPMathOperator>(current)) return lanes;
  llvm::FastMathFlags flags = current->getFastMathFlags();
  unsigned loose = 0;
  for (bool isSet : {flags.allowReassoc(), flags.noSignedZeros(), flags.allowReciprocal(),
                     flags.allowContract(), flags.approxFunc()})
    loose = loose * 2 + (isSet ? 1 : 0);
  result.isLoose |= loose != 0;
  for (Expr& lane : lanes) {
    if (loose == 0 || !lane.type().isFloat()) continue;
    Expr exact = std::exchange(lane, Expr::variable("loose", lane.type()));
    emit({.kind = Instruction::Assign, .variable = lane, .value = exact, .looseness = loose});
  }
  bool onlyChooses = isa<llvm::SelectInst, llvm::PHINode>(current);
  if (!flags.noNaNs() && !flags.noInfs()) return lanes;

  // A select is poison only for the arm that it takes, which is its result.
  std::vector<Lanes> watched{lanes};
  for (const llvm::Value* input : current->operand_values())
    if (!onlyChooses && input->getType()->isFPOrFPVectorTy()) watched.push_back(lanesOf(input));
  for (const Lanes& each : watched)
    for (size_t i = 0; each[0].type().isFloat() && i < each.size(); ++i) {
      Expr& lane = lanes[i % lanes.size()];
      Expr infinity = constantBits(each[i].type(), fromFloat(each[i].type(), INFINITY));
      if (flags.noNaNs()) lane = poisonWhere(notEqual(each[i], each[i]), lane);
      if (flags.noInfs()) lane = poisonWhere(equal(apply(Op::Abs, {each[i]}), infinity), lane);
    }
  return lanes;
}

} // namespace plumb::internal
