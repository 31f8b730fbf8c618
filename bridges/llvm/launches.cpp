#include "bridges/llvm/launches.h"

#include "ir/abi.h"
#include "ir/build.h"
#include "ir/limits.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SaveAndRestore.h>

namespace plumb::internal {
namespace {

using llvm::dyn_cast;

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

LaunchLifter::Inside LaunchLifter::enter(const llvm::CallInst& call, const llvm::Function& kernel,
                                         const std::vector<Expr>& arguments,
                                         const BodyLifter& liftBody) {
  // An OpenCL kernel takes its shared memory last.
  bool isOpenCl = kernel.getCallingConv() == llvm::CallingConv::SPIR_KERNEL;
  if (kernel.arg_size() != arguments.size() + (isOpenCl ? 1 : 0) || values.known.contains(&kernel))
    cannotLift(call, "does not launch a kernel of its own");
  values.known[&kernel] = boolean(true);
  ExprSet buffers;
  for (const auto& [argument, given] : llvm::zip(kernel.args(), arguments)) {
    if (given.is(Op::Buffer) ? !argument.getType()->isPointerTy()
                             : !argument.getType()->isIntegerTy(64))
      cannotLift(argument, "has the wrong type");
    if (given.is(Op::Buffer) && !buffers.insert(given).second)
      cannotLift(call, "passes one buffer twice");
    values.known[&argument] = given;
  }

  Inside inside;
  if (const llvm::Argument* local = isOpenCl ? kernel.getArg(arguments.size()) : nullptr;
      local != nullptr && !local->use_empty()) {
    if (local->getType() != llvm::PointerType::get(call.getContext(), abi::sharedAddressSpace))
      cannotLift(*local, "has the wrong type");
    inside.shared =
        Allocate{Expr::buffer(local->getName().split('_').second.str(), u8), {}, u64.bytes()};
    values.known[local] = inside.shared->buffer;
  }
  for (const llvm::Instruction& instruction : kernel.getEntryBlock()) {
    const auto* read = dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (const auto* axis = read != nullptr ? llvm::find(launchRegisters, read->getIntrinsicID())
                                           : launchRegisters.end();
        axis != launchRegisters.end()) {
      Expr& variable = inside.variables.at(axis - launchRegisters.begin());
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
  llvm::SaveAndRestore division(values.divisionNeverTraps, isOpenCl);
  inside.body = liftBody(kernel);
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

  const llvm::Function* kernel = kernels != nullptr ? kernels->getFunction(name) : nullptr;
  if (kernel == nullptr || kernel->isDeclaration() ||
      kernel->getCallingConv() !=
          (device == Device::Cuda ? llvm::CallingConv::PTX_Kernel : llvm::CallingConv::SPIR_KERNEL))
    cannotLift(call, "does not launch a kernel");
  Wide threads = 1;
  for (unsigned axis = 3; axis < 6; ++axis)
    threads *= std::clamp<int64_t>(word(GridAt + axis).asInt().value_or(INT32_MAX), 0, INT32_MAX);
  // No launch has more than the limit.
  if (kernel->hasFnAttribute(abi::mostThreads) &&
      Wide(kernel->getFnAttributeAsParsedInteger(abi::mostThreads)) <
          std::min<Wide>(threads, limits::threadsPerBlock))
    cannotLift(call, "may have more threads than its kernel allows");

  Inside inside = enter(call, *kernel, arguments, liftBody);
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
