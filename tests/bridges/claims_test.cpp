// What emitted code tells LLVM's passes must be checked, or else stop the check.

#include "bridges/llvm/lift.h"
#include "driver/pipelines/traces.h"
#include "ir/abi.h"
#include "passes/codegen/codegen.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

using namespace plumb::test;
using namespace plumb::internal;

TEST_CASE("emitted code is not lifted if it makes a claim that is not checked") {
  std::optional<Device> device = GENERATE(std::optional<Device>(), std::optional(Device::OpenCl));
  Trace trace = traceLowering(Source::read(inProject("corpora/pipelines/blur.plumb"))
                                  .pipeline()
                                  .scheduled(device ? "gpu" : "fast", device));
  const Function& last = lastFunctionOf(trace);
  auto liftWith = [&](const std::function<void(llvm::Module&)>& change) {
    EmittedModule emitted = generateCode(last);
    change(*emitted.module);
    return liftLlvm(*emitted.module, nullptr, last);
  };
  auto onEach = [&](const std::function<void(llvm::Instruction&)>& change) {
    return liftWith([&](llvm::Module& module) {
      for (llvm::Function& function : module) llvm::for_each(llvm::instructions(function), change);
    });
  };
  auto noAliasOn = [&](unsigned argument) {
    return liftWith([&](llvm::Module& module) {
      module.getFunction(abi::entry)->addParamAttr(argument, llvm::Attribute::NoAlias);
    });
  };
  CHECK_NOTHROW(liftWith([](llvm::Module&) {}));
  CHECK_THROWS_WITH(noAliasOn(0), ContainsSubstring("'noalias', which is not checked"));
  if (device) CHECK_THROWS_WITH(noAliasOn(1), ContainsSubstring("'noalias', which is not checked"));
  CHECK_THROWS_WITH(onEach([](llvm::Instruction& each) {
                      if (llvm::isa<llvm::LoadInst>(each))
                        each.setMetadata(llvm::LLVMContext::MD_invariant_load,
                                         llvm::MDNode::get(each.getContext(), {}));
                    }),
                    ContainsSubstring("not checked"));
  CHECK_THROWS_WITH(onEach([](llvm::Instruction& each) {
                      if (llvm::isa<llvm::PossiblyExactOperator>(each)) each.setIsExact(true);
                    }),
                    ContainsSubstring("not checked"));
}
