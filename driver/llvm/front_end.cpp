// LLVM IR, and the logs in which `opt` or `clang` prints each stage.

#include "bridges/llvm/import/harness.h"
#include "bridges/llvm/import/modules.h"
#include "driver/logs.h"
#include "driver/requests.h"
#include "driver/terminal.h"
#include "verifier/report.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace plumb::internal {
namespace {

bool startsLikeLlvm(std::string_view text) {
  static const llvm::Regex start(
      "^(;|source_filename =|target (datalayout|triple) =|(define|declare) [^\n]*@)");
  return start.match(afterHeader(text).substr(0, 1000));
}

bool isLlvmType(std::string_view word) {
  static const llvm::Regex type("^(i[0-9]+|ptr|float|double|half|bfloat|void|label)$");
  return type.match(word);
}

Step stepBetween(const std::string& function, const std::string& before, const std::string& after) {
  LlvmModule was("before", before);
  LlvmModule is("after", after);
  for (const LlvmModule* side : {&was, &is})
    if (std::ranges::count(side->functions(), function) == 0)
      throw UserError({}, concat("a side of the step does not define @", function));
  return was.stepTo(is, function);
}

std::string reproducer(const CheckRequest& /*request*/, const Step& step,
                       const Counterexample& example) {
  std::string cause =
      plainLine(concat(step.pass, " breaks @", step.function, ": ", example.message));
  return concat(
      "; Run this with: lli -O0 FILE\n;\n; ", cause,
      ".\n; It runs the function from before and after, and prints each value that differs.\n"
      "; Poison and undefined behaviour may crash it, or not show at all.\n",
      llvmHarness(step, example.inputs));
}

constexpr Syntax syntax{.comment = ";", .hasSigils = true, .isType = isLlvmType};

} // namespace

constinit const FrontEnd llvmFrontEnd{
    .name = "llvm",
    .ending = ".ll",
    .recognises = startsLikeLlvm,
    .decode = llvmBitcodeAsText,
    .clean =
        [](std::string_view text) {
          return std::string(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
        },
    .options = FrontEnd::Optimizer,
    .syntax = syntax,
    .dumps = &llvmFrontEnd,
    .trace = traceLlvmPasses,
    .hasPasses = hasOptRunLines,
    .compare = traceLlvmComparison,
    .readStep = stepBetween,
    .reduce = reduceLlvm,
    .reproducer = reproducer,
};

constinit const FrontEnd llvmLogFrontEnd{
    .name = "llvm-log",
    .ending = ".log",
    .recognises = holdsLlvmDumps,
    .clean = plainLog,
    .syntax = syntax,
    .dumps = &llvmFrontEnd,
    .trace = [](const CheckRequest& request) { return traceLlvmLog(request.source); },
    .hasPasses = [](const Source& source) { return holdsLlvmDumps(source.text); },
    .reproducer = reproducer,
};

} // namespace plumb::internal
