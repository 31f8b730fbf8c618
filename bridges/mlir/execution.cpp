#include "bridges/mlir/execution.h"

#include "bridges/mlir/extraction.h"
#include "bridges/mlir/runner_lowering.h"
#include "ir/error.h"

#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <mlir/IR/TypeUtilities.h>
#include <mlir/InitAllPasses.h>
#include <mlir/Parser/Parser.h>
#include <mlir/Pass/PassManager.h>
#include <mlir/Pass/PassRegistry.h>
#include <mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h>
#include <mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h>
#include <mlir/Target/LLVMIR/Export.h>

namespace plumb::internal {
namespace {

constexpr const char* entryName = "plumb.entry";

void check(llvm::Error error) {
  if (error) throw Unsupported("the JIT failed: " + llvm::toString(std::move(error)));
}

template <class T> T checked(llvm::Expected<T> result) {
  check(result.takeError());
  return std::move(*result);
}

/// A parsed module, and the first error that MLIR gives while it lives.
class Module {
public:
  Module(mlir::MLIRContext& context, const std::string& text)
      : handler(&context,
                [this](mlir::Diagnostic& diagnostic) {
                  if (error.empty() && diagnostic.getSeverity() == mlir::DiagnosticSeverity::Error)
                    error = diagnostic.str();
                }),
        root(mlir::parseSourceString<mlir::ModuleOp>(text, &context)) {
    require(bool(root));
  }

  void require(bool holds) const {
    if (!holds) throw Unsupported(error);
  }

  void run(const std::string& pipeline) {
    mlir::PassManager manager(root->getContext());
    llvm::raw_string_ostream errors(error);
    auto parsed = mlir::parsePassPipeline(pipeline, errors);
    require(mlir::succeeded(parsed));
    static_cast<mlir::OpPassManager&>(manager) = std::move(*parsed);
    require(mlir::succeeded(manager.run(*root)));
  }

  mlir::ModuleOp operator*() const { return *root; }

private:
  std::string error;
  mlir::ScopedDiagnosticHandler handler;
  mlir::OwningOpRef<mlir::ModuleOp> root;
};

PassedType passedType(mlir::Type type) {
  mlir::Type element = mlir::getElementTypeOrSelf(type);
  auto shaped = mlir::dyn_cast<mlir::ShapedType>(type);
  auto memref = mlir::dyn_cast<mlir::MemRefType>(type);
  if (!element.isIntOrIndexOrFloat() || (shaped && !shaped.hasRank()) ||
      (memref && !memref.isStrided()) ||
      (!element.isIndex() && element.getIntOrFloatBitWidth() > 64))
    throw Unsupported("a value of this type cannot be passed");
  PassedType passed{.bits = element.isIndex() ? 64 : element.getIntOrFloatBitWidth()};
  if (auto real = mlir::dyn_cast<mlir::FloatType>(element))
    passed.floats = &real.getFloatSemantics();
  if (!shaped) return passed;
  passed.kind = memref                              ? PassedType::MemRef
                : mlir::isa<mlir::VectorType>(type) ? PassedType::Vector
                                                    : PassedType::Tensor;
  passed.shape = shaped.getShape().vec();
  if (memref && !memref.getLayout().isIdentity()) {
    auto [strides, offset] = memref.getStridesAndOffset();
    passed.strides.assign(strides.begin(), strides.end());
    passed.offset = offset;
  }
  return passed;
}

/// Defines the function that takes `@f`'s arguments from words, and leaves its results in words.
class EntryWriter {
public:
  explicit EntryWriter(llvm::Module& module) : builder(module.getContext()) {
    llvm::Function* callee = module.getFunction("f");
    if (callee == nullptr) throw Unsupported("it does not define @f");
    auto* entry = llvm::Function::Create(
        llvm::FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getPtrTy()},
                                false),
        llvm::Function::ExternalLinkage, entryName, module);
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", entry));
    cursor = entry->getArg(0);
    std::vector<llvm::Value*> arguments;
    for (llvm::Argument& parameter : callee->args()) arguments.push_back(read(parameter.getType()));
    cursor = entry->getArg(1);
    write(builder.CreateCall(callee, arguments));
    builder.CreateRetVoid();
  }

private:
  static unsigned partsOf(llvm::Type* type) {
    if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) return vector->getNumElements();
    return type->isArrayTy() ? type->getArrayNumElements() : type->getNumContainedTypes();
  }

  llvm::Value* nextWord() {
    return std::exchange(cursor, builder.CreateConstGEP1_32(builder.getInt64Ty(), cursor, 1));
  }

  llvm::Value* read(llvm::Type* type) {
    if (partsOf(type) == 0) return builder.CreateLoad(type, nextWord());
    llvm::Value* whole = llvm::PoisonValue::get(type);
    for (unsigned i = 0; i < partsOf(type); ++i) {
      llvm::Value* part = read(type->getContainedType(type->isStructTy() ? i : 0));
      whole = type->isVectorTy() ? builder.CreateInsertElement(whole, part, i)
                                 : builder.CreateInsertValue(whole, part, i);
    }
    return whole;
  }

  void write(llvm::Value* value) {
    llvm::Type* type = value->getType();
    if (partsOf(type) == 0 && !type->isVoidTy()) builder.CreateStore(value, nextWord());
    for (unsigned i = 0; i < partsOf(type); ++i)
      write(type->isVectorTy() ? builder.CreateExtractElement(value, i)
                               : builder.CreateExtractValue(value, i));
  }

  llvm::IRBuilder<> builder;
  llvm::Value* cursor = nullptr;
};

uint16_t bitsAsBFloat(double value) {
  llvm::APFloat rounded(value);
  bool isInexact = false;
  rounded.convert(llvm::APFloat::BFloat(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
  return rounded.bitcastToAPInt().getZExtValue();
}

/// LLVM calls these to round to `bf16`, and not every system's compiler library has them.
void defineBFloatRounding(llvm::Module& module) {
  llvm::IRBuilder<> builder(module.getContext());
  llvm::FunctionCallee round =
      module.getOrInsertFunction("plumb.bfloat", builder.getInt16Ty(), builder.getDoubleTy());
  for (auto [name, from] : {std::pair("__truncsfbf2", builder.getFloatTy()),
                            std::pair("__truncdfbf2", builder.getDoubleTy())}) {
    auto* function =
        llvm::Function::Create(llvm::FunctionType::get(builder.getBFloatTy(), {from}, false),
                               llvm::Function::ExternalLinkage, name, module);
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", function));
    llvm::Value* wide = builder.CreateFPExt(function->getArg(0), builder.getDoubleTy());
    builder.CreateRet(
        builder.CreateBitCast(builder.CreateCall(round, wide), builder.getBFloatTy()));
  }
}

/// `vector.fma` is documented to round once, but its lowering leaves that to the machine.
void fuseMultiplyAdds(llvm::Module& module) {
  for (llvm::Function& function : module)
    if (function.getIntrinsicID() == llvm::Intrinsic::fmuladd)
      function.replaceAllUsesWith(llvm::Intrinsic::getOrInsertDeclaration(
          &module, llvm::Intrinsic::fma, function.getReturnType()));
}

bool allocatesWithoutStrides(mlir::ModuleOp module) {
  return module
      .walk([](mlir::Operation* op) {
        auto type = op->getNumResults() == 1
                        ? mlir::dyn_cast<mlir::MemRefType>(op->getResult(0).getType())
                        : nullptr;
        return type && !type.isStrided() ? mlir::WalkResult::interrupt()
                                         : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

} // namespace

CompiledModule::CompiledModule(std::unique_ptr<llvm::orc::LLJIT> jit) : jit(std::move(jit)) {
  std::ignore = addressOf(entryName);
}

CompiledModule::~CompiledModule() = default;

void CompiledModule::call(const uint64_t* arguments, uint64_t* results) const {
  reinterpret_cast<void (*)(const uint64_t*, uint64_t*)>(addressOf(entryName))(arguments, results);
}

void* CompiledModule::addressOf(const std::string& symbol) const {
  return checked(jit->lookup(symbol)).toPtr<void*>();
}

MlirToolchain::MlirToolchain() : context(newMlirContext()) {
  mlir::registerAllPasses();
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  mlir::registerBuiltinDialectTranslation(*context);
  mlir::registerLLVMDialectTranslation(*context);
  context->loadAllAvailableDialects();
}

MlirToolchain::~MlirToolchain() = default;

std::string MlirToolchain::runPasses(const std::string& text, const std::string& passes) const {
  Module module(*context, text);
  module.run("builtin.module(" + passes + ")");
  std::string printed;
  llvm::raw_string_ostream stream(printed);
  (*module).print(stream);
  return printed + '\n';
}

std::string MlirToolchain::withVscale(const std::string& text, int64_t vscale) const {
  Module module(*context, text);
  if (!fixVscale(*module, vscale)) return text;
  std::string printed;
  llvm::raw_string_ostream(printed) << *module;
  return printed + '\n';
}

ModuleInterface MlirToolchain::interfaceOf(const std::string& text) const {
  Module module(*context, text);
  auto function = (*module).lookupSymbol<mlir::FunctionOpInterface>("f");
  if (!function) throw Unsupported("it does not define @f");
  ModuleInterface seen;
  for (mlir::Type type : function.getArgumentTypes()) seen.arguments.push_back(passedType(type));
  for (mlir::Type type : function.getResultTypes()) seen.results.push_back(passedType(type));
  for (auto symbol : (*module).getOps<mlir::SymbolOpInterface>())
    if (symbol->getName().getStringRef() == "memref.global" && symbol.isPublic())
      seen.publicGlobals[symbol.getName().str()] = {
          passedType(symbol->getAttrOfType<mlir::TypeAttr>("type").getValue()),
          symbol->hasAttr("constant")};
  return seen;
}

CompiledModule MlirToolchain::compile(const std::string& text, bool isTuned,
                                      const std::map<std::string, void*>& provided) const {
  Module module(*context, text);
  if (std::string script = loweringScriptFor(text); !script.empty()) {
    (*module).push_back((*Module(*context, script)).clone());
    module.run("builtin.module(transform-interpreter)");
  }
  // Nothing in a nested module can be called, and LLVM has no place for it.
  for (mlir::ModuleOp nested : llvm::make_early_inc_range((*module).getOps<mlir::ModuleOp>()))
    nested.erase();
  replaceLaunchesWithLoops(*module);
  keepFromFolding(*module);
  if (allocatesWithoutStrides(*module)) module.run("builtin.module(normalize-memrefs)");
  module.run("builtin.module(memref-expand)");
  module.run(loweringForRunner(text));
  auto llvmContext = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> lowered = mlir::translateModuleToLLVMIR(*module, *llvmContext);
  module.require(lowered != nullptr);

  auto host = checked(llvm::orc::JITTargetMachineBuilder::detectHost());
  host.setCodeGenOptLevel(isTuned ? llvm::CodeGenOptLevel::Default : llvm::CodeGenOptLevel::None);
  // These round to `bf16` with instructions that flush subnormals to zero.
  if (host.getTargetTriple().isX86()) host.addFeatures({"-avx512bf16", "-avxneconvert"});
  auto jit = checked(llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(host).create());
  lowered->setDataLayout(jit->getDataLayout());
  EntryWriter entry(*lowered);
  defineBFloatRounding(*lowered);
  fuseMultiplyAdds(*lowered);
  llvm::orc::SymbolMap symbols;
  auto provide = [&](const std::string& name, auto* function) {
    symbols[jit->mangleAndIntern(name)] = {llvm::orc::ExecutorAddr::fromPtr(function),
                                           llvm::JITSymbolFlags::Exported};
  };
  provide("plumb.bfloat", &bitsAsBFloat);
  for (const auto& [name, function] : provided)
    if (llvm::Function* own = lowered->getFunction(name); own != nullptr && own->isDeclaration())
      provide(name, function);
  check(jit->getMainJITDylib().define(llvm::orc::absoluteSymbols(symbols)));
  check(jit->addIRModule({std::move(lowered), std::move(llvmContext)}));
  return CompiledModule(std::move(jit));
}

} // namespace plumb::internal
