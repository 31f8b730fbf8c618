#include "bridges/llvm/import/text_alone.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace plumb::internal {
namespace {

constexpr const char* bodyMark = "defined-in-module";
constexpr const char* callersMark = "only-called-in-module";

bool holdsOnlyNumbers(const llvm::Constant* value) {
  if (!llvm::isa<llvm::ConstantAggregate>(value))
    return llvm::isa<llvm::ConstantData>(value) && !llvm::isa<llvm::UndefValue>(value);
  return llvm::all_of(value->operand_values(), [](const llvm::Value* part) {
    return holdsOnlyNumbers(llvm::cast<llvm::Constant>(part));
  });
}

class Declarer final : public llvm::ValueMaterializer {
public:
  Declarer(llvm::Module& module, const llvm::Function& user, bool showsCallees)
      : module(module), user(user), showsCallees(showsCallees) {}

  llvm::Value* materialize(llvm::Value* value) override {
    auto* global = llvm::dyn_cast<llvm::GlobalValue>(value);
    if (global == nullptr) return nullptr;
    // Nothing is assumed of the address of a weak global, so an alias passes for one.
    auto linkage =
        llvm::isa<llvm::GlobalVariable, llvm::Function>(global) && !global->hasExternalWeakLinkage()
            ? llvm::GlobalValue::ExternalLinkage
            : llvm::GlobalValue::ExternalWeakLinkage;
    auto* type = llvm::dyn_cast<llvm::FunctionType>(global->getValueType());
    if (type == nullptr) return variableFor(*global, linkage);
    auto* declared = llvm::Function::Create(type, linkage, global->getAddressSpace(),
                                            global->getName(), &module);
    if (auto* function = llvm::dyn_cast<llvm::Function>(global)) {
      bool isApart = isCheckedApart(*function, user);
      if (showsCallees || !isApart) declared->setAttributes(function->getAttributes());
      declared->removeFnAttr(callersMark);
      if (hasBody(*function)) declared->addFnAttr(bodyMark, isApart ? "apart" : "");
      declared->setCallingConv(function->getCallingConv());
    }
    return declared;
  }

private:
  llvm::GlobalVariable* variableFor(llvm::GlobalValue& global,
                                    llvm::GlobalValue::LinkageTypes linkage) {
    auto* declared = new llvm::GlobalVariable(
        module, global.getValueType(), false, linkage, nullptr, global.getName(), nullptr,
        global.getThreadLocalMode(), global.getAddressSpace());
    auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
    if (variable == nullptr) return declared;
    declared->setConstant(variable->isConstant());
    declared->setAlignment(variable->getPointerAlignment(variable->getDataLayout()));
    if (knownContentsOf(*variable).empty()) return declared;
    declared->setInitializer(variable->getInitializer());
    declared->setLinkage(llvm::GlobalValue::PrivateLinkage);
    if (isKnownByContents(*variable))
      declared->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
    return declared;
  }

  llvm::Module& module;
  const llvm::Function& user;
  bool showsCallees;
};

} // namespace

bool hasBody(const llvm::Function& function) {
  return !function.isDeclaration() || function.hasFnAttribute(bodyMark);
}

bool isCheckedApart(const llvm::Function& callee, const llvm::Function& caller) {
  if (callee.isDeclaration()) return callee.getFnAttribute(bodyMark).getValueAsString() == "apart";
  llvm::SetVector<const llvm::Function*> reached;
  reached.insert(&callee);
  for (size_t i = 0; i < reached.size(); ++i)
    for (const llvm::Instruction& each : llvm::instructions(reached[i]))
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&each);
          call != nullptr && call->getCalledFunction() != nullptr)
        reached.insert(call->getCalledFunction());
  return callee.hasExactDefinition() && !reached.contains(&caller);
}

bool isOnlyCalledHere(const llvm::Function& function) {
  if (llvm::Attribute mark = function.getFnAttribute(callersMark); mark.isValid())
    return mark.getValueAsBool();
  return function.hasLocalLinkage() && !function.hasAddressTaken();
}

std::string knownContentsOf(const llvm::GlobalVariable& global) {
  constexpr uint64_t mostBytes = 2048;
  if (!global.isConstant() || !global.hasDefinitiveInitializer() ||
      !holdsOnlyNumbers(global.getInitializer()))
    return "";
  uint64_t size = global.getDataLayout().getTypeAllocSize(global.getValueType());
  llvm::Constant* bytes = size <= mostBytes ? llvm::ReadByteArrayFromGlobal(&global, 0) : nullptr;
  if (const auto* data = llvm::dyn_cast_or_null<llvm::ConstantDataArray>(bytes))
    return data->getRawDataValues().str();
  return std::string(bytes != nullptr ? size : 0, '\0');
}

bool isKnownByContents(const llvm::GlobalVariable& global) {
  return global.hasLocalLinkage() && global.hasGlobalUnnamedAddr() &&
         !knownContentsOf(global).empty();
}

std::string textAlone(const llvm::Function& function, bool showsCallees) {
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
  Declarer declarer(module, function, showsCallees);
  llvm::SmallVector<llvm::ReturnInst*> returns;
  llvm::CloneFunctionInto(copy, &function, copies, llvm::CloneFunctionChangeType::DifferentModule,
                          returns, "", nullptr, nullptr, &declarer);
  if (function.hasLocalLinkage() && showsCallees)
    copy->addFnAttr(callersMark, isOnlyCalledHere(function) ? "true" : "false");
  if (!showsCallees) copy->removeFnAttr(callersMark);
  llvm::StripDebugInfo(module);
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

} // namespace plumb::internal
