#include "bridges/llvm/import/modules.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace plumb::internal {
namespace {

class Declarer final : public llvm::ValueMaterializer {
public:
  explicit Declarer(llvm::Module& module) : module(module) {}

  llvm::Value* materialize(llvm::Value* value) override {
    auto* global = llvm::dyn_cast<llvm::GlobalValue>(value);
    if (global == nullptr) return nullptr;
    constexpr auto external = llvm::GlobalValue::ExternalLinkage;
    auto* type = llvm::dyn_cast<llvm::FunctionType>(global->getValueType());
    if (type == nullptr)
      return new llvm::GlobalVariable(module, global->getValueType(), false, external, nullptr,
                                      global->getName(), nullptr, global->getThreadLocalMode(),
                                      global->getAddressSpace());
    // A name that a body stands behind is not that of a library function.
    auto* declared = llvm::Function::Create(
        type, global->isDeclaration() ? external : llvm::GlobalValue::ExternalWeakLinkage,
        global->getAddressSpace(), global->getName(), &module);
    if (auto* function = llvm::dyn_cast<llvm::Function>(global)) {
      declared->setAttributes(function->getAttributes());
      declared->setCallingConv(function->getCallingConv());
    }
    return declared;
  }

private:
  llvm::Module& module;
};

} // namespace

std::string textAlone(const llvm::Function& function) {
  const llvm::Module& whole = *function.getParent();
  llvm::Module module("", function.getContext());
  module.setDataLayout(whole.getDataLayout());
  module.setTargetTriple(whole.getTargetTriple());
  auto* copy = llvm::Function::Create(function.getFunctionType(), function.getLinkage(),
                                      function.getAddressSpace(), function.getName(), &module);
  llvm::ValueToValueMapTy copies;
  copies[&function] = copy;
  for (auto [from, to] : llvm::zip(function.args(), copy->args())) {
    to.setName(from.getName());
    copies[&from] = &to;
  }
  Declarer declarer(module);
  llvm::SmallVector<llvm::ReturnInst*> returns;
  llvm::CloneFunctionInto(copy, &function, copies, llvm::CloneFunctionChangeType::DifferentModule,
                          returns, "", nullptr, nullptr, &declarer);
  llvm::StripDebugInfo(module);
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

} // namespace plumb::internal
