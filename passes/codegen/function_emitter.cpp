#include "passes/codegen/function_emitter.h"

#include "ir/abi.h"
#include "ir/build.h"
#include "ir/kernel.h"
#include "ir/limits.h"
#include "ir/walk.h"
#include "runtime/generated_calls.h"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

namespace plumb::internal {
namespace {

using llvm::BasicBlock;
using llvm::Value;

constexpr int64_t largestStackAllocation = 16 << 10;
constexpr int64_t stackBytesPerFunction = 256 << 10;

static_assert(sizeof(PlumbBuffer) <= abi::handleWords * 8);
static_assert(int(TransferKind::DeviceFree) == PlumbDeviceFree && int(Device::Cuda) == PlumbCuda);

} // namespace

FunctionEmitter::FunctionEmitter(llvm::Function* function, const Bugs& bugs)
    : function(function), builder(function->getContext()), expressions(builder, bugs), bugs(bugs) {
  function->addFnAttr(llvm::Attribute::NoUnwind);
  builder.SetInsertPoint(newBlock("entry"));
}

void FunctionEmitter::emitReturn() {
  if (function->getReturnType()->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(builder.getInt32(0));
}

BasicBlock* FunctionEmitter::newBlock(const char* name) {
  return BasicBlock::Create(function->getContext(), name, function);
}

Value* FunctionEmitter::callOrFail(const char* name, std::vector<Value*> arguments, size_t fixed) {
  Value* status = callRuntime(name, builder.getInt32Ty(), std::move(arguments), fixed);
  failUnless(builder.CreateIsNull(status));
  return status;
}

void FunctionEmitter::release(const Allocation& allocation) {
  if (llvm::isa<llvm::AllocaInst>(allocation.pointer))
    builder.CreateLifetimeEnd(allocation.pointer);
  else if (transferred.contains(allocation.buffer))
    callRuntime(abi::freeBuffer, builder.getVoidTy(), {handles.at(allocation.buffer)});
  else
    callRuntime(abi::free, builder.getVoidTy(), {allocation.pointer});
}

void FunctionEmitter::bind(const Expr& symbol, Value* value) {
  value->setName(symbol.name());
  expressions.symbols[symbol] = value;
}

void FunctionEmitter::moveTo(BasicBlock* block) {
  block->moveAfter(builder.GetInsertBlock());
  builder.SetInsertPoint(block);
}

Value* FunctionEmitter::callRuntime(const char* name, llvm::Type* result,
                                    std::vector<Value*> arguments, size_t fixed) {
  std::vector<llvm::Type*> types{builder.getPtrTy()};
  for (size_t i = 0; i < std::min(fixed, arguments.size()); ++i)
    types.push_back(arguments[i]->getType());
  arguments.insert(arguments.begin(), function->getArg(0));
  return builder.CreateCall(function->getParent()->getOrInsertFunction(
                                name, llvm::FunctionType::get(result, types, fixed != SIZE_MAX)),
                            arguments);
}

void FunctionEmitter::failUnless(Value* succeeded, const std::function<void()>& explain) {
  BasicBlock* failed = newBlock("failed");
  BasicBlock* next = newBlock("next");
  builder.CreateCondBr(succeeded, next, failed);
  moveTo(failed);
  if (explain) explain();
  for (const Allocation& allocation : live) release(allocation);
  builder.CreateRet(builder.getInt32(PlumbFailed));
  moveTo(next);
}

void FunctionEmitter::emit(const Block& block) {
  size_t outer = live.size();
  for (std::span rest(block); !rest.empty();) {
    expressions.startStatement();
    size_t taken = hasViews ? 0 : expressions.storeInterleaved(rest);
    if (taken == 0) std::visit([&](const auto& node) { this->emitNode(node); }, rest[0].node);
    rest = rest.subspan(std::max<size_t>(taken, 1));
  }
  for (; live.size() > outer; live.pop_back()) release(live.back());
}

void FunctionEmitter::emitNode(const If& branch) {
  BasicBlock* then = newBlock("then");
  BasicBlock* otherwise = newBlock("else");
  BasicBlock* join = newBlock("join");
  builder.CreateCondBr(expressions.emit(branch.condition), then, otherwise);
  for (auto [start, body] :
       {std::pair(then, &branch.then), std::pair(otherwise, &branch.otherwise)}) {
    moveTo(start);
    emit(*body);
    builder.CreateBr(join);
  }
  moveTo(join);
}

void FunctionEmitter::emitNode(const For& loop) {
  Type type = loop.var.type();
  if (loop.kind == LoopKind::Parallel && i64.holds(type)) {
    emitParallel(loop);
    return;
  }
  Value* begin = expressions.emit(loop.begin);
  Value* end = expressions.emit(loop.end);
  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* header = newBlock("loop");
  BasicBlock* body = newBlock("body");
  BasicBlock* after = newBlock("done");
  builder.CreateBr(header);
  moveTo(header);
  llvm::PHINode* var = builder.CreatePHI(begin->getType(), 2);
  ExprEmitter::name(var, loop.var.name());
  expressions.symbols[loop.var] = var;
  builder.CreateCondBr(type.isSigned() ? builder.CreateICmpSLT(var, end)
                                       : builder.CreateICmpULT(var, end),
                       body, after);
  moveTo(body);
  emit(loop.body);
  var->addIncoming(begin, before);
  var->addIncoming(builder.CreateAdd(var, llvm::ConstantInt::get(var->getType(), 1), "",
                                     !type.isSigned(), type.isSigned()),
                   builder.GetInsertBlock());
  builder.CreateBr(header);
  moveTo(after);
}

/// One trip of a parallel loop. It takes what it captures as arguments, since only those can say
/// that no two buffers overlap, without which LLVM keeps nothing in a register across a store.
llvm::Function* FunctionEmitter::emitTrip(const For& loop, const std::vector<Expr>& captured) {
  std::vector<llvm::Type*> types{builder.getPtrTy(), expressions.typeOf(loop.var.type())};
  for (const Expr& symbol : captured) types.push_back(expressions.symbols.at(symbol)->getType());
  auto* trip = llvm::Function::Create(llvm::FunctionType::get(builder.getInt32Ty(), types, false),
                                      llvm::Function::InternalLinkage,
                                      abi::taskPrefix + loop.var.name(), function->getParent());
  trip->addFnAttr(llvm::Attribute::NoInline);
  FunctionEmitter inner(trip, bugs);
  inner.hasViews = hasViews;
  inner.bind(loop.var, trip->getArg(1));
  ExprSet updated = atomicallyUpdatedIn(loop.body);
  for (unsigned i = 0; i < captured.size(); ++i) {
    inner.bind(captured[i], trip->getArg(i + 2));
    if (captured[i].is(Op::Buffer) && !hasViews && !updated.contains(captured[i]))
      trip->addParamAttr(i + 2, llvm::Attribute::NoAlias);
  }
  inner.emit(loop.body);
  inner.emitReturn();
  return trip;
}

void FunctionEmitter::emitParallel(const For& loop) {
  std::vector<Expr> captured = capturedBy(loop.body, {loop.var});
  std::vector<llvm::Type*> fields;
  fields.reserve(captured.size());
  for (const Expr& symbol : captured) fields.push_back(expressions.symbols.at(symbol)->getType());
  auto* layout = llvm::StructType::get(function->getContext(), fields);
  // The same alignment on both sides, whatever the target's layout turns out to be.
  llvm::Align unaligned(1);

  auto* type = llvm::FunctionType::get(
      builder.getInt32Ty(), {builder.getPtrTy(), builder.getInt64Ty(), builder.getPtrTy()}, false);
  auto* task = llvm::Function::Create(type, llvm::Function::InternalLinkage,
                                      "unpack." + loop.var.name(), function->getParent());
  FunctionEmitter inner(task, bugs);
  std::vector<Value*> arguments{
      task->getArg(0),
      inner.builder.CreateTrunc(task->getArg(1), expressions.typeOf(loop.var.type()))};
  Value* closure = stackSlot(layout, 1);
  for (unsigned i = 0; i < captured.size(); ++i) {
    builder.CreateAlignedStore(expressions.symbols.at(captured[i]),
                               builder.CreateStructGEP(layout, closure, i), unaligned);
    arguments.push_back(inner.builder.CreateAlignedLoad(
        fields[i], inner.builder.CreateStructGEP(layout, task->getArg(2), i), unaligned));
  }
  inner.builder.CreateRet(inner.builder.CreateCall(emitTrip(loop, captured), arguments));

  Value* begin = expressions.emit(cast(i64, loop.begin));
  Value* end = expressions.emit(cast(i64, loop.end));
  ExprEmitter::name(callOrFail(abi::parallelFor, {task, begin, end, closure}), loop.var.name());
}

llvm::AllocaInst* FunctionEmitter::stackSlot(llvm::Type* type, int64_t count) {
  Builder entry(&function->getEntryBlock(), function->getEntryBlock().begin());
  return entry.CreateAlloca(type, entry.getInt64(count));
}

void FunctionEmitter::emitNode(const View& view) {
  Value* pointer = builder.CreateGEP(builder.getInt8Ty(), expressions.symbols.at(view.source),
                                     expressions.emit(view.shift));
  ExprEmitter::name(pointer, view.buffer.name());
  expressions.symbols[view.buffer] = pointer;
}

void FunctionEmitter::emitNode(const Free& free) {
  auto found = std::ranges::find(live, free.buffer, &Allocation::buffer);
  if (found == live.end()) return;
  release(*found);
  live.erase(found);
}

void FunctionEmitter::emitNode(const Require& require) {
  std::vector<Value*> arguments{builder.CreateGlobalString(require.message),
                                builder.getInt32(require.values.size())};
  for (const Expr& value : require.values) arguments.push_back(expressions.emit(cast(i64, value)));
  failUnless(expressions.emit(require.condition),
             [&] { callRuntime(abi::refuse, builder.getVoidTy(), arguments, 2); });
}

Value* FunctionEmitter::allocateOnHeap(const Allocate& allocate) {
  // Floats do not wrap, so they can tell when the true size would.
  Expr estimate = constant(f64, allocate.buffer.type().bytes());
  for (const Expr& extent : allocate.extents)
    estimate = estimate * cast(f64, maximum(extent, constant(extent.type(), 0)));
  if (allocate.extents.size() > 1) callOrFail(abi::checkSize, {expressions.emit(estimate)});

  std::vector<Value*> arguments{expressions.emit(bytesOf(allocate)),
                                builder.getInt64(allocate.alignment)};
  bool hasHandle = transferred.contains(allocate.buffer);
  if (hasHandle) {
    arguments.insert(arguments.begin(),
                     handles[allocate.buffer] = stackSlot(builder.getInt64Ty(), abi::handleWords));
    arguments.push_back(builder.getInt32(allocate.memory == Memory::Device ? 0 : 1));
  }
  Value* pointer =
      callRuntime(hasHandle ? abi::allocateBuffer : abi::allocate, builder.getPtrTy(), arguments);
  if (!hasHandle)
    function->getParent()->getFunction(abi::allocate)->addRetAttr(llvm::Attribute::NoAlias);
  failUnless(builder.CreateIsNotNull(pointer));
  return pointer;
}

void FunctionEmitter::emitNode(const Allocate& allocate) {
  Wide known = allocate.buffer.type().bytes();
  for (const Expr& extent : allocate.extents)
    known =
        std::min<Wide>(known * std::max<int64_t>(extent.asInt().value_or(INT32_MAX), 0), INT32_MAX);
  bool isKernel = function->getReturnType()->isVoidTy();
  bool fits = known <= (allocate.memory == Memory::Stack ? stackBytesPerFunction
                                                         : largestStackAllocation) &&
              stackBytes + known <= stackBytesPerFunction;
  Value* pointer = nullptr;
  if (isKernel ||
      (fits && allocate.memory != Memory::Heap && !transferred.contains(allocate.buffer))) {
    stackBytes += int64_t(known);
    llvm::AllocaInst* slot = stackSlot(builder.getInt8Ty(), int64_t(known));
    slot->setAlignment(llvm::Align(allocate.alignment));
    builder.CreateLifetimeStart(slot);
    pointer = slot;
  } else {
    pointer = allocateOnHeap(allocate);
  }
  ExprEmitter::name(pointer, allocate.buffer.name());
  expressions.symbols[allocate.buffer] = pointer;
  live.push_back({allocate.buffer, pointer});
}

void FunctionEmitter::emitNode(const Barrier& /*barrier*/) {
  builder.CreateIntrinsic(llvm::Intrinsic::nvvm_barrier_cta_sync_aligned_all, {},
                          {builder.getInt32(0)});
}

void FunctionEmitter::emitNode(const Transfer& transfer) {
  callOrFail(abi::transfer, {handles.at(transfer.buffer), builder.getInt32(int(transfer.kind)),
                             builder.getInt32(int(transfer.device))});
}

void FunctionEmitter::emitNode(const Kernel& kernel) {
  KernelParts parts = KernelParts::of(kernel).value();
  std::string signature;
  for (const Expr& symbol : parts.captured) signature += symbol.is(Op::Buffer) ? 'b' : 'w';
  std::vector<Value*> arguments{
      builder.getInt32(int(kernel.device)),
      function->getParent()->getOrInsertGlobal(abi::programOf(kernel.device), builder.getInt8Ty()),
      builder.CreateGlobalString(kernel.name), builder.CreateGlobalString(signature)};
  for (const std::vector<const For*>& loops : {parts.blocks, parts.threads})
    for (size_t axis = 0; axis < limits::gpuAxes; ++axis)
      arguments.push_back(
          axis < loops.size()
              ? builder.CreateSExt(expressions.emit(loops[axis]->end), builder.getInt64Ty())
              : builder.getInt64(1));
  arguments.push_back(parts.shared != nullptr ? expressions.emit(bytesOf(*parts.shared))
                                              : builder.getInt64(0));
  for (const Expr& symbol : parts.captured)
    arguments.push_back(symbol.is(Op::Buffer) ? handles.at(symbol)
                                              : expressions.emit(toWord(symbol)));
  callOrFail(abi::launch, arguments, 4);
}

} // namespace plumb::internal
