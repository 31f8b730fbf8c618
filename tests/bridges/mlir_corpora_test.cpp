#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/mlir.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

using namespace plumb::test;

namespace {

Verdict verdictOn(const std::string& before, const std::string& after, bool alias = false) {
  return compareMlir(contentOf(before), contentOf(after),
                     {.aliasing = alias ? Aliasing::Always : Aliasing::Never})
      .verdict();
}

llvm::json::Object caseIn(const std::string& folder) {
  return std::move(
      *llvm::cantFail(llvm::json::parse(contentOf(folder + "/case.json"))).getAsObject());
}

/// Without the heading.
std::vector<std::vector<std::string>> rowsOf(const std::string& path) {
  std::vector<std::vector<std::string>> rows;
  std::string table = contentOf(path);
  for (llvm::StringRef line :
       llvm::split(llvm::StringRef(table).rtrim().split('\n').second, '\n')) {
    rows.emplace_back();
    for (llvm::StringRef cell : llvm::split(line, '\t')) rows.back().push_back(cell.str());
  }
  return rows;
}

} // namespace

TEST_CASE("each real miscompilation is refuted, and its fix accepted") {
  SKIP_UNLESS(exists(inShared("mlir-bugs")), "../shared/mlir-bugs");
  for (const std::string& folder : filesIn(inShared("mlir-bugs"))) {
    CAPTURE(folder);
    bool alias = caseIn(folder).getArray("needs") != nullptr;
    CHECK(verdictOn(folder + "/src.mlir", folder + "/bad.mlir", alias) == Verdict::Refuted);
    CHECK(verdictOn(folder + "/src.mlir", folder + "/good.mlir", alias) <= Verdict::Bounded);
  }
}

TEST_CASE("each release's own pass is caught in the act") {
  SKIP_UNLESS(exists(inShared("mlir-bugs")), "../shared/mlir-bugs");
  int release = GENERATE(16, 19, 22);
  std::string opt = concat("mlir-opt-", release);
  SKIP_UNLESS(!findProgram(opt).empty(), opt);
  for (const std::string& folder : filesIn(inShared("mlir-bugs"))) {
    CAPTURE(folder, opt);
    llvm::json::Object facts = caseIn(folder);
    if (!llvm::is_contained(*facts.getArray("wrong_in"), llvm::json::Value(release))) continue;
    std::vector<std::string> arguments{"check",           folder + "/src.mlir",
                                       "--pass-pipeline", facts.getString("pipeline")->str(),
                                       "--opt",           opt};
    if (facts.getArray("needs") != nullptr) arguments.emplace_back("--alias");
    CHECK(runPlumb(arguments).status == 1);
  }
}

TEST_CASE("faults that only long loops show are refuted, and their fixes proved") {
  SKIP_UNLESS(exists(inShared("long-loops")), "../shared/long-loops");
  for (const std::string& folder : filesIn(inShared("long-loops"))) {
    CAPTURE(folder);
    CHECK(verdictOn(folder + "/src.mlir", folder + "/bad.mlir") == Verdict::Refuted);
    CHECK(verdictOn(folder + "/src.mlir", folder + "/good.mlir") == Verdict::Proved);
  }
}

TEST_CASE("mlir-tv's pairs get their labels") {
  SKIP_UNLESS(exists(inShared("mlir-tv")), "../shared/mlir-tv");
  for (const std::vector<std::string>& row : rowsOf(inShared("mlir-tv/expected.tsv"))) {
    CAPTURE(row[0]);
    std::string stem = inShared("mlir-tv/" + row[0]);
    Verdict verdict = verdictOn(stem + ".src.mlir", stem + ".tgt.mlir");
    CHECK((row[1] == "correct" ? verdict <= Verdict::Bounded : verdict == Verdict::Refuted));
  }
}

TEST_CASE("PolyBench's kernels are proved or refuted as they run") {
  SKIP_UNLESS(exists(inShared("polybench")), "../shared/polybench");
  for (const std::vector<std::string>& row : rowsOf(inShared("polybench/outcomes.tsv"))) {
    if (row[2] == "unchanged") continue;
    CAPTURE(row[0], row[1]);
    int status = runPlumb({"check", inShared("polybench/" + row[0] + ".mlir"), "--pass-pipeline",
                           row[1], "--require=proved"})
                     .status;
    CHECK(status == (row[2] == "same" ? 0 : row[2] == "differs" ? 1 : 4));
  }
}

TEST_CASE("tiling and fusion are proved for sizes given at run time") {
  std::string stem = inProject("corpora/mlir/kernels/") +
                     GENERATE("blur", "gemm", "running-sums", "scaled-transpose", "two-products");
  CAPTURE(stem);
  CHECK(verdictOn(stem + ".mlir", stem + ".fused.mlir") == Verdict::Proved);
  Finished tiled =
      runPlumb({"check", stem + ".mlir", "--pass-pipeline=func.func(affine-loop-tile{tile-size=7})",
                "--require=proved"});
  CHECK(tiled.status == 0);
  CHECK_THAT(tiled.out, ContainsSubstring("dataflow"));
}
