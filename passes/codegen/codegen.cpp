// Emits statements as structured control flow, which bridges/llvm can lift back.

#include "passes/codegen/codegen.h"

#include "ir/abi.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/codegen/expr_emitter.h"
#include "runtime/runtime.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include <algorithm>

namespace plumb::internal {
namespace {

using llvm::BasicBlock;
using llvm::Value;

constexpr int64_t largestStackAllocation = 16 << 10;
constexpr int64_t stackBytesPerFunction = 256 << 10;

/// Emits one LLVM function: the entry, or the body of a parallel loop.
class FunctionEmitter {
public:
  FunctionEmitter(llvm::Function* function, const Bugs& bugs)
      : function(function), builder(function->getContext()), expressions(builder, bugs),
        bugs(bugs) {
    function->addFnAttr(llvm::Attribute::NoUnwind);
    function->getArg(0)->setName("context");
    builder.SetInsertPoint(newBlock("entry"));
  }

  void emitBody(const Block& body) {
    emit(body);
    builder.CreateRet(builder.getInt32(0));
  }

  void bind(const Expr& symbol, Value* value) {
    value->setName(symbol.name());
    expressions.symbols[symbol] = value;
  }

private:
  struct Allocation {
    Expr buffer;
    Value* pointer;
  };

  BasicBlock* newBlock(const char* name) {
    return BasicBlock::Create(function->getContext(), name, function);
  }

  void moveTo(BasicBlock* block) {
    block->moveAfter(builder.GetInsertBlock());
    builder.SetInsertPoint(block);
  }

  /// `fixed` counts the arguments after the context that are not variadic.
  Value* callRuntime(const char* name, llvm::Type* result, std::vector<Value*> arguments,
                     size_t fixed = SIZE_MAX) {
    std::vector<llvm::Type*> types{builder.getPtrTy()};
    for (size_t i = 0; i < std::min(fixed, arguments.size()); ++i)
      types.push_back(arguments[i]->getType());
    arguments.insert(arguments.begin(), function->getArg(0));
    return builder.CreateCall(function->getParent()->getOrInsertFunction(
                                  name, llvm::FunctionType::get(result, types, fixed != SIZE_MAX)),
                              arguments);
  }

  void release(const Allocation& allocation) {
    if (llvm::isa<llvm::AllocaInst>(allocation.pointer))
      builder.CreateLifetimeEnd(allocation.pointer);
    else
      callRuntime(abi::free, builder.getVoidTy(), {allocation.pointer});
  }

  /// Goes on if `succeeded`; otherwise runs `explain`, frees what is live, and fails.
  void failUnless(Value* succeeded, const std::function<void()>& explain = {}) {
    BasicBlock* failed = newBlock("failed");
    BasicBlock* next = newBlock("next");
    builder.CreateCondBr(succeeded, next, failed);
    moveTo(failed);
    if (explain) explain();
    for (const Allocation& allocation : live) release(allocation);
    builder.CreateRet(builder.getInt32(PlumbFailed));
    moveTo(next);
  }

  void emit(const Block& block) {
    size_t outer = live.size();
    for (const Stmt& stmt : block) {
      expressions.startStatement();
      std::visit([&](const auto& node) { this->emitNode(node); }, stmt.node);
    }
    for (; live.size() > outer; live.pop_back()) release(live.back());
  }

  void emitNode(const Let& let) { expressions.bind(let); }
  void emitNode(const Store& store) { expressions.store(store.target, store.value); }
  void emitNode(const Produce& produce) { emit(produce.body); }
  void emitNode(const Assume& /*assume*/) {}
  template <class Node> void emitNode(const Node& /*node*/) {
    throw std::logic_error("the function is not ready for code generation");
  }

  void emitNode(const If& branch) {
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

  void emitNode(const For& loop) {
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

  /// The symbols that the loop's body takes from outside, in a fixed order.
  static std::vector<Expr> capturedBy(const For& loop) {
    ExprSet seen{loop.var};
    std::vector<Expr> captured;
    forEachStmt(loop.body, [&](const Stmt& stmt) {
      for (const Expr& e : expressionsOf(stmt))
        for (const Expr& symbol : symbolsIn(e))
          if (seen.insert(symbol).second) captured.push_back(symbol);
      if (Expr bound = boundBy(stmt)) seen.insert(bound);
    });
    return captured;
  }

  void emitParallel(const For& loop) {
    std::vector<Expr> captured = capturedBy(loop);
    std::vector<llvm::Type*> fields;
    fields.reserve(captured.size());
    for (const Expr& symbol : captured) fields.push_back(expressions.symbols.at(symbol)->getType());
    auto* layout = llvm::StructType::get(function->getContext(), fields);
    // The same alignment on both sides, whatever the target's layout turns out to be.
    llvm::Align unaligned(1);

    auto* type = llvm::FunctionType::get(
        builder.getInt32Ty(), {builder.getPtrTy(), builder.getInt64Ty(), builder.getPtrTy()},
        false);
    auto* task = llvm::Function::Create(type, llvm::Function::InternalLinkage,
                                        "task." + loop.var.name(), function->getParent());
    FunctionEmitter inner(task, bugs);
    inner.bind(loop.var,
               inner.builder.CreateTrunc(task->getArg(1), expressions.typeOf(loop.var.type())));
    Value* closure = stackSlot(layout, 1);
    for (unsigned i = 0; i < captured.size(); ++i) {
      builder.CreateAlignedStore(expressions.symbols.at(captured[i]),
                                 builder.CreateStructGEP(layout, closure, i), unaligned);
      inner.bind(
          captured[i],
          inner.builder.CreateAlignedLoad(
              fields[i], inner.builder.CreateStructGEP(layout, task->getArg(2), i), unaligned));
    }
    inner.emitBody(loop.body);

    Value* begin = expressions.emit(cast(i64, loop.begin));
    Value* end = expressions.emit(cast(i64, loop.end));
    Value* status =
        callRuntime(abi::parallelFor, builder.getInt32Ty(), {task, begin, end, closure});
    ExprEmitter::name(status, loop.var.name());
    failUnless(builder.CreateIsNull(status));
  }

  llvm::AllocaInst* stackSlot(llvm::Type* type, int64_t count) {
    Builder entry(&function->getEntryBlock(), function->getEntryBlock().begin());
    return entry.CreateAlloca(type, entry.getInt64(count));
  }

  void emitNode(const Allocate& allocate) {
    Expr bytes = constant(i64, allocate.buffer.type().bytes());
    Wide known = allocate.buffer.type().bytes();
    for (const Expr& extent : allocate.extents) {
      known = std::min<Wide>(known * std::max<int64_t>(extent.asInt().value_or(INT32_MAX), 0),
                             INT32_MAX);
      bytes = bytes * cast(i64, maximum(extent, constant(extent.type(), 0)));
    }
    Value* pointer = nullptr;
    if (known <= largestStackAllocation && stackBytes + known <= stackBytesPerFunction) {
      stackBytes += int64_t(known);
      llvm::AllocaInst* slot = stackSlot(builder.getInt8Ty(), int64_t(known));
      slot->setAlignment(llvm::Align(allocate.alignment));
      builder.CreateLifetimeStart(slot);
      pointer = slot;
    } else {
      pointer = callRuntime(abi::allocate, builder.getPtrTy(),
                            {expressions.emit(bytes), builder.getInt64(allocate.alignment)});
      failUnless(builder.CreateIsNotNull(pointer));
    }
    ExprEmitter::name(pointer, allocate.buffer.name());
    expressions.symbols[allocate.buffer] = pointer;
    live.push_back({allocate.buffer, pointer});
  }

  void emitNode(const View& view) {
    Value* pointer = builder.CreateGEP(builder.getInt8Ty(), expressions.symbols.at(view.source),
                                       expressions.emit(view.shift));
    ExprEmitter::name(pointer, view.buffer.name());
    expressions.symbols[view.buffer] = pointer;
  }

  void emitNode(const Free& free) {
    auto found = std::ranges::find(live, free.buffer, &Allocation::buffer);
    if (found == live.end()) return;
    release(*found);
    live.erase(found);
  }

  void emitNode(const Require& require) {
    std::vector<Value*> arguments{builder.CreateGlobalString(require.message),
                                  builder.getInt32(require.values.size())};
    for (const Expr& value : require.values)
      arguments.push_back(expressions.emit(cast(i64, value)));
    failUnless(expressions.emit(require.condition),
               [&] { callRuntime(abi::refuse, builder.getVoidTy(), arguments, 2); });
  }

  llvm::Function* function;
  Builder builder;
  ExprEmitter expressions;
  const Bugs& bugs;
  std::vector<Allocation> live;
  int64_t stackBytes = 0;
};

void emitPackedEntry(llvm::Function* entry) {
  Builder builder(entry->getContext());
  auto* type = llvm::FunctionType::get(builder.getInt32Ty(),
                                       {builder.getPtrTy(), builder.getPtrTy()}, false);
  auto* packed = llvm::Function::Create(type, llvm::Function::ExternalLinkage, abi::packedEntry,
                                        entry->getParent());
  builder.SetInsertPoint(BasicBlock::Create(entry->getContext(), "entry", packed));
  std::vector<Value*> arguments{packed->getArg(0)};
  for (unsigned i = 1; i < entry->arg_size(); ++i) {
    llvm::Type* wanted = entry->getArg(i)->getType();
    Value* word = builder.CreateConstGEP1_64(builder.getInt64Ty(), packed->getArg(1), i - 1);
    if (wanted->isPointerTy())
      arguments.push_back(builder.CreateLoad(wanted, word));
    else
      arguments.push_back(builder.CreateBitCast(
          builder.CreateTrunc(builder.CreateLoad(builder.getInt64Ty(), word),
                              builder.getIntNTy(wanted->getScalarSizeInBits())),
          wanted));
  }
  builder.CreateRet(builder.CreateCall(entry, arguments));
}

} // namespace

EmittedModule::EmittedModule()
    : context(std::make_unique<llvm::LLVMContext>()),
      module(std::make_unique<llvm::Module>("plumb", *context)) {}
EmittedModule::EmittedModule(EmittedModule&&) noexcept = default;
EmittedModule::~EmittedModule() = default;

std::string EmittedModule::text() const {
  std::string text;
  llvm::raw_string_ostream(text) << *module;
  return text;
}

bool isReadyForCodegen(const Function& function) {
  bool ready = !function.isAlgorithm();
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    ready &= stmt.as<Realize>() == nullptr && stmt.as<Return>() == nullptr;
    for (const Expr& e : expressionsOf(stmt))
      ready &= std::ranges::none_of(accessesIn(e), [](const Expr& a) { return a.is(Op::Read); });
  });
  return ready;
}

EmittedModule generateCode(const Function& function, const Bugs& bugs) {
  EmittedModule emitted;
  Builder builder(*emitted.context);
  std::vector<Expr> symbols = abi::argumentsOf(function);
  std::vector<llvm::Type*> types{builder.getPtrTy()};
  for (const Expr& symbol : symbols)
    types.push_back(symbol.is(Op::Buffer) ? builder.getPtrTy()
                                          : ExprEmitter(builder, bugs).typeOf(symbol.type()));
  auto* entry =
      llvm::Function::Create(llvm::FunctionType::get(builder.getInt32Ty(), types, false),
                             llvm::Function::ExternalLinkage, abi::entry, *emitted.module);
  entry->addFnAttr(llvm::Attribute::NoInline);

  FunctionEmitter emitter(entry, bugs);
  for (unsigned i = 0; i < symbols.size(); ++i) {
    emitter.bind(symbols[i], entry->getArg(i + 1));
    if (symbols[i].is(Op::Buffer)) entry->addParamAttr(i + 1, llvm::Attribute::NoAlias);
  }
  emitter.emitBody(function.statements());
  emitPackedEntry(entry);

  std::string problems;
  if (llvm::raw_string_ostream stream(problems); llvm::verifyModule(*emitted.module, &stream))
    throw std::logic_error("invalid LLVM IR: " + problems);
  return emitted;
}

} // namespace plumb::internal
