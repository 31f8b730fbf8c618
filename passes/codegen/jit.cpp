#include "passes/codegen/jit.h"

#include "ir/abi.h"

#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>

namespace plumb::internal {
namespace {

void check(llvm::Error error) {
  if (error) throw std::runtime_error("the JIT failed: " + llvm::toString(std::move(error)));
}

template <class T> T checked(llvm::Expected<T> result) {
  check(result.takeError());
  return std::move(*result);
}

void optimise(llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  // The schedule says what is vectorized and unrolled.
  llvm::PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.LoopInterleaving = tuning.LoopUnrolling = false;
  llvm::PassBuilder builder(&machine, tuning);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O2).run(module, modules);
}

} // namespace

NativeCode::NativeCode(EmittedModule emitted) {
  static std::once_flag initialised;
  std::call_once(initialised, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
  auto host = checked(llvm::orc::JITTargetMachineBuilder::detectHost());
  host.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  std::unique_ptr<llvm::TargetMachine> machine = checked(host.createTargetMachine());
  emitted.module->setDataLayout(machine->createDataLayout());
  emitted.module->setTargetTriple(machine->getTargetTriple());
  optimise(*emitted.module, *machine);

  jit = checked(llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(host).create());
  llvm::orc::SymbolMap runtime;
  auto provide = [&](const char* name, auto* function) {
    runtime[jit->mangleAndIntern(name)] = {llvm::orc::ExecutorAddr::fromPtr(function),
                                           llvm::JITSymbolFlags::Exported};
  };
  provide(abi::allocate, &plumbAllocate);
  provide(abi::free, &plumbFree);
  provide(abi::refuse, &plumbRefuse);
  provide(abi::parallelFor, &plumbParallelFor);
  check(jit->getMainJITDylib().define(llvm::orc::absoluteSymbols(runtime)));
  check(jit->addIRModule({std::move(emitted.module), std::move(emitted.context)}));
  entry = checked(jit->lookup(abi::packedEntry)).toPtr<Entry>();
}

NativeCode::~NativeCode() = default;

} // namespace plumb::internal
