#include "passes/codegen/backend.h"

#include "ir/abi.h"
#include "ir/error.h"
#include "passes/codegen/nvptx.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>

#include <mutex>

namespace plumb::internal {
namespace {

/// The oldest that CUDA 13 takes. Drivers compile PTX for any later GPU.
constexpr const char* oldestGpu = "sm_75";

std::unique_ptr<llvm::TargetMachine> machineFor(const llvm::Triple& triple, const std::string& cpu,
                                                const std::string& features) {
  static std::once_flag initialised;
  std::call_once(initialised, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  });
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) throw std::runtime_error(error);
  std::unique_ptr<llvm::MCSubtargetInfo> known(target->createMCSubtargetInfo(triple, "", ""));
  if (!known->isCPUStringValid(cpu))
    throw UserError({}, concat("LLVM knows no CPU named '", cpu, "'"));
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(triple, cpu, features, options, llvm::Reloc::PIC_));
}

void setTarget(llvm::Module& module, const llvm::TargetMachine& machine) {
  module.setDataLayout(machine.createDataLayout());
  module.setTargetTriple(machine.getTargetTriple());
}

std::string machineCode(llvm::Module& module, llvm::TargetMachine& machine,
                        llvm::CodeGenFileType type) {
  llvm::SmallString<0> code;
  llvm::raw_svector_ostream stream(code);
  llvm::legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, stream, nullptr, type))
    throw std::runtime_error("LLVM cannot write this kind of file");
  passes.run(module);
  return std::string(code);
}

std::string ptxOf(llvm::Module& module) {
  std::unique_ptr<llvm::TargetMachine> machine =
      machineFor(llvm::Triple("nvptx64-nvidia-cuda"), oldestGpu, "");
  expandMathFunctions(module);
  setTarget(module, *machine);
  optimise(module, *machine);
  return machineCode(module, *machine, llvm::CodeGenFileType::AssemblyFile);
}

void linkTasksAs(llvm::GlobalValue::LinkageTypes linkage, llvm::Module& module) {
  for (llvm::Function& function : module)
    if (function.getName().starts_with(abi::taskPrefix)) function.setLinkage(linkage);
}

void defineProgram(llvm::Module& module, Device device, const std::string& text) {
  llvm::GlobalVariable* declared = module.getGlobalVariable(abi::programOf(device));
  llvm::Constant* content = llvm::ConstantDataArray::getString(module.getContext(), text);
  auto* defined = new llvm::GlobalVariable(module, content->getType(), true,
                                           llvm::GlobalValue::PrivateLinkage, content);
  defined->takeName(declared);
  declared->replaceAllUsesWith(defined);
  declared->eraseFromParent();
}

} // namespace

std::unique_ptr<llvm::TargetMachine> hostMachine(const std::string& cpu) {
  llvm::SubtargetFeatures features;
  if (cpu == "native")
    for (const auto& feature : llvm::sys::getHostCPUFeatures())
      features.AddFeature(feature.first(), feature.second);
  llvm::Triple triple(llvm::sys::getProcessTriple());
  // The instructions are slower than a load or a store for each lane.
  if (triple.isX86())
    for (const char* tuning : {"prefer-no-gather", "prefer-no-scatter"})
      features.AddFeature(tuning);
  // LLVM takes its INSERTQ for a cheap shuffle, and it can cost as much as thirty.
  if (triple.isX86()) features.AddFeature("sse4a", false);
  return machineFor(triple, cpu == "native" ? llvm::sys::getHostCPUName().str() : cpu,
                    features.getString());
}

void optimise(llvm::Module& module, llvm::TargetMachine& machine,
              llvm::PassInstrumentationCallbacks* callbacks) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  // Unrolling by a factor gains little, and `check --optimized` could not prove it.
  llvm::PipelineTuningOptions tuning;
  tuning.LoopVectorization = !machine.getTargetTriple().isNVPTX();
  tuning.LoopInterleaving = tuning.LoopUnrolling = false;
  llvm::PassBuilder builder(&machine, tuning, std::nullopt, callbacks);
  builder.registerLoopOptimizerEndEPCallback(
      [](llvm::LoopPassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(llvm::LoopFullUnrollPass());
      });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O2).run(module, modules);
  linkTasksAs(llvm::GlobalValue::InternalLinkage, module);
}

void prepareForHost(EmittedModule& emitted, llvm::TargetMachine& machine) {
  if (emitted.nvptx) defineProgram(*emitted.module, Device::Cuda, ptxOf(*emitted.nvptx));
  if (!emitted.opencl.empty()) defineProgram(*emitted.module, Device::OpenCl, emitted.opencl);
  emitted.nvptx.reset();
  setTarget(*emitted.module, machine);
  for (llvm::Function& function : *emitted.module)
    for (llvm::Instruction& instruction : llvm::instructions(function))
      instruction.setMetadata(abi::nameHint, nullptr);
  // What LLVM does across the call of a task gains nothing, and could not be checked. It assumes
  // nothing of a weak function.
  linkTasksAs(llvm::GlobalValue::WeakAnyLinkage, *emitted.module);
}

std::string compile(EmittedModule emitted, Artifact artifact, const std::string& cpu) {
  if (artifact == Artifact::Ptx) return ptxOf(*emitted.nvptx);
  // Only the JIT needs it, and it would collide with another pipeline's.
  emitted.module->getFunction(abi::packedEntry)->eraseFromParent();
  std::unique_ptr<llvm::TargetMachine> machine = hostMachine(cpu);
  prepareForHost(emitted, *machine);
  optimise(*emitted.module, *machine);
  if (artifact != Artifact::Llvm)
    return machineCode(*emitted.module, *machine,
                       artifact == Artifact::Object ? llvm::CodeGenFileType::ObjectFile
                                                    : llvm::CodeGenFileType::AssemblyFile);
  std::string text;
  llvm::raw_string_ostream(text) << *emitted.module;
  return text;
}

} // namespace plumb::internal
