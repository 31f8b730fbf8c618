#include "bridges/llvm/import/modules.h"

#include "bridges/llvm/import/attributes.h"
#include "bridges/llvm/import/globals.h"
#include "bridges/llvm/import/importer.h"
#include "bridges/llvm/import/inlining.h"
#include "bridges/llvm/import/promises.h"
#include "bridges/llvm/import/text_alone.h"

#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

namespace plumb::internal {

struct LlvmModule::Parts {
  llvm::LLVMContext context;
  llvm::Module module{"", context};
  llvm::AsmParserContext places;
  std::shared_ptr<const Origin> origin;
  /// LLVM gives a function without a name a number.
  std::map<std::string, llvm::Function*> functions;
  std::vector<std::string> order;

  [[nodiscard]] LlvmFunction imported(const std::string& name, const InlinedCopy* inlined,
                                      const Parts& later, const LlvmFunction* before) {
    auto lineOf = [&](const llvm::Instruction& instruction) {
      const llvm::Instruction* own =
          inlined != nullptr ? inlined->originOf(instruction) : &instruction;
      std::optional<llvm::FileLocRange> place = places.getInstructionLocation(
          own != nullptr ? own : &functions.at(name)->front().front());
      return place ? int(place->Start.Line) + 1 : 0;
    };
    try {
      LlvmFunction result = LlvmImporter(inlined != nullptr ? *inlined->copy : *functions.at(name),
                                         *later.functions.at(name), before, lineOf)
                                .run();
      result.function.name = name;
      result.function.origin = origin;
      return result;
    } catch (const LimitError& obstacle) {
      throw Unsupported(obstacle.what());
    }
  }
};

LlvmModule::LlvmModule(const std::string& file, std::string text, const std::string& triple)
    : parts(new Parts) {
  parts->origin = std::make_shared<Origin>(Origin{Spelling::Mlir, std::move(text)});
  const std::string& own = parts->origin->text;
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(own), {});
  llvm::SMDiagnostic error;
  // As in `opt`, the target says what the text does not.
  auto layoutFor = [&](llvm::StringRef written,
                       llvm::StringRef layout) -> std::optional<std::string> {
    llvm::Triple target(llvm::Triple::normalize(triple.empty() ? written : triple));
    if (!triple.empty()) parts->module.setTargetTriple(target);
    if (!layout.empty() || (target.getArch() == llvm::Triple::UnknownArch)) return std::nullopt;
    return target.computeDataLayout();
  };
  // To upgrade debug information, the parser would end the process on a module that is not valid.
  if (llvm::LLParser(own, sources, error, &parts->module, nullptr, parts->context, nullptr,
                     &parts->places)
          .Run(false, layoutFor))
    throw UserError({file, error.getLineNo(), error.getColumnNo() + 1}, error.getMessage().str());
  std::string faults;
  llvm::raw_string_ostream stream(faults);
  if (bool isDebugInfoBroken = false;
      llvm::verifyModule(parts->module, &stream, &isDebugInfoBroken))
    throw UserError({file}, "this is not valid LLVM IR: " + llvm::StringRef(faults).trim().str());
  size_t unnamed = 0;
  for (llvm::Function& function : parts->module) {
    if (function.isDeclaration()) continue;
    parts->order.push_back(function.hasName() ? function.getName().str() : concat(unnamed++));
    parts->functions[parts->order.back()] = &function;
  }
}

LlvmModule::~LlvmModule() = default;

std::vector<std::string> LlvmModule::functions() const { return parts->order; }

bool LlvmModule::mayDrop(const std::string& function) const {
  return parts->functions.at(function)->isDiscardableIfUnused();
}

std::string LlvmModule::textOf(const std::string& function) const {
  return textAlone(*parts->functions.at(function));
}

std::string LlvmModule::fingerprintOf(const std::string& function) const {
  return textAlone(*parts->functions.at(function), false);
}

std::set<std::string> LlvmModule::calleesOf(const std::string& function) const {
  return internal::calleesOf(*parts->functions.at(function));
}

bool LlvmModule::keepsGlobalsOf(const LlvmModule& before) const {
  return keepsGlobals(before.parts->module, parts->module);
}

bool LlvmModule::isInternal(const std::string& global) const {
  const llvm::GlobalValue* found = parts->module.getNamedValue(global);
  return found != nullptr && found->hasLocalLinkage();
}

std::string linkedLlvm(std::span<const std::string> texts) {
  llvm::LLVMContext context;
  llvm::Module all("", context);
  std::map<std::string, llvm::GlobalValue::LinkageTypes> linkages;
  for (const std::string& text : texts) {
    llvm::SMDiagnostic error;
    std::unique_ptr<llvm::Module> part = llvm::parseAssemblyString(text, error, context);
    if (!part) throw UserError({}, error.getMessage().str());
    // The linker would keep an internal function apart from its declarations.
    for (llvm::Function& function : *part) {
      if (function.isDeclaration()) continue;
      linkages[function.getName().str()] = function.getLinkage();
      function.setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
    if (llvm::Linker::linkModules(all, std::move(part)))
      throw UserError({}, "a function and its callees cannot be linked");
  }
  for (const auto& [name, linkage] : linkages) all.getFunction(name)->setLinkage(linkage);
  std::string text;
  llvm::raw_string_ostream(text) << all;
  return text;
}

Step LlvmModule::stepTo(const LlvmModule& after, const std::string& function) const {
  Step step{"equiv", function, Sides::unchanged()};
  step.beforeText = parts->origin->text;
  step.afterText = after.parts->origin->text;
  if (fingerprintOf(function) == after.fingerprintOf(function)) return step;
  const char* when = "";
  try {
    llvm::Function& old = *parts->functions.at(function);
    const llvm::Function& now = *after.parts->functions.at(function);
    std::set<std::string> kept = after.calleesOf(function);
    std::optional<InlinedCopy> inlined;
    if (!std::ranges::includes(kept, calleesOf(function))) inlined.emplace(old, kept);
    LlvmFunction was =
        parts->imported(function, inlined ? &*inlined : nullptr, *after.parts, nullptr);
    if (inlined && inlined->losesPromises)
      was.freedom = "the pass may have used what a call that it inlined promised";
    when = "after the step, ";
    if (!haveOneInterface(old, now))
      throw Unsupported("the function has another type or calling convention");
    LlvmFunction is = after.parts->imported(function, nullptr, *after.parts, &was);
    when = "";
    step.memory = was.memory;
    comparePromises(inlined ? *inlined->copy : old, was, now, is, step);
    step.sides = Sides::of(std::move(was.function), std::move(is.function));
    step.graphs = {std::make_shared<Graph>(std::move(was.graph)),
                   std::make_shared<Graph>(std::move(is.graph))};
  } catch (const Unsupported& obstacle) {
    step.sides = Sides::unreadable(concat(when, obstacle.what()));
  }
  return step;
}

std::vector<std::string> llvmAssumptions() {
  return {"arguments and memory may hold poison, but not undef; an uninitialised array on the "
          "stack holds some one value",
          "no loop has 2^56 trips, and no other thread touches the function's memory",
          "a function of the C library is what its name says, and errno is not observed",
          "llvm.memcpy moves whole elements, so one that is partly poison becomes poison",
          "of a pointer that is copied as bytes or as an integer, only the address is compared",
          "nothing rests on the bits of a NaN that arithmetic gives",
          "llvm.fmuladd, or an instruction with fast-math flags, always gives one result for the "
          "same operands"};
}

std::optional<std::string> llvmBitcodeAsText(const std::string& file, const std::string& bytes) {
  llvm::StringRef view = bytes;
  if (view.size() < 4 || !llvm::isBitcode(view.bytes_begin(), view.bytes_end()))
    return std::nullopt;
  llvm::LLVMContext context;
  auto module = llvm::parseBitcodeFile({view, file}, context);
  if (!module) throw UserError({file}, llvm::toString(module.takeError()));
  std::string text;
  llvm::raw_string_ostream(text) << **module;
  return text;
}

} // namespace plumb::internal
