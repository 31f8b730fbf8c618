#include "bridges/llvm/launches.h"

#include "ir/abi.h"
#include "ir/build.h"
#include "ir/kernel.h"
#include "ir/walk.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

namespace plumb::internal {
namespace {

using llvm::dyn_cast;
namespace Intrinsic = llvm::Intrinsic;

/// The places of a launch's arguments.
enum : unsigned {
  DeviceAt = 1,
  ProgramAt,
  NameAt,
  SignatureAt,
  GridAt,
  SharedAt = GridAt + 6,
  CapturedAt
};

} // namespace

int64_t LaunchLifter::constantAt(const llvm::CallInst& call, unsigned argument, int64_t largest) {
  int64_t value = values.of(call.getArgOperand(argument)).asInt().value_or(-1);
  if (value < 0 || value > largest) cannotLift(call);
  return value;
}

Expr LaunchLifter::bufferOf(const llvm::Value* handle) {
  Expr buffer = handles.lookup(handle);
  if (!buffer) cannotLift(*handle, "is not the handle of a buffer");
  return buffer;
}

Allocate LaunchLifter::allocateBuffer(const llvm::CallInst& call) {
  const auto* handle = dyn_cast<llvm::AllocaInst>(call.getArgOperand(1));
  if (handle == nullptr || handles.contains(handle) ||
      !handle->getAllocatedType()->isIntegerTy(64) ||
      !values.of(handle->getArraySize()).isInt(abi::handleWords))
    cannotLift(call, "has no handle of its own");
  Allocate allocate{Expr::buffer(hintedName(call), u8),
                    {values.asSigned(call.getArgOperand(2))},
                    int(constantAt(call, 3, INT32_MAX)),
                    {},
                    constantAt(call, 4, 1) == 1 ? Memory::Heap : Memory::Device};
  handles[handle] = values.known[&call] = allocate.buffer;
  return allocate;
}

Transfer LaunchLifter::transfer(const llvm::CallInst& call) {
  return {TransferKind(constantAt(call, 2, int(TransferKind::DeviceFree))),
          bufferOf(call.getArgOperand(1)), Device(constantAt(call, 3, int(Device::Cuda)))};
}

LaunchLifter::Inside LaunchLifter::fromNvptx(const llvm::CallInst& call, llvm::StringRef name,
                                             const std::vector<Expr>& arguments,
                                             const BodyLifter& liftBody) {
  const llvm::Function* kernel = nvptx != nullptr ? nvptx->getFunction(name) : nullptr;
  if (kernel == nullptr || kernel->isDeclaration() ||
      kernel->getCallingConv() != llvm::CallingConv::PTX_Kernel ||
      kernel->arg_size() != arguments.size() || values.known.contains(kernel))
    cannotLift(call, "does not launch a kernel of its own");
  values.known[kernel] = boolean(true);
  for (const llvm::Argument& argument : kernel->args()) {
    const Expr& given = arguments[argument.getArgNo()];
    if (given.is(Op::Buffer) ? !argument.getType()->isPointerTy()
                             : !argument.getType()->isIntegerTy(64))
      cannotLift(argument, "has the wrong type");
    values.known[&argument] = given;
  }

  constexpr std::array<Intrinsic::ID, 6> registers{
      Intrinsic::nvvm_read_ptx_sreg_ctaid_x, Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
      Intrinsic::nvvm_read_ptx_sreg_ctaid_z, Intrinsic::nvvm_read_ptx_sreg_tid_x,
      Intrinsic::nvvm_read_ptx_sreg_tid_y,   Intrinsic::nvvm_read_ptx_sreg_tid_z};
  Inside inside;
  for (const llvm::Instruction& instruction : kernel->getEntryBlock()) {
    const auto* read = dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (const auto* axis =
            read != nullptr ? llvm::find(registers, read->getIntrinsicID()) : registers.end();
        axis != registers.end()) {
      Expr& variable = inside.variables.at(axis - registers.begin());
      if (!variable) variable = Expr::variable(hintedName(instruction));
      values.known[read] = variable;
    }
    const auto* arena = llvm::isa<llvm::AddrSpaceCastInst>(instruction)
                            ? dyn_cast<llvm::GlobalVariable>(instruction.getOperand(0))
                            : nullptr;
    if (arena == nullptr || !arena->isDeclaration() ||
        arena->getAddressSpace() != abi::sharedAddressSpace || inside.shared)
      continue;
    inside.shared = Allocate{
        Expr::buffer(hintedName(instruction), u8), {}, int(arena->getAlign().valueOrOne().value())};
    values.known[&instruction] = inside.shared->buffer;
  }
  inside.body = liftBody(*kernel);
  return inside;
}

LaunchLifter::Inside LaunchLifter::fromSource(const llvm::CallInst& call, llvm::StringRef name,
                                              const std::vector<Expr>& arguments) {
  std::optional<KernelParts> parts;
  forEachStmt(source.statements(), [&](const Stmt& stmt) {
    if (const auto* kernel = stmt.as<Kernel>();
        kernel != nullptr && kernel->name == name && kernel->device == Device::OpenCl)
      parts = KernelParts::of(*kernel);
  });
  if (!parts || parts->captured.size() != arguments.size())
    cannotLift(call, "does not launch a kernel");
  Inside inside{.body = *parts->body};
  ExprMap<Expr> given;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Expr& symbol = parts->captured[i];
    if (symbol.is(Op::Buffer) != arguments[i].is(Op::Buffer))
      cannotLift(call, "passes the wrong kind of argument");
    given[symbol] = symbol.is(Op::Buffer) ? arguments[i] : fromWord(symbol.type(), arguments[i]);
  }
  for (size_t axis = 0; axis < parts->blocks.size(); ++axis)
    inside.variables.at(axis) = parts->blocks[axis]->var;
  for (size_t axis = 0; axis < parts->threads.size(); ++axis)
    inside.variables.at(3 + axis) = parts->threads[axis]->var;
  if (parts->shared != nullptr) {
    inside.shared = Allocate{Expr::buffer(parts->shared->buffer.name(), u8), {}, u64.bytes()};
    given[parts->shared->buffer] = inside.shared->buffer;
  }
  forEachStmt(inside.body, [&](Stmt& stmt) {
    for (Expr* e : expressionsOf(stmt)) *e = substitute(*e, given);
  });
  return inside;
}

Kernel LaunchLifter::launch(const llvm::CallInst& call, const BodyLifter& liftBody) {
  llvm::StringRef name;
  llvm::StringRef signature;
  if (call.arg_size() < CapturedAt ||
      !llvm::getConstantStringInfo(call.getArgOperand(NameAt), name) ||
      !llvm::getConstantStringInfo(call.getArgOperand(SignatureAt), signature) ||
      call.arg_size() != CapturedAt + signature.size())
    cannotLift(call);
  auto device = Device(constantAt(call, DeviceAt, int(Device::Cuda)));
  if (call.getArgOperand(ProgramAt)->getName() != abi::programOf(device))
    cannotLift(call, "takes its kernel from another program");
  auto word = [&](unsigned at) {
    if (!call.getArgOperand(at)->getType()->isIntegerTy(64))
      cannotLift(call, "passes a word that is not 64 bits");
    return values.asSigned(call.getArgOperand(at));
  };
  std::vector<Expr> arguments;
  for (unsigned i = 0; i < signature.size(); ++i)
    arguments.push_back(signature[i] == 'b' ? bufferOf(call.getArgOperand(CapturedAt + i))
                                            : word(CapturedAt + i));

  Inside inside = device == Device::Cuda ? fromNvptx(call, name, arguments, liftBody)
                                         : fromSource(call, name, arguments);
  auto addLoops = [&](LoopKind kind, unsigned first) {
    for (unsigned axis = first; axis < first + 3; ++axis) {
      Expr count = word(GridAt + axis);
      const Expr& variable = inside.variables.at(axis);
      if (!variable && count.isInt(1)) continue;
      // The index is an i32, so the count must have been one.
      if (count.is(Op::Cast) ? count[0].type() != i32
                             : !i32.holds(count.asInt().value_or(INT64_MAX)))
        cannotLift(call, "has a count that may not fit 32 bits");
      inside.body = {For{variable ? variable : Expr::variable("unread"), integer(0),
                         count.is(Op::Cast) ? count[0] : cast(i32, count), kind,
                         std::move(inside.body)}};
    }
  };
  addLoops(LoopKind::GpuThread, 3);
  if (inside.shared) {
    inside.shared->extents = {word(SharedAt)};
    inside.shared->memory = Memory::Shared;
    inside.body.insert(inside.body.begin(), *inside.shared);
  }
  addLoops(LoopKind::GpuBlock, 0);
  return {name.str(), device, std::move(inside.body)};
}

} // namespace plumb::internal
