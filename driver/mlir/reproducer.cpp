#include "driver/mlir/reproducer.h"

#include "bridges/mlir/harness.h"
#include "bridges/mlir/runner_lowering.h"
#include "driver/processes.h"
#include "ir/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace plumb::internal {
namespace {

constexpr unsigned secondsToLower = 120;

std::string asComment(llvm::StringRef text) {
  std::string comment;
  for (llvm::StringRef line : llvm::split(text.rtrim(), '\n')) {
    std::string plain = line.str();
    std::ranges::replace_if(plain, [](char c) { return c == '\r' || c == '\0'; }, ' ');
    comment += llvm::StringRef("// " + plain).rtrim().str() + '\n';
  }
  return comment;
}

} // namespace

std::string lowerForRunner(const std::string& harness, std::vector<std::string> opt) {
  opt.push_back(concat("--pass-pipeline=", loweringForRunner(harness)));
  ProcessResult lowered = runProcess(opt, harness, secondsToLower);
  if (!lowered.failure.empty())
    throw Unsupported(concat("MLIR's lowering ", lowered.failure, ": ",
                             llvm::StringRef(lowered.errors).split('\n').first.str()));
  llvm::SmallVector<llvm::StringRef> left;
  if (llvm::Regex(
          R"([ ]((affine|arith|bufferization|builtin|complex|gpu|linalg|math|memref|nvvm|scf|tensor|tosa|vector)\.[a-z_.]+) )")
          .match(lowered.output, &left))
    throw Unsupported("MLIR has no lowering for this " + left[1].str());
  return lowered.output;
}

std::string reproducerOf(const Step& step, const Counterexample& example,
                         const std::vector<std::string>& opt) {
  if (!example.replayed) throw Unsupported("the fault was found without running");
  std::string harness = mlirHarness(std::array{step.before().get(), step.after().get()},
                                    step.function, std::span(&example.inputs, 1));
  std::string lowered = lowerForRunner(harness, opt);
  bool needsLibrary = llvm::Regex("llvm.func @(memrefCopy|print[A-Z])").match(lowered);
  std::string heading =
      concat("Run this with: mlir-runner --entry-point-result=void FILE",
             needsLibrary ? " --shared-libs=$(llvm-config --libdir)/libmlir_c_runner_utils.so" : "",
             "\n\n", step.pass, " breaks @", step.function, " (", nameOf(example.kind),
             "): ", example.message,
             ".\nIt runs the function from before and after, and prints each value that differs.\n",
             example.kind == FaultKind::Value
                 ? ""
                 : "A fault of this kind may also crash, or by luck give the right values.\n",
             "\nIt is this program, after --pass-pipeline='", loweringForRunner(harness), "':\n\n");
  return asComment(heading + harness) + '\n' + lowered;
}

} // namespace plumb::internal
