// Checking PolyBench's table against testing it, and how checking grows with the work a kernel
// does.

#include "bridges/mlir/harness.h"
#include "bridges/mlir/import.h"
#include "driver/files.h"
#include "driver/mlir/reproducer.h"
#include "driver/processes.h"
#include "ir/error.h"
#include "ir/limits.h"
#include "ir/semantics.h"
#include "ir/stopwatch.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Program.h>

using namespace plumb::internal;

namespace {

const std::vector<std::string> opt{"mlir-opt-22"};

struct Cost {
  double seconds = 0, megabytes = 0;
};

std::string afterPasses(const std::string& text, const std::string& pipeline) {
  return runProcess({opt[0], "--pass-pipeline=" + pipeline}, text, 0).output;
}

Cost check(const std::string& before, const std::string& after, int status) {
  llvm::SmallString<128> result;
  if (llvm::sys::fs::createTemporaryFile("after", "mlir", result))
    llvm::reportFatalUsageError("cannot make a temporary file");
  llvm::FileRemover remove(result);
  writeFile(result.str().str(), after);
  std::optional<llvm::sys::ProcessStatistics> used;
  double seconds = secondsFor([&] {
    if (llvm::sys::ExecuteAndWait(
            PLUMB_PROGRAM, {PLUMB_PROGRAM, "equiv", before, result, "--jobs=1", "--require=proved"},
            std::nullopt, {std::nullopt, "", std::nullopt}, 0, 0, nullptr, nullptr,
            &used) != status)
      llvm::reportFatalUsageError(llvm::Twine("an unexpected verdict on ") + before);
  });
  return {seconds, used ? double(used->PeakMemory) / 1024 : 0};
}

/// Writing the harness is not counted.
double secondsToRun(const std::string& text) {
  constexpr int64_t longestKernel = 128;
  ImportedFunction kernel = importMlir({"kernel", text}).functions.at(0);
  Inputs inputs;
  for (const Parameter& parameter : kernel.function->parameters) {
    Argument& argument = inputs.arguments.emplace_back();
    for (const Parameter::Dimension& d : parameter.dimensions)
      argument.dimensions.push_back({0, d.extent.asInt().value_or(longestKernel)});
    // Arrays are left as they are allocated, and are not printed.
    if (!parameter.isBuffer())
      argument.elements = {
          {parameter.symbol.type().isFloat() ? fromFloat(parameter.symbol.type(), 2) : 2}};
  }
  for (Parameter& parameter : kernel.function->parameters)
    if (parameter.isBuffer()) parameter.role = Parameter::Input;
  std::string harness = mlirHarness(std::array<const Function*, 1>{&*kernel.function}, kernel.name,
                                    std::span(&inputs, 1));
  return secondsFor([&] {
    ProcessResult run = runProcess({"mlir-runner-22", "-O0", "--entry-point-result=void"},
                                   lowerForRunner(harness, opt), 0);
    if (!run.failure.empty())
      llvm::reportFatalUsageError(llvm::Twine(kernel.name + " " + run.failure));
  });
}

void compareOnTable(const std::string& folder) {
  std::string table = readFile(folder + "/outcomes.tsv", limits::irBytes);
  double checking = 0;
  double testing = 0;
  int pairs = 0;
  for (llvm::StringRef row : llvm::split(table, '\n')) {
    if (!row.ends_with("\tsame") && !row.ends_with("\tdiffers")) continue;
    std::string path = concat(folder, '/', row.split('\t').first.str(), ".mlir");
    std::string before = readFile(path, limits::irBytes);
    std::string after = afterPasses(before, row.split('\t').second.split('\t').first.str());
    checking += check(path, after, row.ends_with("same") ? 0 : 1).seconds;
    testing += secondsToRun(before) + secondsToRun(after);
    ++pairs;
  }
  llvm::outs() << llvm::formatv(
      "\nPolyBench, {0} pairs: checked in {1:F1} s, compiled and run in {2:F1} s, ratio {3:F2}\n",
      pairs, checking, testing, checking / testing);
}

void compareSizes() {
  std::string kernel = readFile(PLUMB_ROOT "/corpora/mlir/kernels/gemm.mlir", limits::irBytes);
  std::vector<Cost> costs;
  for (int rows : {20, 200}) {
    std::string text = kernel;
    for (const auto& [bound, size] : {std::pair("to %m", concat("to ", rows)),
                                      {"to %n", "to 50"},
                                      {"to %p", "to 50"},
                                      {"x?x", "x50x"}})
      text = llvm::join(llvm::split(text, bound), size);
    llvm::SmallString<128> path;
    if (llvm::sys::fs::createTemporaryFile("gemm", "mlir", path))
      llvm::reportFatalUsageError("cannot make a temporary file");
    llvm::FileRemover remove(path);
    writeFile(path.str().str(), text);
    costs.push_back(
        check(path.str().str(),
              afterPasses(text, "builtin.module(func.func(affine-loop-tile{tile-size=7}))"), 0));
  }
  llvm::outs() << llvm::formatv("gemm at ten times the operations: {0:F2} to {1:F2} s, ratio "
                                "{2:F1}; {3:F0} to {4:F0} MB, ratio {5:F1}\n",
                                costs[0].seconds, costs[1].seconds,
                                costs[1].seconds / costs[0].seconds, costs[0].megabytes,
                                costs[1].megabytes, costs[1].megabytes / costs[0].megabytes);
}

} // namespace

int main() {
  std::string folder = PLUMB_ROOT "/../shared/polybench";
  if (llvm::sys::fs::exists(folder))
    compareOnTable(folder);
  else
    llvm::outs() << "skipped: there is no ../shared/polybench\n";
  compareSizes();
}
