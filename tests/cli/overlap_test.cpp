#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/mlir.h"

using namespace plumb::test;

namespace {

/// Stores 1 to the first argument and 2 to the second, in one order or the other.
std::string twoStores(bool isSwapped, const std::string& dialect = "memref") {
  std::string first = dialect + ".store %one, %a[] : memref<i32>\n";
  std::string second = dialect + ".store %two, %b[] : memref<i32>\n";
  return "func.func @f(%a: memref<i32>, %b: memref<i32>) {\n%one = arith.constant 1 : i32\n"
         "%two = arith.constant 2 : i32\n" +
         (isSwapped ? second + first : first + second) + "return\n}\n";
}

Finished compare(const std::string& before, const std::string& after,
                 std::vector<std::string> flags = {}) {
  Scratch scratch;
  flags.insert(flags.begin(),
               {"equiv", scratch.write("a.mlir", before), scratch.write("b.mlir", after)});
  return runPlumb(flags);
}

} // namespace

TEST_CASE("memref arguments may overlap, and the report says how to rule that out") {
  Finished run = compare(twoStores(false), twoStores(true));
  CHECK(run.status == 1);
  CHECK_THAT(run.out, ContainsSubstring("what to try") && ContainsSubstring("--no-alias"));
  CHECK(compare(twoStores(false), twoStores(true), {"--no-alias", "--require=proved"}).status == 0);
  CHECK(compare(twoStores(false), twoStores(true), {"--no-alias", "--alias"}).status == 2);
}

TEST_CASE("arguments are distinct if the first program says so, unless --alias is given") {
  auto marked = [](const std::string& text) {
    return replaced(text, "%a: memref<i32>", "%a: memref<i32> {llvm.noalias}");
  };
  for (const auto& [before, after] : {std::pair(marked(twoStores(false)), marked(twoStores(true))),
                                      std::pair(twoStores(false, "affine"), twoStores(true))}) {
    CHECK(compare(before, after, {"--require=proved"}).status == 0);
    CHECK(compare(before, after, {"--alias"}).status == 1);
  }
  CHECK(compare(twoStores(false), twoStores(true, "affine")).status == 1);
}

TEST_CASE("what the first program says of overlap holds for the whole trace") {
  auto checkLog = [](const std::string& firstDialect) {
    Scratch scratch;
    auto dump = [](const std::string& heading, const std::string& text) {
      return "// -----// IR Dump " + heading + " //----- //\n" + text + "\n";
    };
    std::string log = dump("Before Lower (lower)", twoStores(false, firstDialect)) +
                      dump("After Lower (lower)", twoStores(false)) +
                      dump("Before Swap (swap)", twoStores(false)) +
                      dump("After Swap (swap)", twoStores(true));
    return runPlumb({"check", scratch.write("passes.log", log), "--require=proved"}).status;
  };
  CHECK(checkLog("affine") == 0);
  CHECK(checkLog("memref") == 1);
}

TEST_CASE("a counterexample gives memory that arguments share one value") {
  auto function = [](const std::string& accesses) {
    return "func.func @f(%a: memref<i8>, %b: memref<2xi8>, %c: memref<2xi8>) -> i8 {\n"
           "%zero = arith.constant 0 : i8\n%one = arith.constant 1 : index\n"
           "memref.store %zero, %a[] : memref<i8>\n" +
           accesses + "return %x : i8\n}\n";
  };
  std::string load = "%x = memref.load %c[%one] : memref<2xi8>\n";
  std::string store = "memref.store %zero, %b[%one] : memref<2xi8>\n";
  Report report = compareMlir(function(load + store), function(store + load));
  REQUIRE(report.verdict() == Verdict::Refuted);
  const std::vector<Argument>& arguments = report.steps[0].counterexample->inputs.arguments;
  CHECK(arguments[1].elements[1].bits != 0);
  CHECK(arguments[2].elements[1] == arguments[1].elements[1]);
}

TEST_CASE("a step that is not proved says why, and what to try") {
  std::string folder = inProject("corpora/traps/dim-narrowed-to-i32/");
  std::vector<std::string> words{"equiv", folder + "src.mlir", folder + "bad.mlir"};
  Finished run = runPlumb(words);
  CHECK(run.status == 3);
  CHECK_THAT(run.out, ContainsSubstring("why not proved") &&
                          ContainsSubstring("too large to run") &&
                          ContainsSubstring("what to try        run both sides natively"));
  words.emplace_back("--json");
  CHECK_THAT(runPlumb(words).out, ContainsSubstring("\"advice\": \"run both sides natively"));
}
