#include "passes/codegen/by_floats.h"

namespace plumb::internal {

using llvm::Value;

Value* saturateVector(Builder& builder, Value* value, Type to, const Bugs& bugs) {
  if (!to.isVector() || (to.bits != 8 && to.bits != 16 && to.element() != i32)) return nullptr;
  auto number = [&](Wide n) { return llvm::ConstantFP::get(value->getType(), double(n)); };
  llvm::Type* words = value->getType()->getWithNewType(builder.getInt32Ty());
  if (to.isSigned())
    value = builder.CreateSelect(builder.CreateFCmpOEQ(value, value), value, number(0));
  value =
      builder.CreateSelect(builder.CreateFCmpOLT(number(to.min()), value), value, number(to.min()));
  if (to.bits == 32) {
    Value* fits = builder.CreateFCmpOLT(value, number(to.max() + 1));
    return builder.CreateSelect(fits, builder.CreateFPToSI(value, words),
                                llvm::ConstantInt::get(words, INT32_MAX));
  }
  Value* most = number(to.max() + (bugs.has("codegen-saturates-too-high") ? 1 : 0));
  value = builder.CreateSelect(builder.CreateFCmpOLT(value, most), value, most);
  return builder.CreateTrunc(builder.CreateFPToSI(value, words),
                             words->getWithNewBitWidth(to.bits));
}

Value* divideVectors(Builder& builder, Value* a, Value* b, Type type, const Bugs& bugs) {
  if (!type.isVector() || type.bits > 32) return nullptr;
  llvm::Type* floats =
      a->getType()->getWithNewType(type.bits <= 16 ? builder.getFloatTy() : builder.getDoubleTy());
  auto asFloat = [&](Value* v) {
    return type.isSigned() ? builder.CreateSIToFP(v, floats) : builder.CreateUIToFP(v, floats);
  };
  Value* x = asFloat(a);
  Value* y = asFloat(b);
  Value* quotient = builder.CreateFDiv(x, y);
  if (bugs.has("codegen-quotient-rounded"))
    quotient = builder.CreateFAdd(quotient, llvm::ConstantFP::get(floats, 0.5));
  if (!type.isSigned()) return builder.CreateFPToUI(quotient, a->getType());
  Value* isNegative = builder.CreateIsNeg(b);
  Value* up = builder.CreateUnaryIntrinsic(llvm::Intrinsic::ceil, quotient);
  Value* down = builder.CreateUnaryIntrinsic(llvm::Intrinsic::floor, quotient);
  return builder.CreateFPToSI(builder.CreateSelect(isNegative, up, down), a->getType());
}

} // namespace plumb::internal
