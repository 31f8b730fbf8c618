#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/mlir.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

using namespace plumb::test;

namespace {

std::string verdictOf(std::vector<std::string> words) {
  words.insert(words.end(), {"--json", "--no-cache"});
  Finished run = runPlumb(words);
  INFO(run.err);
  REQUIRE(run.status != 2);
  return llvm::cantFail(llvm::json::parse(run.out)).getAsObject()->getString("verdict")->str();
}

/// Checks the row of `corpora/models/runs.tsv`.
void checkRow(const std::string& model, const std::string& pipeline) {
  CAPTURE(model, pipeline);
  std::string table = contentOf(inProject("corpora/models/runs.tsv"));
  for (llvm::StringRef line : llvm::split(table, '\n')) {
    llvm::SmallVector<llvm::StringRef> cells;
    line.split(cells, '\t');
    if (cells[0] != model + ".mlir" || cells[1] != pipeline) continue;
    CHECK(verdictOf({"check", inProject("corpora/models/" + model + ".mlir"), "--pass-pipeline",
                     cells[3].str()}) == cells[2].str());
    return;
  }
  FAIL("there is no such row");
}

const std::string convolution = R"(
!image = tensor<1x58x58x64xf32>
!filter = tensor<3x3x64x128xf32>
!result = tensor<1x56x56x128xf32>
func.func @f(%x: !image, %w: !filter, %start: !result) -> !result {
  %y = linalg.conv_2d_nhwc_hwcf ins(%x, %w : !image, !filter) outs(%start : !result) -> !result
  return %y : !result
}
)";

/// Tiles of channels go outside the window's loops, which reorders each sum.
const std::string tilingOfChannels = R"(
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %conv = transform.structured.match ops{["linalg.conv_2d_nhwc_hwcf"]} in %root : (!op) -> !op
    %tile, %loops:2 = transform.structured.tile_using_for %conv tile_sizes [0, 8, 0, 0, 0, 0, 24]
        : (!op) -> (!op, !op, !op)
    transform.yield
  }
}
)";

const std::string sumOfRows = R"(func.func @f(%a: memref<?x?xi32>, %n: index, %m: index) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = memref.alloca() : memref<i32>
  affine.store %zero, %sum[] : memref<i32>
  affine.for %i = 0 to %n { affine.for %j = 0 to %m {
    %x = affine.load %a[%i, %j] : memref<?x?xi32>
    %old = affine.load %sum[] : memref<i32>
    %new = arith.addi %old, %x : i32
    affine.store %new, %sum[] : memref<i32>
  } }
  %result = affine.load %sum[] : memref<i32>
  return %result : i32
}
)";

} // namespace

// `./dev bench models` checks every row.
TEST_CASE("models are proved at their real sizes") {
  checkRow("mlp", "cpu");
  checkRow("mlp", "out-params");
  checkRow("matmul", "tiled");
  checkRow("matmul", "gpu");
  checkRow("conv", "tiled");
  checkRow("conv-tosa", "cpu");
}

TEST_CASE("models are proved at run-time sizes, and with tensors in branches and loops") {
  checkRow("matmul-dynamic", "tiled");
  checkRow("mlp-dynamic", "cpu");
  checkRow("mlp", "strided");
  checkRow("optional-abs", "cpu");
  checkRow("recurrent", "cpu");
}

TEST_CASE("slips in models are refuted at their real sizes, and their twins proved") {
  std::vector<std::string> folders = filesIn(inProject("corpora/models/slips"));
  REQUIRE(!folders.empty());
  for (const std::string& folder : folders) {
    CAPTURE(folder);
    CHECK(verdictOf({"equiv", folder + "/src.mlir", folder + "/good.mlir"}) == "proved");
    CHECK(verdictOf({"equiv", folder + "/src.mlir", folder + "/bad.mlir"}) == "refuted");
  }
}

TEST_CASE("a script from a library reorders a convolution's sums, and is proved") {
  Scratch scratch;
  std::string library = scratch.write("library.mlir", tilingOfChannels);
  Finished run = runPlumb(
      {"check", scratch.write("conv.mlir", convolution), "--pass-pipeline",
       "transform-preload-library{transform-library-paths=" + library + "},transform-interpreter"});
  CHECK(run.status == 0);
  CHECK_THAT(run.out, ContainsSubstring("proved   dataflow"));
}

TEST_CASE("a sum may change its order only where that keeps its value") {
  std::string byColumns = replaced(sumOfRows, "%i = 0 to %n { affine.for %j = 0 to %m",
                                   "%j = 0 to %m { affine.for %i = 0 to %n");
  CHECK(compareMlir(sumOfRows, byColumns).verdict() == Verdict::Proved);
  CHECK(compareMlir(sumOfRows, replaced(byColumns, "%i = 0", "%i = 1")).verdict() ==
        Verdict::Refuted);
  auto reversing = [](const std::string& text) {
    return replaced(text, "addi %old, %x", "subi %x, %old");
  };
  CHECK(compareMlir(reversing(sumOfRows), reversing(byColumns)).verdict() == Verdict::Refuted);
}
