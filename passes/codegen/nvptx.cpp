#include "passes/codegen/nvptx.h"

#include "ir/abi.h"
#include "ir/kernel.h"
#include "ir/limits.h"
#include "passes/codegen/function_emitter.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

#include <cmath>
#include <numbers>

namespace plumb::internal {
namespace {

namespace Intrinsic = llvm::Intrinsic;
using llvm::Value;

/// Both functions are within a few units in the last place of a double.
class MathExpander {
public:
  explicit MathExpander(llvm::Instruction* before) : builder(before) {}

  /// 2^k * e^r, with r small enough for a Taylor series.
  Value* exp(Value* x) {
    x = builder.CreateSelect(
        builder.CreateFCmpOGT(x, number(720)), number(720),
        builder.CreateSelect(builder.CreateFCmpOLT(x, number(-760)), number(-760), x));
    Value* k = builder.CreateUnaryIntrinsic(
        Intrinsic::floor,
        builder.CreateFAdd(builder.CreateFMul(x, number(std::numbers::log2e)), number(0.5)));
    Value* r = builder.CreateFSub(builder.CreateFSub(x, builder.CreateFMul(k, number(ln2High))),
                                  builder.CreateFMul(k, number(ln2Low)));
    Value* sum = number(1);
    for (int n = 14; n > 0; --n)
      sum = builder.CreateFAdd(number(1),
                               builder.CreateFMul(builder.CreateFMul(sum, number(1.0 / n)), r));
    // In two halves, since 2^k itself may be out of range.
    Value* whole = builder.CreateIntrinsic(builder.getInt64Ty(), Intrinsic::fptosi_sat, {k});
    Value* half = builder.CreateAShr(whole, 1);
    return builder.CreateFMul(builder.CreateFMul(sum, powerOfTwo(half)),
                              powerOfTwo(builder.CreateSub(whole, half)));
  }

  /// k ln 2 + 2 atanh((m - 1) / (m + 1)), with m within a factor of the square root of 2 from 1.
  Value* log(Value* x) {
    Value* isTiny = builder.CreateFCmpOLT(x, number(0x1p-1000));
    Value* bits = builder.CreateBitCast(
        builder.CreateSelect(isTiny, builder.CreateFMul(x, number(0x1p64)), x),
        builder.getInt64Ty());
    Value* exponent = builder.CreateAShr(
        builder.CreateSub(bits, builder.getInt64(std::bit_cast<uint64_t>(std::numbers::sqrt2 / 2))),
        fractionBits);
    Value* m = builder.CreateBitCast(
        builder.CreateSub(bits, builder.CreateShl(exponent, fractionBits)), builder.getDoubleTy());
    Value* k = builder.CreateFSub(builder.CreateSIToFP(exponent, builder.getDoubleTy()),
                                  builder.CreateSelect(isTiny, number(64), number(0)));
    Value* s =
        builder.CreateFDiv(builder.CreateFSub(m, number(1)), builder.CreateFAdd(m, number(1)));
    Value* sum = number(0);
    for (int n = 23; n > 0; n -= 2)
      sum = builder.CreateFAdd(number(2.0 / n), builder.CreateFMul(sum, builder.CreateFMul(s, s)));
    Value* result = builder.CreateFAdd(
        builder.CreateFMul(k, number(ln2High)),
        builder.CreateFAdd(builder.CreateFMul(sum, s), builder.CreateFMul(k, number(ln2Low))));
    result = builder.CreateSelect(builder.CreateFCmpOEQ(x, number(INFINITY)), x, result);
    return builder.CreateSelect(
        builder.CreateFCmpOGT(x, number(0)), result,
        builder.CreateSelect(builder.CreateFCmpOEQ(x, number(0)), number(-INFINITY), number(NAN)));
  }

  llvm::IRBuilder<> builder;

private:
  static constexpr unsigned fractionBits = 52;
  /// The first has few enough bits that its product with any exponent is exact.
  static constexpr double ln2High = 0x1.62e42fee00000p-1, ln2Low = 0x1.a39ef35793c76p-33;

  Value* number(double value) { return llvm::ConstantFP::get(builder.getDoubleTy(), value); }
  Value* powerOfTwo(Value* k) {
    return builder.CreateBitCast(
        builder.CreateShl(builder.CreateAdd(k, builder.getInt64(1023)), fractionBits),
        builder.getDoubleTy());
  }
};

} // namespace

void emitNvptx(const Kernel& kernel, llvm::Module& module, const Bugs& bugs) {
  KernelParts parts = KernelParts::of(kernel).value();
  Builder types(module.getContext());
  std::vector<llvm::Type*> taken;
  for (const Expr& symbol : parts.captured)
    taken.push_back(symbol.is(Op::Buffer) ? types.getPtrTy()
                                          : static_cast<llvm::Type*>(types.getInt64Ty()));
  auto* function = llvm::Function::Create(llvm::FunctionType::get(types.getVoidTy(), taken, false),
                                          llvm::Function::ExternalLinkage, kernel.name, module);
  function->setCallingConv(llvm::CallingConv::PTX_Kernel);
  function->addFnAttr(llvm::Attribute::Convergent);
  // Without it, a thread may be given more registers than a block of this size has room for.
  Wide threads = 1;
  for (const For* loop : parts.threads) threads *= loop->end.asInt().value_or(INT32_MAX);
  function->addFnAttr(abi::mostThreads,
                      toString(std::clamp<Wide>(threads, 1, limits::threadsPerBlock)));

  FunctionEmitter emitter(function, bugs);
  emitter.expressions.isOnDevice = true;
  auto readAxes = [&](const std::vector<const For*>& loops,
                      std::array<Intrinsic::ID, 3> registers) {
    for (size_t axis = 0; axis < loops.size(); ++axis) {
      Value* index = emitter.builder.CreateIntrinsic(registers.at(axis), {});
      ExprEmitter::name(index, loops[axis]->var.name());
      emitter.expressions.symbols[loops[axis]->var] = index;
    }
  };
  readAxes(parts.blocks,
           {Intrinsic::nvvm_read_ptx_sreg_ctaid_x, Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
            Intrinsic::nvvm_read_ptx_sreg_ctaid_z});
  readAxes(parts.threads, {Intrinsic::nvvm_read_ptx_sreg_tid_x, Intrinsic::nvvm_read_ptx_sreg_tid_y,
                           Intrinsic::nvvm_read_ptx_sreg_tid_z});
  if (parts.shared != nullptr) {
    // Its size is given at the launch.
    auto* arena = new llvm::GlobalVariable(
        module, llvm::ArrayType::get(types.getInt8Ty(), 0), false,
        llvm::GlobalValue::ExternalLinkage, nullptr, kernel.name + "_shared", nullptr,
        llvm::GlobalValue::NotThreadLocal, abi::sharedAddressSpace);
    arena->setAlignment(llvm::Align(parts.shared->alignment));
    Value* pointer = emitter.builder.CreateAddrSpaceCast(arena, types.getPtrTy());
    ExprEmitter::name(pointer, parts.shared->buffer.name());
    emitter.expressions.symbols[parts.shared->buffer] = pointer;
  }
  for (unsigned i = 0; i < parts.captured.size(); ++i) {
    const Expr& symbol = parts.captured[i];
    Expr word = symbol.is(Op::Buffer) ? symbol : Expr::variable(symbol.name() + ".word", u64);
    emitter.bind(word, function->getArg(i));
    if (word != symbol)
      emitter.expressions.symbols[symbol] = emitter.expressions.emit(fromWord(symbol.type(), word));
  }
  emitter.emit(*parts.body);
  emitter.emitReturn();
}

void expandMathFunctions(llvm::Module& module) {
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
      if (call == nullptr ||
          (call->getIntrinsicID() != Intrinsic::exp && call->getIntrinsicID() != Intrinsic::log))
        continue;
      MathExpander expander(call);
      Value* x =
          expander.builder.CreateFPCast(call->getArgOperand(0), expander.builder.getDoubleTy());
      call->replaceAllUsesWith(expander.builder.CreateFPCast(
          call->getIntrinsicID() == Intrinsic::exp ? expander.exp(x) : expander.log(x),
          call->getType()));
      call->eraseFromParent();
    }
}

} // namespace plumb::internal
