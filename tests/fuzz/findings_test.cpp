// What the fuzzer has found, kept in corpora/.

#include "driver/requests.h"
#include "fuzz/oracles.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

using namespace plumb::test;
using namespace plumb::internal;

TEST_CASE("the faults of ours that the fuzzer found stay fixed") {
  std::vector<std::string> files = filesIn(inProject("corpora/found"));
  CHECK(!files.empty());
  for (const std::string& file : files) {
    std::optional<Finding> finding = judgePipeline(contentOf(file), {});
    INFO(file << ": " << (finding ? finding->heading() : ""));
    CHECK(!finding);
    CHECK(runPlumb({"check", file, "--target=opencl"}).status ==
          (contentOf(file).starts_with("# XFAIL") ? 2 : 0));
  }
}

TEST_CASE("the miscompilations of MLIR's that the fuzzer found are refuted, and show natively") {
  std::vector<std::string> files = filesIn(inProject("corpora/mlir/found"));
  CHECK(files.size() >= 3);
  std::string runner = findProgram("mlir-runner-22");
  Scratch scratch;
  for (const std::string& file : files) {
    INFO(file);
    Finished check = runPlumb({"check", file, "--reproducer", scratch.path("show.mlir")});
    CHECK_THAT(check.out,
               ContainsSubstring(Finding::parse(contentOf(file)).value().pass + " breaks"));
    if (!runner.empty())
      CHECK_THAT(runProgram(runner, {"--entry-point-result=void", scratch.path("show.mlir")}).out,
                 ContainsSubstring(" before, and "));
  }
}
