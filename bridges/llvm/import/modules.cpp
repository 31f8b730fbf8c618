#include "bridges/llvm/import/modules.h"

#include "bridges/llvm/import/importer.h"
#include "bridges/llvm/import/promises.h"

#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/Verifier.h>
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

  [[nodiscard]] LlvmFunction imported(const std::string& name, std::span<const Type> elements) {
    auto lineOf = [&](const llvm::Instruction& instruction) {
      std::optional<llvm::FileLocRange> place = places.getInstructionLocation(&instruction);
      return place ? int(place->Start.Line) + 1 : 0;
    };
    try {
      LlvmFunction result = LlvmImporter(*functions.at(name), elements, lineOf).run();
      result.function.name = name;
      result.function.origin = origin;
      return result;
    } catch (const LimitError& obstacle) {
      throw Unsupported(obstacle.what());
    }
  }
};

LlvmModule::LlvmModule(const std::string& file, std::string text) : parts(new Parts) {
  parts->origin = std::make_shared<Origin>(Origin{Spelling::Mlir, std::move(text)});
  const std::string& own = parts->origin->text;
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(own), {});
  llvm::SMDiagnostic error;
  // To upgrade debug information, the parser would end the process on a module that is not valid.
  if (llvm::LLParser(own, sources, error, &parts->module, nullptr, parts->context, nullptr,
                     &parts->places)
          .Run(false))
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

std::string LlvmModule::outline() const {
  std::string text = parts->module.getModuleInlineAsm();
  llvm::raw_string_ostream stream(text);
  llvm::ModuleSlotTracker slots(&parts->module, false);
  for (llvm::GlobalValue& global : parts->module.global_values()) {
    if (llvm::isa<llvm::Function>(global)) continue;
    std::string line;
    llvm::raw_string_ostream own(line);
    global.print(own, slots);
    stream << llvm::StringRef(line).rsplit(", !dbg ").first << '\n';
  }
  return text;
}

Step LlvmModule::stepTo(const LlvmModule& after, const std::string& function) const {
  Step step{"equiv", function, Sides::unchanged()};
  step.beforeText = parts->origin->text;
  step.afterText = after.parts->origin->text;
  if (textOf(function) == after.textOf(function)) return step;
  const char* when = "";
  try {
    LlvmFunction was = parts->imported(function, {});
    when = "after the step, ";
    const llvm::Function& old = *parts->functions.at(function);
    const llvm::Function& now = *after.parts->functions.at(function);
    if (interfaceOf(old) != interfaceOf(now))
      throw Unsupported("the function has another type or calling convention");
    LlvmFunction is = after.parts->imported(function, was.elements);
    when = "";
    step.memory = was.memory;
    comparePromises(old, was, now, is, step);
    step.sides = Sides::of(std::move(was.function), std::move(is.function));
    step.graphs = {std::make_shared<Graph>(std::move(was.graph)),
                   std::make_shared<Graph>(std::move(is.graph))};
  } catch (const Unsupported& obstacle) {
    step.sides = Sides::unreadable(concat(when, obstacle.what()));
  }
  return step;
}

std::vector<std::string> llvmAssumptions() {
  return {"arguments and memory may hold poison, but not undef",
          "no loop has 2^56 trips, and no other thread touches the function's memory",
          "a function of the C library is what its name says, and errno is not observed",
          "llvm.memcpy moves whole elements, so one that is partly poison becomes poison",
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
