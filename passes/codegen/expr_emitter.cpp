#include "passes/codegen/expr_emitter.h"

#include "ir/abi.h"
#include "ir/build.h"
#include "ir/error.h"
#include "ir/lang/fixed_point.h"
#include "ir/prefetch.h"
#include "ir/semantics.h"
#include "ir/typing.h"
#include "ir/walk.h"
#include "passes/codegen/atomic_update.h"
#include "passes/codegen/by_floats.h"

#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>
#include <bit>

namespace plumb::internal {
namespace {

namespace Intrinsic = llvm::Intrinsic;
using llvm::ConstantInt;
using llvm::Value;

std::optional<int64_t> uniformConstant(const Expr& e) {
  return (e.is(Op::Broadcast) ? e[0] : e).asInt();
}

[[noreturn]] void notEmittable(const Expr& e) {
  throw std::logic_error(concat("no code for '", spelling(e.op()), "'"));
}

} // namespace

llvm::Type* ExprEmitter::typeOf(Type type) {
  llvm::Type* element = builder.getIntNTy(type.bits);
  if (type.isFloat()) element = type.bits == 32 ? builder.getFloatTy() : builder.getDoubleTy();
  return type.isVector() ? llvm::FixedVectorType::get(element, type.lanes) : element;
}

void ExprEmitter::name(Value* value, const std::string& text) {
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr || instruction->hasMetadata(abi::nameHint)) return;
  llvm::LLVMContext& context = value->getContext();
  instruction->setName(text);
  instruction->setMetadata(abi::nameHint,
                           llvm::MDNode::get(context, llvm::MDString::get(context, text)));
}

void ExprEmitter::bind(const Let& let) {
  // The arguments say: to be read, into every level of cache, as data.
  if (isPrefetch(let.value))
    builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::prefetch,
                            {placeOf(let.value).pointer, builder.getInt32(0), builder.getInt32(3),
                             builder.getInt32(1)});
  Value* value = emit(isPrefetch(let.value) ? constant(let.var.type(), 0) : let.value);
  name(value, let.var.name());
  symbols[let.var] = value;
  indexArithmetic.bind(let);
  lets[let.var] = let.value;
}

Value* ExprEmitter::emit(const Expr& e) {
  if (e.isSymbol()) return symbols.at(e);
  if (auto found = emitted.find(e); found != emitted.end()) return found->second;
  Value* value = compute(e);
  return emitted[e] = value;
}

Value* ExprEmitter::splat(Value* value, int lanes) {
  if (auto* known = llvm::dyn_cast<llvm::Constant>(value))
    return llvm::ConstantVector::getSplat(llvm::ElementCount::getFixed(lanes), known);
  return builder.CreateVectorSplat(lanes, value);
}

/// LLVM forgets that a sum cannot overflow when it regroups it, and then extends it on every trip.
Expr ExprEmitter::widened(const Expr& e) {
  if (isOnDevice || !e.is(Op::Cast) || e.type() != i64 || e[0].type() != i32 ||
      !indexArithmetic.includes(e[0]))
    return {};
  const Expr& sum = lets.contains(e[0]) ? lets.at(e[0]) : e[0];
  bool isLinear = sum.is(Op::Add) || sum.is(Op::Sub) || (sum.is(Op::Mul) && sum[1].is(Op::Const));
  return isLinear ? apply(sum.op(), {cast(i64, sum[0]), cast(i64, sum[1])}) : Expr();
}

Expr ExprEmitter::narrowed(const Expr& e, Type narrow) {
  if (e.is(Op::Cast)) return e[0].type().element() == narrow ? e[0] : Expr();
  if (e.is(Op::Const))
    return narrow.holds(e.asInt().value_or(INT64_MAX)) ? cast(narrow, e) : Expr();
  if (Expr each = e.is(Op::Broadcast) ? narrowed(e[0], narrow) : Expr())
    return broadcast(each, e.type().lanes);
  return lets.contains(e) && !lets.at(e).readsMemory() ? narrowed(lets.at(e), narrow) : Expr();
}

Value* ExprEmitter::saturatingSum(const Expr& e) {
  Type type = e.type().element();
  if (!e.is(Op::Cast) || !e.type().isVector() || !type.isInteger() || type.bits > 16)
    return nullptr;
  Expr sum = e[0];
  while (sum.is(Op::Min) || sum.is(Op::Max)) sum = Expr(sum[0]);
  bool adds = sum.is(Op::Add);
  if ((!adds && !sum.is(Op::Sub)) || !sum.type().isInteger() || sum.type().bits < 2 * type.bits ||
      (!sum.type().isSigned() && (!adds || type.isSigned())) || e != saturatingCast(type, sum))
    return nullptr;
  Expr a = narrowed(sum[0], type);
  Expr b = narrowed(sum[1], type);
  if (!a || !b) return nullptr;
  bool isSigned = type.isSigned() || bugs.has("codegen-saturates-as-signed");
  Value* left = emit(a);
  return builder.CreateBinaryIntrinsic(adds
                                           ? (isSigned ? Intrinsic::sadd_sat : Intrinsic::uadd_sat)
                                           : (isSigned ? Intrinsic::ssub_sat : Intrinsic::usub_sat),
                                       left, emit(b));
}

Value* ExprEmitter::compute(const Expr& e) {
  Type type = e.type();
  if (e.is(Op::Const) && type.isFloat())
    return llvm::ConstantFP::get(typeOf(type), toFloat(type, e.bits()));
  if (e.is(Op::Const)) return ConstantInt::get(typeOf(type), e.bits(), type.isSigned());
  if (e.is(Op::Load)) return load(e);
  if (e.is(Op::PoisonIf)) return emit(e[1]);
  if (Expr wide = widened(e)) return emit(wide);
  if (Value* saturated = saturatingSum(e)) return saturated;
  Value* a = emit(e[0]);
  Value* b = e.operands().size() > 1 ? emit(e[1]) : nullptr;
  switch (e.op()) {
  case Op::Address: return builder.CreatePtrToInt(a, builder.getInt64Ty());
  case Op::Cast: return convert(type, e[0].type(), a);
  case Op::Bitcast: return builder.CreateBitCast(a, typeOf(type));
  case Op::Select: return builder.CreateSelect(a, b, emit(e[2]));
  case Op::Broadcast: return splat(a, type.lanes);
  case Op::Ramp: {
    std::vector<llvm::Constant*> lanes;
    lanes.reserve(type.lanes);
    for (int lane = 0; lane < type.lanes; ++lane)
      lanes.push_back(
          ConstantInt::get(a->getContext(), llvm::APInt(64, lane).zextOrTrunc(type.bits)));
    Value* steps = llvm::ConstantVector::get(lanes);
    if (!e[1].isInt(1))
      steps =
          builder.CreateMul(splat(b, type.lanes), steps, "", false, indexArithmetic.includes(e));
    return builder.CreateAdd(splat(a, type.lanes), steps, "", false, indexArithmetic.includes(e));
  }
  default: return e[0].type().isFloat() ? onFloats(e, a, b) : onIntegers(e, a, b);
  }
}

Value* ExprEmitter::convert(Type to, Type from, Value* value) {
  llvm::Type* type = typeOf(to);
  if (to.isBool())
    return from.isFloat()
               ? builder.CreateFCmpUNE(value, llvm::Constant::getNullValue(value->getType()))
               : builder.CreateIsNotNull(value);
  if (from.isFloat() && to.isFloat()) return builder.CreateFPCast(value, type);
  if (Value* saturated = from.isFloat() ? saturateVector(builder, value, to, bugs) : nullptr)
    return saturated;
  if (from.isFloat())
    return builder.CreateIntrinsic(
        type, to.isSigned() ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat, {value});
  if (to.isFloat())
    return from.isSigned() ? builder.CreateSIToFP(value, type) : builder.CreateUIToFP(value, type);
  return builder.CreateIntCast(value, type, from.isSigned());
}

Value* ExprEmitter::onFloats(const Expr& e, Value* a, Value* b) {
  switch (e.op()) {
  case Op::Add: return builder.CreateFAdd(a, b);
  case Op::Sub: return builder.CreateFSub(a, b);
  case Op::Mul: return builder.CreateFMul(a, b);
  case Op::Div: return builder.CreateFDiv(a, b);
  case Op::Mod:
    return builder.CreateFSub(
        a, builder.CreateFMul(
               b, builder.CreateUnaryIntrinsic(Intrinsic::floor, builder.CreateFDiv(a, b))));
  case Op::Min: return builder.CreateSelect(builder.CreateFCmpOLT(a, b), a, b);
  case Op::Max: return builder.CreateSelect(builder.CreateFCmpOLT(b, a), a, b);
  case Op::Eq: return builder.CreateFCmpOEQ(a, b);
  case Op::Ne: return builder.CreateFCmpUNE(a, b);
  case Op::Lt: return builder.CreateFCmpOLT(a, b);
  case Op::Le: return builder.CreateFCmpOLE(a, b);
  case Op::Neg: return builder.CreateFNeg(a);
  case Op::Abs: return builder.CreateUnaryIntrinsic(Intrinsic::fabs, a);
  case Op::Sqrt: return builder.CreateUnaryIntrinsic(Intrinsic::sqrt, a);
  case Op::Floor: return builder.CreateUnaryIntrinsic(Intrinsic::floor, a);
  case Op::Ceil: return builder.CreateUnaryIntrinsic(Intrinsic::ceil, a);
  case Op::Exp: return builder.CreateUnaryIntrinsic(Intrinsic::exp, a);
  case Op::Log: return builder.CreateUnaryIntrinsic(Intrinsic::log, a);
  case Op::Sin: return builder.CreateUnaryIntrinsic(Intrinsic::sin, a);
  case Op::Cos: return builder.CreateUnaryIntrinsic(Intrinsic::cos, a);
  case Op::Tan: return builder.CreateUnaryIntrinsic(Intrinsic::tan, a);
  case Op::Asin: return builder.CreateUnaryIntrinsic(Intrinsic::asin, a);
  case Op::Acos: return builder.CreateUnaryIntrinsic(Intrinsic::acos, a);
  case Op::Atan: return builder.CreateUnaryIntrinsic(Intrinsic::atan, a);
  case Op::Sinh: return builder.CreateUnaryIntrinsic(Intrinsic::sinh, a);
  case Op::Cosh: return builder.CreateUnaryIntrinsic(Intrinsic::cosh, a);
  case Op::Tanh: return builder.CreateUnaryIntrinsic(Intrinsic::tanh, a);
  case Op::Atan2: return builder.CreateBinaryIntrinsic(Intrinsic::atan2, a, b);
  case Op::Pow: return builder.CreateBinaryIntrinsic(Intrinsic::pow, a, b);
  default: notEmittable(e);
  }
}

Value* ExprEmitter::onIntegers(const Expr& e, Value* a, Value* b) {
  bool isSigned = e[0].type().isSigned();
  switch (e.op()) {
  case Op::Add: return builder.CreateAdd(a, b, "", false, indexArithmetic.includes(e));
  case Op::Sub: return builder.CreateSub(a, b, "", false, indexArithmetic.includes(e));
  case Op::Mul: return builder.CreateMul(a, b, "", false, indexArithmetic.includes(e));
  case Op::Div:
  case Op::Mod:
  case Op::TruncDiv:
  case Op::TruncRem: return divide(e, a, b);
  case Op::Min:
    return builder.CreateBinaryIntrinsic(isSigned ? Intrinsic::smin : Intrinsic::umin, a, b);
  case Op::Max:
    return builder.CreateBinaryIntrinsic(isSigned ? Intrinsic::smax : Intrinsic::umax, a, b);
  case Op::And: return builder.CreateAnd(a, b);
  case Op::Or: return builder.CreateOr(a, b);
  case Op::Xor: return builder.CreateXor(a, b);
  case Op::Not: return builder.CreateNot(a);
  case Op::Shl: return builder.CreateShl(a, b);
  case Op::Shr: return isSigned ? builder.CreateAShr(a, b) : builder.CreateLShr(a, b);
  case Op::Eq: return builder.CreateICmpEQ(a, b);
  case Op::Ne: return builder.CreateICmpNE(a, b);
  case Op::Lt: return isSigned ? builder.CreateICmpSLT(a, b) : builder.CreateICmpULT(a, b);
  case Op::Le: return isSigned ? builder.CreateICmpSLE(a, b) : builder.CreateICmpULE(a, b);
  case Op::Abs: return builder.CreateBinaryIntrinsic(Intrinsic::abs, a, builder.getFalse());
  default: notEmittable(e);
  }
}

/// LLVM's division is undefined for a divisor of 0, and for MIN / -1, so those divide by 1 instead.
Value* ExprEmitter::divide(const Expr& e, Value* a, Value* b) {
  auto number = [&](int64_t n) { return ConstantInt::getSigned(a->getType(), n); };
  bool isSigned = e.type().isSigned();
  bool quotient = e.is(Op::Div) || e.is(Op::TruncDiv);
  auto byNonZero = [&](Value* divisor, bool positive) {
    if (Value* whole = e.is(Op::Div) && !positive
                           ? divideVectors(builder, a, divisor, e.type(), bugs)
                           : nullptr)
      return whole;
    if (isSigned) return divideSigned(e, a, divisor, positive);
    return quotient ? builder.CreateUDiv(a, divisor) : builder.CreateURem(a, divisor);
  };
  if (uniformConstant(e[1]).value_or(0) > 0) return byNonZero(b, true);
  // A tail's junk may be a divisor, and must be one value throughout.
  b = builder.CreateFreeze(b);
  Value* isZero = builder.CreateICmpEQ(b, number(0));
  Value* isMinusOne = isSigned ? builder.CreateICmpEQ(b, number(-1)) : nullptr;
  Value* result = byNonZero(
      builder.CreateSelect(isSigned ? builder.CreateOr(isZero, isMinusOne) : isZero, number(1), b),
      false);
  if (!quotient) return result;
  if (isSigned) result = builder.CreateSelect(isMinusOne, builder.CreateNeg(a), result);
  return builder.CreateSelect(isZero, number(0), result);
}

Value* ExprEmitter::divideSigned(const Expr& e, Value* a, Value* b, bool positive) {
  if (e.is(Op::TruncDiv) || (e.is(Op::Div) && bugs.has("codegen-truncating-division")))
    return builder.CreateSDiv(a, b);
  if (e.is(Op::TruncRem)) return builder.CreateSRem(a, b);
  if (auto divisor = uint64_t(uniformConstant(e[1]).value_or(0));
      positive && std::has_single_bit(divisor))
    return e.is(Op::Div) ? builder.CreateAShr(a, std::countr_zero(divisor))
                         : builder.CreateAnd(a, divisor - 1);
  // Where the truncated remainder is negative, the Euclidean result is one step further on.
  bool exact = e.type().isExact();
  Value* remainder = builder.CreateSRem(a, b);
  Value* step = builder.CreateZExt(builder.CreateIsNeg(remainder), a->getType());
  if (e.is(Op::Div)) {
    if (!positive)
      step = builder.CreateSelect(builder.CreateIsNeg(b), builder.CreateNeg(step, "", exact), step);
    return builder.CreateSub(builder.CreateSDiv(a, b), step, "", false, exact);
  }
  if (positive)
    return builder.CreateAdd(remainder, builder.CreateMul(step, b, "", false, exact), "", false,
                             exact);
  Value* lowered = builder.CreateSub(remainder, b);
  Value* raised = builder.CreateAdd(remainder, b);
  return builder.CreateSelect(builder.CreateIsNeg(remainder),
                              builder.CreateSelect(builder.CreateIsNeg(b), lowered, raised),
                              remainder);
}

ExprEmitter::Place ExprEmitter::placeOf(const Expr& access) {
  Type type = access.type();
  Type stored = type.isFloat() ? type : Type{Type::UInt, uint8_t(8 * type.bytes()), type.lanes};
  const Expr& index = access.indices()[0];
  bool dense = index.is(Op::Ramp) && index[1].isInt(1);
  Value* mask = uniformConstant(access.mask()) == 1 ? nullptr : emit(access.mask());
  Value* pointer = builder.CreateGEP(typeOf(stored.element()), symbols.at(access.accessed()),
                                     emit(dense ? index[0] : index));
  // A gather's alignment speaks of every lane.
  int alignment =
      dense || !type.isVector() ? access.alignment() : std::min(access.alignment(), type.bytes());
  return {pointer, mask, typeOf(stored), llvm::Align(alignment)};
}

Value* ExprEmitter::load(const Expr& access) {
  if (Value* shuffled = loadByShuffle(access)) return shuffled;
  if (Value* either = loadClamped(access)) return either;
  if (Value* gathered = loadByLanes(access)) return gathered;
  auto [pointer, mask, stored, alignment] = placeOf(access);
  Value* value = nullptr;
  if (pointer->getType()->isVectorTy()) {
    value = builder.CreateMaskedGather(stored, pointer, alignment, mask);
  } else if (mask == nullptr) {
    value = builder.CreateAlignedLoad(stored, pointer, alignment);
  } else if (stored->isVectorTy()) {
    value = builder.CreateMaskedLoad(stored, pointer, alignment, mask);
  } else {
    // One lane, which spares a branch.
    auto oneLane = [](llvm::Type* type) { return llvm::FixedVectorType::get(type, 1); };
    value = builder.CreateMaskedLoad(oneLane(stored), pointer, alignment,
                                     builder.CreateBitCast(mask, oneLane(mask->getType())));
    value = builder.CreateBitCast(value, stored);
  }
  return access.type().isFloat() ? value : builder.CreateTrunc(value, typeOf(access.type()));
}

void ExprEmitter::update(const Store& atomic) {
  AtomicUpdate update = AtomicUpdate::of(atomic).value();
  Place place = placeOf(atomic.target);
  // The end of a parallel loop orders it with all that is not atomic.
  builder.CreateAtomicRMW(update.operation, place.pointer, emit(update.operand), place.alignment,
                          llvm::AtomicOrdering::Monotonic);
}

void ExprEmitter::store(const Expr& target, const Expr& source) {
  llvm::SaveAndRestore reduction(accumulates, mentions(source, target.accessed()));
  if (storeByLanes(target, source)) return;
  auto [pointer, mask, stored, alignment] = placeOf(target);
  Value* value = source.type().isFloat()
                     ? emit(source)
                     : builder.CreateIntCast(emit(source), stored, source.type().isSigned());
  if (pointer->getType()->isVectorTy()) {
    builder.CreateMaskedScatter(value, pointer, alignment, mask);
  } else if (mask == nullptr) {
    builder.CreateAlignedStore(value, pointer, alignment);
  } else {
    auto asVector = [&](Value* v) {
      return v->getType()->isVectorTy()
                 ? v
                 : builder.CreateBitCast(v, llvm::FixedVectorType::get(v->getType(), 1));
    };
    Value* lanes = asVector(value);
    builder.CreateMaskedStore(lanes, pointer, alignment, asVector(mask));
  }
}

} // namespace plumb::internal
