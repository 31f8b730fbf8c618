#include "passes/codegen/codegen.h"

#include "ir/abi.h"
#include "ir/error.h"
#include "ir/kernel.h"
#include "ir/trigonometry.h"
#include "ir/typing.h"
#include "ir/walk.h"
#include "passes/codegen/atomic_update.h"
#include "passes/codegen/entries.h"
#include "passes/codegen/function_emitter.h"
#include "passes/codegen/nvptx.h"
#include "passes/codegen/opencl.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include <set>

namespace plumb::internal {
namespace {

llvm::Function* emitBody(const Function& function, llvm::Module& module, const Bugs& bugs) {
  Builder builder(module.getContext());
  std::vector<Expr> symbols = abi::argumentsOf(function);
  std::vector<Expr> handled = abi::handlesOf(function);
  std::vector<llvm::Type*> types{builder.getPtrTy()};
  for (const Expr& symbol : symbols)
    types.push_back(symbol.is(Op::Buffer) ? builder.getPtrTy()
                                          : ExprEmitter(builder, bugs).typeOf(symbol.type()));
  types.resize(types.size() + handled.size(), builder.getPtrTy());
  auto* entry = llvm::Function::Create(llvm::FunctionType::get(builder.getInt32Ty(), types, false),
                                       llvm::Function::InternalLinkage, abi::entry, module);
  entry->addFnAttr(llvm::Attribute::NoInline);

  FunctionEmitter emitter(entry, bugs);
  emitter.hasViews = contains<View>(function.statements());
  for (unsigned i = 0; i < symbols.size(); ++i) {
    emitter.bind(symbols[i], entry->getArg(i + 1));
    // A transfer reaches the elements by way of their handle.
    if (symbols[i].is(Op::Buffer) && handled.empty())
      entry->addParamAttr(i + 1, llvm::Attribute::NoAlias);
  }
  for (unsigned i = 0; i < handled.size(); ++i)
    emitter.handles[handled[i]] = entry->getArg(symbols.size() + 1 + i);
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    if (const auto* transfer = stmt.as<Transfer>()) emitter.transferred.insert(transfer->buffer);
    if (const auto* kernel = stmt.as<Kernel>())
      for (const Expr& symbol : capturedBy(kernel->body, {})) emitter.transferred.insert(symbol);
  });
  emitter.emit(function.statements());
  emitter.emitReturn();
  return entry;
}

void verify(const llvm::Module* module) {
  std::string problems;
  if (llvm::raw_string_ostream stream(problems);
      module != nullptr && llvm::verifyModule(*module, &stream))
    throw std::logic_error("invalid LLVM IR: " + problems);
}

bool isPlainOnDevice(const Expr& e) {
  bool plain = true;
  walk(e, [&](const Expr& part) {
    Type type = part.type();
    plain &= !type.isVector() && !part.is(Op::Address) &&
             (type.isBool() || type.bits == 8 * type.bytes());
    return plain;
  });
  return plain;
}

bool isReady(const Kernel& kernel, const ExprSet& views) {
  std::optional<KernelParts> parts = KernelParts::of(kernel);
  if (!parts || !kernel.name.starts_with('k') ||
      !llvm::all_of(kernel.name, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
    return false;
  bool ready =
      llvm::none_of(parts->captured, [&](const Expr& symbol) { return views.contains(symbol); });
  forEachStmt(*parts->body, [&](const Stmt& stmt) {
    ready &= llvm::all_of(expressionsOf(stmt), isPlainOnDevice) &&
             (stmt.as<For>() == nullptr || !isConcurrent(stmt.as<For>()->kind));
    if (const auto* allocate = stmt.as<Allocate>())
      ready &= llvm::all_of(allocate->extents, [](const Expr& e) { return e.is(Op::Const); });
  });
  return ready;
}

bool hasCode(const Expr& e) {
  if (isLibraryFunction(e.op()))
    return e.is(Op::Exp) || e.is(Op::Log) || isTrigonometryOrPow(e.op());
  return !e.is(Op::Uninterpreted) && !e.is(Op::Fma) && !(e.is(Op::TruncRem) && e.type().isFloat());
}

bool needsTheHost(const Kernel& kernel) {
  bool found = false;
  forEachStmt(kernel.body, [&](const Stmt& stmt) {
    found |= stmt.as<Store>() != nullptr && stmt.as<Store>()->isAtomic;
    for (const Expr& root : expressionsOf(stmt))
      walk(root, [&](const Expr& e) {
        found |= kernel.device == Device::Cuda && isTrigonometryOrPow(e.op());
        return true;
      });
  });
  return found;
}

} // namespace

EmittedModule::EmittedModule()
    : context(std::make_unique<llvm::LLVMContext>()),
      module(std::make_unique<llvm::Module>("plumb", *context)) {}
EmittedModule::EmittedModule(EmittedModule&&) noexcept = default;
EmittedModule::~EmittedModule() = default;

std::optional<std::string> obstacleToCodegen(const Function& function) {
  std::optional<std::string> obstacle;
  if (function.isAlgorithm()) obstacle = "it has no loops yet";
  ExprSet views;
  std::set<std::string> kernels;
  std::function<void(const Block&)> visit = [&](const Block& block) {
    for (const Stmt& stmt : block) {
      if (stmt.as<View>() != nullptr) views.insert(boundBy(stmt));
      if (stmt.as<Return>() != nullptr || stmt.as<Call>() != nullptr)
        obstacle = "it has results or calls";
      if (stmt.as<While>() != nullptr) obstacle = "it has a while loop";
      if (stmt.as<For>() != nullptr && isGpu(stmt.as<For>()->kind))
        obstacle = "it has GPU loops outside a kernel";
      const auto* kernel = stmt.as<Kernel>();
      if (kernel == nullptr)
        llvm::for_each(blocksOf(stmt), [&](const Block* nested) { visit(*nested); });
      else if (!function.separateMemories)
        obstacle = "it has kernels, but no copies yet";
      else if (!isReady(*kernel, views) || !kernels.insert(kernel->name).second)
        obstacle = "a kernel does not have the form, or a name of its own, that a device needs";
    }
  };
  visit(function.statements());
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    bool isFlat = stmt.as<Realize>() == nullptr;
    for (const Expr& e : expressionsOf(stmt))
      isFlat &=
          llvm::none_of(accessesIn(e), [](const Expr& access) { return access.is(Op::Read); });
    for (const Expr& root : expressionsOf(stmt))
      walk(root, [&](const Expr& e) {
        if (!hasCode(e)) obstacle = concat("it uses ", spelling(e.op()));
        return true;
      });
    if (const auto* store = stmt.as<Store>();
        store != nullptr && store->isAtomic && !AtomicUpdate::of(*store))
      obstacle = "it has an atomic update that no instruction performs";
    if (const auto* kernel = stmt.as<Kernel>(); kernel != nullptr && needsTheHost(*kernel))
      obstacle = "a kernel has an atomic update, or a function that its device lacks";
    if (!isFlat) obstacle = "it is not flat yet";
  });
  return obstacle;
}

EmittedModule generateCode(const Function& function, const Bugs& bugs, const std::string& name) {
  EmittedModule emitted;
  emitEntries(function, emitBody(function, *emitted.module, bugs), name);
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    const auto* kernel = stmt.as<Kernel>();
    if (kernel == nullptr) return;
    if (kernel->device == Device::OpenCl) {
      appendOpenCl(*kernel, emitted.opencl, bugs);
      return;
    }
    if (!emitted.nvptx)
      emitted.nvptx = std::make_unique<llvm::Module>("plumb.kernels", *emitted.context);
    emitNvptx(*kernel, *emitted.nvptx, bugs);
  });
  verify(emitted.module.get());
  verify(emitted.nvptx.get());
  return emitted;
}

} // namespace plumb::internal
