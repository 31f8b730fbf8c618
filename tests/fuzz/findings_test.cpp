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

// It is too slow to check, so it is not in the corpus.
TEST_CASE("requirements with thousands of steps are compiled") {
  Finished run = runPlumb({"compile", "-", "--emit=llvm", "-o", "-"}, R"(
input img: u8[2]
func f1(x, y) = - img(1, y)
func f2(x, y) = f1(y, x) + f1(x, y)
output f2
schedule fuzzed {
  f1.compute_at(f2, x).fuse(x, y, v1).vectorize(v1, 1)
  f2.split(y, y, v2, 2).specialize(0 > 1).split(y, y, v3, 2).split(y, y, v4, 2)
}
)");
  CHECK(run.status == 0);
  CHECK_THAT(run.out, ContainsSubstring("coordinates overflow 32 bits"));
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
      CHECK_THAT(
          runProgram(runner, {"--entry-point-result=void",
                              "--shared-libs=" PLUMB_LLVM_LIBRARIES "/libmlir_c_runner_utils.so",
                              scratch.path("show.mlir")})
              .out,
          ContainsSubstring(" before, and "));
  }
}
