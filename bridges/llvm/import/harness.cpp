#include "bridges/llvm/import/harness.h"

#include "ir/error.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

namespace plumb::internal {
namespace {

/// A side that reads or writes a little out of bounds still runs.
constexpr int64_t spareElements = 1024;

class Harness {
public:
  Harness(const Step& step, const Inputs& inputs)
      : parameters(step.before()->parameters), inputs(inputs),
        sides{linked(step.beforeText, step.function, "before"),
              linked(step.afterText, step.function, "after")},
        entry(llvm::Function::Create(llvm::FunctionType::get(builder.getInt32Ty(), false),
                                     llvm::Function::ExternalLinkage, "main", module)) {
    builder.SetInsertPoint(llvm::BasicBlock::Create(context, "", entry));
  }

  std::string text() && {
    Run before = run(sides[0]);
    Run after = run(sides[1]);
    for (const auto& [parameter, memory] : before.buffers)
      compareElements(parameter, memory, after.buffers.at(parameter));
    llvm::Type* type = before.result->getType();
    if (type->isVectorTy())
      for (unsigned i = 0; i < llvm::cast<llvm::FixedVectorType>(type)->getNumElements(); ++i)
        compare("result", builder.getInt64(i), builder.CreateExtractElement(before.result, i),
                builder.CreateExtractElement(after.result, i));
    else if (!type->isVoidTy() && !type->isPointerTy())
      compare("result", builder.getInt64(0), before.result, after.result);
    builder.CreateRet(builder.getInt32(0));
    std::string printed;
    llvm::raw_string_ostream(printed) << module;
    return printed;
  }

private:
  struct Run {
    /// By parameter.
    std::map<size_t, llvm::Value*> buffers;
    llvm::Value* result = nullptr;
  };

  llvm::Function* linked(const std::string& text, const std::string& function, const char* name) {
    llvm::SMDiagnostic error;
    std::unique_ptr<llvm::Module> side = llvm::parseAssemblyString(text, error, context);
    if (!side) throw Unsupported(error.getMessage().str());
    llvm::StripDebugInfo(*side);
    llvm::Function* named = nullptr;
    size_t unnamed = 0;
    for (llvm::GlobalObject& global : side->global_objects()) {
      auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
      if (variable == nullptr && !global.isDeclaration() &&
          (global.hasName() ? global.getName().str() : concat(unnamed++)) == function)
        named = llvm::cast<llvm::Function>(&global);
      if (variable != nullptr && variable->isDeclaration() && variable->getValueType()->isSized())
        variable->setInitializer(llvm::Constant::getNullValue(variable->getValueType()));
      if (global.isDeclaration()) continue;
      // The sides share their variables, and the linker leaves out what they do not use.
      global.setComdat(nullptr);
      global.setLinkage(variable != nullptr && !variable->isConstant()
                            ? llvm::GlobalValue::LinkOnceAnyLinkage
                            : llvm::GlobalValue::InternalLinkage);
    }
    if (named == nullptr) throw Unsupported("a side does not define the function");
    llvm::Function& own = *named;
    own.setName(concat("plumb.", name));
    own.setLinkage(llvm::Function::ExternalLinkage);
    if (llvm::Linker::linkModules(module, std::move(side)))
      throw Unsupported("the two sides cannot be linked");
    return module.getFunction(concat("plumb.", name));
  }

  llvm::Constant* constantOf(size_t parameter, uint64_t bits) {
    Type type = parameters[parameter].symbol.type();
    llvm::Constant* whole = builder.getInt(llvm::APInt(type.bits, bits, false, true));
    if (!type.isFloat()) return whole;
    return llvm::ConstantExpr::getBitCast(whole, type == f32 ? builder.getFloatTy()
                                                             : builder.getDoubleTy());
  }

  /// With the elements of any argument that starts inside it.
  llvm::Value* memoryOf(size_t parameter) {
    std::vector<Value> elements = inputs.arguments[parameter].elements;
    for (const Argument& guest : inputs.arguments)
      if (guest.overlap && guest.overlap->with == parameter)
        llvm::append_range(
            elements,
            llvm::drop_begin(guest.elements, std::min(guest.elements.size(),
                                                      elements.size() - guest.overlap->offset)));
    elements.resize(elements.size() + spareElements);
    std::vector<llvm::Constant*> contents;
    for (Value element : elements) contents.push_back(constantOf(parameter, element.bits));
    auto* type = llvm::ArrayType::get(contents[0]->getType(), contents.size());
    auto* global = new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::PrivateLinkage,
                                            llvm::ConstantArray::get(type, contents), "memory");
    constexpr uint64_t pageBytes = 4096;
    global->setAlignment(llvm::Align(pageBytes));
    return global;
  }

  Run run(llvm::Function* side) {
    Run result;
    for (auto [i, argument] : llvm::enumerate(inputs.arguments))
      if (parameters[i].isBuffer() && !argument.overlap) result.buffers[i] = memoryOf(i);
    for (auto [i, argument] : llvm::enumerate(inputs.arguments))
      if (argument.overlap)
        result.buffers[i] = builder.CreateConstGEP1_64(constantOf(i, 0)->getType(),
                                                       result.buffers.at(argument.overlap->with),
                                                       argument.overlap->offset);
    std::vector<llvm::Value*> arguments;
    size_t next = 0;
    auto scalar = [&] {
      size_t own = next++;
      return constantOf(own, inputs.arguments[own].elements[0].bits);
    };
    for (llvm::Type* type : side->getFunctionType()->params()) {
      if (type->isPointerTy()) {
        llvm::Value* buffer = result.buffers.at(next++);
        arguments.push_back(builder.CreatePtrAdd(buffer, scalar()));
      } else if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
        std::vector<llvm::Constant*> lanes(vector->getNumElements());
        std::ranges::generate(lanes, scalar);
        arguments.push_back(llvm::ConstantVector::get(lanes));
      } else {
        arguments.push_back(scalar());
      }
    }
    auto copyGlobals = [&](bool isDone) {
      for (size_t i = next; i < parameters.size(); ++i) {
        llvm::Value* global = module.getNamedGlobal(parameters[i].symbol.name().substr(1));
        llvm::Value* own = result.buffers.at(i);
        if (global != nullptr)
          builder.CreateMemCpy(isDone ? own : global, {}, isDone ? global : own, {},
                               inputs.arguments[i].elements.size() *
                                   parameters[i].symbol.type().bytes());
      }
    };
    copyGlobals(false);
    llvm::CallInst* call = builder.CreateCall(side, arguments);
    copyGlobals(true);
    call->setCallingConv(side->getCallingConv());
    call->setAttributes(side->getAttributes().removeFnAttributes(context));
    result.result = call;
    return result;
  }

  void compare(const std::string& name, llvm::Value* index, llvm::Value* was, llvm::Value* is) {
    bool isFloat = was->getType()->isFloatingPointTy();
    auto widened = [&](llvm::Value* value) {
      return isFloat ? builder.CreateFPExt(value, builder.getDoubleTy())
                     : builder.CreateSExt(value, builder.getInt64Ty());
    };
    auto bits = [&](llvm::Value* value) {
      return builder.CreateBitCast(widened(value), builder.getInt64Ty());
    };
    llvm::Value* differs = builder.CreateICmpNE(bits(was), bits(is));
    if (isFloat)
      differs = builder.CreateAnd(differs, builder.CreateOr(builder.CreateFCmpORD(was, was),
                                                            builder.CreateFCmpORD(is, is)));
    auto* tell = llvm::BasicBlock::Create(context, "", entry);
    auto* rest = llvm::BasicBlock::Create(context, "", entry);
    builder.CreateCondBr(differs, tell, rest);
    builder.SetInsertPoint(tell);
    const char* format = isFloat ? "%s[%lld] is %.17g before, and %.17g after\n"
                                 : "%s[%lld] is %lld before, and %lld after\n";
    builder.CreateCall(
        module.getOrInsertFunction(
            "printf", llvm::FunctionType::get(builder.getInt32Ty(), {builder.getPtrTy()}, true)),
        {builder.CreateGlobalString(format), builder.CreateGlobalString(name), index, widened(was),
         widened(is)});
    builder.CreateBr(rest);
    builder.SetInsertPoint(rest);
  }

  void compareElements(size_t parameter, llvm::Value* before, llvm::Value* after) {
    llvm::Type* type = constantOf(parameter, 0)->getType();
    llvm::BasicBlock* start = builder.GetInsertBlock();
    auto* loop = llvm::BasicBlock::Create(context, "", entry);
    builder.CreateBr(loop);
    builder.SetInsertPoint(loop);
    llvm::PHINode* index = builder.CreatePHI(builder.getInt64Ty(), 2);
    index->addIncoming(builder.getInt64(0), start);
    auto element = [&](llvm::Value* memory) {
      return builder.CreateLoad(type, builder.CreateGEP(type, memory, index));
    };
    compare(parameters[parameter].symbol.name(), index, element(before), element(after));
    llvm::Value* next = builder.CreateAdd(index, builder.getInt64(1));
    index->addIncoming(next, builder.GetInsertBlock());
    auto* rest = llvm::BasicBlock::Create(context, "", entry);
    size_t count = inputs.arguments[parameter].elements.size() + spareElements;
    builder.CreateCondBr(builder.CreateICmpULT(next, builder.getInt64(count)), loop, rest);
    builder.SetInsertPoint(rest);
  }

  const std::vector<Parameter>& parameters;
  const Inputs& inputs;
  llvm::LLVMContext context;
  llvm::Module module{"reproducer", context};
  llvm::IRBuilder<> builder{context};
  std::array<llvm::Function*, 2> sides;
  llvm::Function* entry;
};

} // namespace

std::string llvmHarness(const Step& step, const Inputs& inputs) {
  return Harness(step, inputs).text();
}

} // namespace plumb::internal
