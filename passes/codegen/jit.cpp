#include "passes/codegen/jit.h"

#include "ir/abi.h"
#include "passes/codegen/backend.h"
#include "passes/codegen/entries.h"
#include "runtime/generated_calls.h"

#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Target/TargetMachine.h>

namespace plumb::internal {
namespace {

void check(llvm::Error error) {
  if (error) throw std::runtime_error("the JIT failed: " + llvm::toString(std::move(error)));
}

template <class T> T checked(llvm::Expected<T> result) {
  check(result.takeError());
  return std::move(*result);
}

} // namespace

NativeCode::NativeCode(EmittedModule emitted) {
  std::unique_ptr<llvm::TargetMachine> machine = hostMachine();
  prepareForHost(emitted, *machine);
  optimise(*emitted.module, *machine);
  auto host = checked(llvm::orc::JITTargetMachineBuilder::detectHost());
  host.setFeatures(machine->getTargetFeatureString());
  host.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;

  jit = checked(llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(host).create());
  llvm::orc::SymbolMap runtime;
  auto provide = [&](const char* name, auto* function) {
    runtime[jit->mangleAndIntern(name)] = {llvm::orc::ExecutorAddr::fromPtr(function),
                                           llvm::JITSymbolFlags::Exported};
  };
  provide(abi::allocate, &plumbAllocate);
  provide(abi::free, &plumbFree);
  provide(abi::checkSize, &plumbCheckSize);
  provide(abi::checkBuffer, &plumbCheckBuffer);
  provide(checkOverlap, &plumbCheckOverlap);
  provide(abi::allocateBuffer, &plumbAllocateBuffer);
  provide(abi::freeBuffer, &plumbFreeBuffer);
  provide(abi::transfer, &plumbTransfer);
  provide(abi::launch, &plumbLaunch);
  provide(abi::refuse, &plumbRefuse);
  provide(abi::parallelFor, &plumbParallelFor);
  check(jit->getMainJITDylib().define(llvm::orc::absoluteSymbols(runtime)));
  check(jit->addIRModule({std::move(emitted.module), std::move(emitted.context)}));
  entry = checked(jit->lookup(abi::packedEntry)).toPtr<Entry>();
}

NativeCode::~NativeCode() = default;

} // namespace plumb::internal
