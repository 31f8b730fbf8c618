#include "fuzz/llvm/poison.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace plumb::internal {
namespace {

using llvm::Instruction;
using llvm::Value;

/// `plain` is the instruction without its flags.
std::vector<Value*> poisonTests(llvm::IRBuilder<>& builder, Instruction& own, Value* plain) {
  std::vector<Value*> tests;
  if (!own.getType()->isIntOrIntVectorTy() || own.getNumOperands() == 0) return tests;
  Value* a = own.getOperand(0);
  Value* b = own.getOperand(own.getNumOperands() - 1);
  auto differ = [&](Value* x, Value* y) { tests.push_back(builder.CreateICmpNE(x, y)); };
  bool mayWrap = llvm::isa<llvm::OverflowingBinaryOperator, llvm::TruncInst>(own);
  for (bool isSigned : {true, false}) {
    if (!mayWrap || !(isSigned ? own.hasNoSignedWrap() : own.hasNoUnsignedWrap())) continue;
    auto wide = [&](Value* value) {
      return builder.CreateIntCast(value, a->getType()->getExtendedType(), isSigned);
    };
    differ(wide(plain), own.isCast() ? wide(a)
                                     : builder.CreateBinOp(Instruction::BinaryOps(own.getOpcode()),
                                                           wide(a), wide(b)));
  }
  if (own.isShift())
    tests.push_back(builder.CreateICmpUGE(
        b, llvm::ConstantInt::get(b->getType(), b->getType()->getScalarSizeInBits())));
  if (llvm::isa<llvm::PossiblyExactOperator>(own) && own.isExact())
    differ(a, own.isShift() ? builder.CreateShl(plain, b) : builder.CreateMul(plain, b));
  if (auto* join = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&own);
      join != nullptr && join->isDisjoint())
    tests.push_back(builder.CreateIsNotNull(builder.CreateAnd(a, b)));
  if (llvm::isa<llvm::PossiblyNonNegInst>(own) && own.hasNonNeg())
    tests.push_back(builder.CreateIsNeg(a));
  if (auto* test = llvm::dyn_cast<llvm::ICmpInst>(&own);
      test != nullptr && test->hasSameSign() && a->getType()->isIntOrIntVectorTy())
    tests.push_back(builder.CreateIsNeg(builder.CreateXor(a, b)));
  return tests;
}

} // namespace

void makePoisonShow(llvm::Function& function, llvm::GlobalVariable& flag) {
  std::vector<Instruction*> originals;
  for (Instruction& each : llvm::instructions(function))
    if (each.isBinaryOp() || each.isCast() || llvm::isa<llvm::ICmpInst>(each))
      originals.push_back(&each);
  for (Instruction* own : originals) {
    llvm::IRBuilder<> builder(own);
    Instruction* copy = builder.Insert(own->clone());
    copy->dropPoisonGeneratingFlags();
    Value* value = builder.CreateFreeze(copy);
    std::vector<Value*> tests = poisonTests(builder, *own, value);
    for (Value*& test : tests) test = builder.CreateFreeze(test);
    if (!tests.empty()) {
      Value* isPoison = builder.CreateOr(tests);
      value = builder.CreateSelect(isPoison, builder.CreateNot(value), value);
      Value* any = isPoison->getType()->isVectorTy() ? builder.CreateOrReduce(isPoison) : isPoison;
      builder.CreateStore(builder.CreateOr(builder.CreateLoad(builder.getInt8Ty(), &flag),
                                           builder.CreateZExt(any, builder.getInt8Ty())),
                          &flag);
    }
    own->replaceAllUsesWith(value);
    own->eraseFromParent();
  }
}

} // namespace plumb::internal
