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

namespace {

Trace blurFor(std::optional<Device> device) {
  return traceLowering(Source::read(inProject("corpora/pipelines/blur.plumb"))
                           .pipeline()
                           .scheduled(device ? "gpu" : "fast", device));
}

} // namespace

TEST_CASE("emitted code is not lifted if it makes a claim that is not checked") {
  std::optional<Device> device = GENERATE(std::optional<Device>(), std::optional(Device::Cuda));
  Trace trace = blurFor(device);
  const Function& last = lastFunctionOf(trace);
  auto liftWith = [&](const std::function<void(llvm::Module&)>& change) {
    EmittedModule emitted = generateCode(last);
    change(*emitted.module);
    return liftLlvm(*emitted.module, emitted.nvptx.get(), last);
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

TEST_CASE("a kernel is not lifted if its launch may have more threads than it allows") {
  Trace trace = blurFor(Device::Cuda);
  const Function& last = lastFunctionOf(trace);
  EmittedModule emitted = generateCode(last);
  llvm::Function& kernel = *emitted.nvptx->begin();
  CHECK(kernel.getFnAttributeAsParsedInteger(abi::mostThreads) == 160);
  CHECK_NOTHROW(liftLlvm(*emitted.module, emitted.nvptx.get(), last));
  kernel.addFnAttr(abi::mostThreads, "159");
  CHECK_THROWS_WITH(liftLlvm(*emitted.module, emitted.nvptx.get(), last),
                    ContainsSubstring("more threads"));
}

TEST_CASE("a task is not lifted if it takes one buffer under two names that may not alias") {
  Trace trace = blurFor(std::nullopt);
  const Function& last = lastFunctionOf(trace);
  EmittedModule emitted = generateCode(last);
  llvm::Function& task = *llvm::find_if(*emitted.module, [](const llvm::Function& each) {
    return each.getName().starts_with(abi::taskPrefix);
  });
  std::vector<unsigned> buffers;
  for (const llvm::Argument& argument : task.args())
    if (argument.hasNoAliasAttr()) buffers.push_back(argument.getArgNo());
  REQUIRE(buffers.size() == 2);
  auto* call = llvm::cast<llvm::CallInst>(task.user_back());
  call->setArgOperand(buffers[0], call->getArgOperand(buffers[1]));
  CHECK_THROWS_WITH(liftLlvm(*emitted.module, nullptr, last),
                    ContainsSubstring("may not be the only way"));
}
