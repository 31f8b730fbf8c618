#include "bridges/llvm/idioms.h"

#include "ir/build.h"

#include <llvm/IR/PatternMatch.h>

namespace plumb::internal {
namespace {

using namespace llvm::PatternMatch;
using llvm::CmpInst;
using llvm::Value;

template <class A, class B> auto isLess(const A& a, const B& b) {
  return m_SpecificFCmp(CmpInst::FCMP_OLT, a, b);
}

template <class A> auto isNegative(const A& a) {
  return m_SpecificICmp(CmpInst::ICMP_SLT, a, m_ZeroInt());
}

/// The `x` that is raised to the least value of `type`, with a NaN taken as 0; or null.
Value* raisedTo(Value* raised, Type type) {
  Value* x = nullptr;
  auto least = m_SpecificFP(double(type.min()));
  if (!match(raised, m_Select(isLess(least, m_Value(x)), m_Deferred(x), least))) return nullptr;
  // A NaN is not above the least value, which for these is 0.
  if (!type.isSigned()) return x;
  Value* original = nullptr;
  auto isNumber = m_SpecificFCmp(CmpInst::FCMP_OEQ, m_Value(original), m_Deferred(original));
  return match(x, m_Select(isNumber, m_Deferred(original), m_PosZeroFP())) ? original : nullptr;
}

Expr saturationOf(const llvm::Instruction& last, ValueLifter& values) {
  Value* raised = nullptr;
  if (match(&last, m_Select(isLess(m_Value(raised), m_SpecificFP(0x1p31)),
                            m_FPToSI(m_Deferred(raised)), m_SpecificInt(INT32_MAX))) &&
      last.getType()->isIntOrIntVectorTy(32))
    if (Value* x = raisedTo(raised, i32)) return cast(i32, values.of(x));
  if (!llvm::isa<llvm::TruncInst>(last) || last.getType()->getScalarSizeInBits() > 16 ||
      !last.getOperand(0)->getType()->isIntOrIntVectorTy(32) || ValueLifter::typeOf(&last).isBool())
    return {};
  for (Type::Kind kind : {Type::UInt, Type::Int}) {
    Type type = ValueLifter::typeOf(&last).element().withKind(kind);
    auto most = m_SpecificFP(double(type.max()));
    if (match(last.getOperand(0),
              m_FPToSI(m_Select(isLess(m_Value(raised), most), m_Deferred(raised), most))))
      if (Value* x = raisedTo(raised, type)) return cast(type, values.of(x));
  }
  return {};
}

/// If `a / b` is not whole, it is at least `1 / |b|` from a whole number: more than `1 / (|a| +
/// |b|)` of its size. With two more bits than the integers have, rounding cannot bridge that.
Expr quotientOf(const llvm::Instruction& last, ValueLifter& values) {
  Value* a = nullptr;
  Value* b = nullptr;
  Value* quotient = nullptr;
  bool isUnsigned = match(&last, m_FPToUI(m_Value(quotient))) &&
                    match(quotient, m_FDiv(m_UIToFP(m_Value(a)), m_UIToFP(m_Value(b))));
  bool isSigned =
      match(&last, m_FPToSI(m_Select(isNegative(m_Value(b)),
                                     m_Intrinsic<llvm::Intrinsic::ceil>(m_Value(quotient)),
                                     m_Intrinsic<llvm::Intrinsic::floor>(m_Deferred(quotient))))) &&
      match(quotient, m_FDiv(m_SIToFP(m_Value(a)), m_SIToFP(m_Specific(b))));
  if ((!isUnsigned && !isSigned) || a->getType() != last.getType() ||
      b->getType() != last.getType() || !isSafeDivisor(b, isSigned) ||
      quotient->getType()->getFPMantissaWidth() < int(last.getType()->getScalarSizeInBits()) + 2)
    return {};
  return isSigned ? values.asSigned(a) / values.asSigned(b)
                  : values.asUnsigned(a) / values.asUnsigned(b);
}

/// What a safe divisor is, except where it has been replaced by 1.
const Value* unguarded(const Value* divisor) {
  const auto* guard = llvm::dyn_cast<llvm::SelectInst>(divisor);
  return guard != nullptr ? guard->getFalseValue() : divisor;
}

/// Where the truncated remainder is negative, the Euclidean result is one step further on.
Expr euclideanOf(const llvm::Instruction& last, ValueLifter& values) {
  Value* a = nullptr;
  Value* b = nullptr;
  Value* remainder = nullptr;
  Value* step = nullptr;
  auto truncated = m_CombineAnd(m_SRem(m_Value(a), m_Value(b)), m_Value(remainder));
  bool isRemainder = match(&last, m_Select(isNegative(truncated),
                                           m_Select(isNegative(m_Deferred(b)),
                                                    m_Sub(m_Deferred(remainder), m_Deferred(b)),
                                                    m_Add(m_Deferred(remainder), m_Deferred(b))),
                                           m_Deferred(remainder)));
  bool isQuotient =
      !isRemainder &&
      match(&last,
            m_Sub(m_SDiv(m_Value(a), m_Value(b)),
                  m_Select(isNegative(m_Deferred(b)), m_Neg(m_Value(step)), m_Deferred(step)))) &&
      match(step, m_ZExt(isNegative(m_SRem(m_Specific(a), m_Specific(b)))));
  if ((!isRemainder && (!isQuotient || last.hasNoUnsignedWrap())) || !isSafeDivisor(b, true))
    return {};
  // Every remainder by 0, 1 or -1 is 0.
  return isQuotient ? values.asSigned(a) / values.asSigned(b)
                    : values.asSigned(a) % values.asSigned(unguarded(b));
}

template <class A, class B> auto equals(const A& a, const B& b) {
  return m_SpecificICmp(CmpInst::ICMP_EQ, a, b);
}

/// A quotient by a safe divisor, with the cases in which that is not `b` put right, is one by `b`.
Expr guardedQuotientOf(const llvm::Instruction& last, ValueLifter& values) {
  Value* a = nullptr;
  Value* b = nullptr;
  Value* rest = nullptr;
  if (match(&last, m_URem(m_Value(a), m_Value(b))) && isSafeDivisor(b, false))
    return values.asUnsigned(a) % values.asUnsigned(unguarded(b));
  if (!match(&last, m_Select(equals(m_Value(b), m_ZeroInt()), m_ZeroInt(), m_Value(rest))) ||
      b->getType() != last.getType() || llvm::isa<llvm::Constant>(b))
    return {};
  Value* ordinary = nullptr;
  bool isSigned = match(
      rest, m_Select(equals(m_Specific(b), m_AllOnes()), m_Neg(m_Value(a)), m_Value(ordinary)));
  Expr quotient = values.of(isSigned ? ordinary : rest);
  auto read = [&](const Value* v) { return isSigned ? values.asSigned(v) : values.asUnsigned(v); };
  if (!quotient.is(Op::Div) || (isSigned && quotient[0] != read(a))) return {};
  for (const Value* guarded : b->users())
    if (isSafeDivisor(guarded, isSigned) && unguarded(guarded) == b &&
        values.known.contains(guarded) && quotient[1] == read(guarded))
      return quotient[0] / read(b);
  return {};
}

/// As OpenCL C writes it, with `?:` for each case.
Expr conditionalDivisionOf(const llvm::Instruction& last, ValueLifter& values) {
  Value* a = nullptr;
  Value* b = nullptr;
  Value* rest = nullptr;
  if (!match(&last, m_Select(equals(m_Value(b), m_ZeroInt()), m_ZeroInt(), m_Value(rest))))
    return {};
  if (match(rest, m_UDiv(m_Value(a), m_Specific(b))))
    return values.asUnsigned(a) / values.asUnsigned(b);
  if (match(rest, m_URem(m_Value(a), m_Specific(b))))
    return values.asUnsigned(a) % values.asUnsigned(b);
  Value* byMinusOne = nullptr;
  Value* stepped = nullptr;
  Value* truncated = nullptr;
  if (!match(rest, m_Select(equals(m_Specific(b), m_AllOnes()), m_Value(byMinusOne),
                            m_Select(isNegative(m_SRem(m_Value(a), m_Specific(b))),
                                     m_Value(stepped), m_Value(truncated)))))
    return {};
  auto divisor = m_Specific(b);
  auto quotient = m_SDiv(m_Specific(a), divisor);
  auto remainder = m_SRem(m_Specific(a), divisor);
  if (match(byMinusOne, m_Neg(m_Specific(a))) && match(truncated, quotient) &&
      match(stepped, m_Add(quotient, m_Select(isNegative(divisor), m_One(), m_AllOnes()))))
    return values.asSigned(a) / values.asSigned(b);
  if (match(byMinusOne, m_ZeroInt()) && match(truncated, remainder) &&
      match(stepped,
            m_Select(isNegative(divisor), m_Sub(remainder, divisor), m_Add(remainder, divisor))))
    return values.asSigned(a) % values.asSigned(b);
  return {};
}

} // namespace

Expr integerOperationOf(const llvm::Instruction& last, ValueLifter& values) {
  for (auto idiom :
       {saturationOf, quotientOf, euclideanOf, guardedQuotientOf, conditionalDivisionOf})
    if (Expr operation = idiom(last, values)) return operation;
  return {};
}

} // namespace plumb::internal
