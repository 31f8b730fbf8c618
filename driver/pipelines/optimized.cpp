// A pipeline's lowering, and then LLVM's passes on the emitted code.

#include "bridges/llvm/import/dumps.h"
#include "driver/llvm/stages.h"
#include "driver/pipelines/traces.h"
#include "driver/requests.h"
#include "passes/codegen/backend.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Target/TargetMachine.h>

namespace plumb::internal {
namespace {

Trace traceOptimized(const CheckRequest& request) {
  Trace trace = pipelineFrontEnd.trace(request);
  if (!trace.compilerFailure.empty() || trace.steps.back().pass != codegenPass) return trace;
  EmittedModule emitted = generateCode(lastFunctionOf(trace), request.bugs);
  if (emitted.nvptx)
    trace.assumptions.emplace_back("LLVM's passes keep the meaning of the CUDA kernels");
  std::unique_ptr<llvm::TargetMachine> machine = hostMachine();
  prepareForHost(emitted, *machine);

  LlvmStages stages(trace);
  std::string text;
  llvm::raw_string_ostream(text) << *emitted.module;
  stages.start(std::make_shared<LlvmModule>("the emitted code", text));
  llvm::PassInstrumentationCallbacks callbacks;
  // No exception may pass through LLVM.
  std::vector<std::tuple<std::string, bool, std::string>> dumps;
  dumpChanges(callbacks, [&](const auto&... parts) { dumps.emplace_back(parts...); });
  optimise(*emitted.module, *machine, &callbacks);
  for (auto& [pass, isWhole, dump] : dumps)
    stages.add(pass, std::make_shared<LlvmModule>(pass, std::move(dump)), isWhole);
  return trace;
}

} // namespace

constinit const FrontEnd optimizedFrontEnd{
    .name = "plumb",
    .options = FrontEnd::Lowering,
    .dumps = &llvmFrontEnd,
    .trace = traceOptimized,
};

} // namespace plumb::internal
