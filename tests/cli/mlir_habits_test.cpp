// What people are used to from `mlir-opt`, and their own dialects and tools.

#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/mlir.h"

#include <llvm/Support/FileSystem.h>

using namespace plumb::test;

namespace {

const std::string module = R"(func.func @f(%a: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.addi %a, %zero : i32
  return %same : i32
}
)";

void checkProvesCanonicalize(const std::vector<std::string>& words) {
  Finished run = runPlumb(words);
  INFO(run.err);
  CHECK(run.status == 0);
  CHECK_THAT(run.out, ContainsSubstring("canonicalize         proved   dataflow"));
}

const std::string withOwnSyntax = R"(func.func @g(%a: i32) -> i32 {
  %r = mine.twice %a : i32
  return %r : i32
}
)";

} // namespace

TEST_CASE("passes can be given as mlir-opt takes them") {
  Scratch scratch;
  std::string file = scratch.write("f.mlir", module);
  checkProvesCanonicalize({"check", file, "-cse", "--canonicalize=max-iterations=2 top-down=true"});
  checkProvesCanonicalize(
      {"check", "--allow-unregistered-dialect", file, "-p", "builtin.module(canonicalize)"});
  CHECK(runPlumb({"check", file, "--canonicalise"}).status == 2);
  CHECK(runPlumb({"check", file, "--cse", "-p", "builtin.module(cse)"}).status == 2);
  CHECK(runPlumb({"check", file, "-p", "canonicalize", "-p", "cse"}).status == 2);
  CHECK(runPlumb({"check", file, "-p", "func.fnuc(cse)"}).status == 2);
  CHECK(runPlumb({"check", file, "--canonicalize=max-iteration=1"}).status == 2);
  CHECK(runPlumb({"check", file, "--opt", PLUMB_BUILD "/bin/pixel-opt", "--mlir-disable-threading"})
            .status == 2);
}

TEST_CASE("bytecode, a reproducer and a folder of dumps are read") {
  Scratch scratch;
  std::string file = scratch.write("f.mlir", module);
  REQUIRE(runPlumb({"mlir-opt", file, "--emit-bytecode", "-o", scratch.path("f.mlirbc")}).status ==
          0);
  checkProvesCanonicalize({"check", scratch.path("f.mlirbc"), "--canonicalize"});
  std::string cut = scratch.write("cut.mlirbc", contentOf(scratch.path("f.mlirbc")).substr(0, 60));
  CHECK_THAT(runPlumb({"check", cut, "--cse"}).err, ContainsSubstring("cannot read this bytecode"));

  REQUIRE(runPlumb({"mlir-opt", file, "-p", "builtin.module(cse,func.func(canonicalize))",

                    "--mlir-print-ir-before-all", "--mlir-print-ir-after-all",
                    "--mlir-print-debuginfo", "--mlir-print-ir-tree-dir=" + scratch.path("dumps")})
              .status == 0);
  std::string resources = R"mlir({-#
    external_resources: {
      mlir_reproducer: {pipeline: "builtin.module(canonicalize{top-down=true})", verify_each: true}
    }
  #-})mlir";
  checkProvesCanonicalize({"check", scratch.write("crash.mlir", module + resources)});
  checkProvesCanonicalize({"check", scratch.path("dumps")});
}

TEST_CASE("a function in a dialect's own syntax does not hide the others") {
  Report report = compareMlir(withOwnSyntax + module,
                              withOwnSyntax + replaced(module, "constant 0", "constant 1"));
  REQUIRE(report.steps.size() == 2);
  CHECK(report.steps[0].verdict == Verdict::Unknown);
  CHECK_THAT(report.steps[0].reason, ContainsSubstring("the syntax of \"mine.twice\""));
  CHECK(report.steps[1].verdict == Verdict::Refuted);
}

TEST_CASE("a log that is all in a dialect's own syntax names that for each pass") {
  Scratch scratch;
  std::string dump = "module {\n  mine.func @f() {\n    mine.return\n  }\n}\n\n";
  Finished run = runPlumb(
      {"check",
       scratch.write("own.log", "// -----// IR Dump Before Mine (mine) //----- //\n" + dump +
                                    "// -----// IR Dump After Mine: mine{level=2 } //----- //\n" +
                                    replaced(dump, "mine.return", "mine.stop"))});
  CHECK(run.status == 3);
  CHECK_THAT(run.out, ContainsSubstring("the syntax of 'mine.func' is not known"));
}

TEST_CASE("an op that is said to be pure may be shared, but means no more than that") {
  std::string program = R"(func.func @f(%a: i32, %x: f32) -> f32 {
    %seven = arith.constant 7 : i32
    %flag = "mine.test"(%seven) : (i32) -> i1
    %one = "mine.scale"(%a, %x) : (i32, f32) -> f32
    %two = "mine.scale"(%a, %x) : (i32, f32) -> f32
    %r = arith.select %flag, %one, %x : f32
    return %r : f32
  })";
  auto statusAfter = [&](const std::string& old, const std::string& by, const char* pattern) {
    Scratch scratch;
    std::string tool = scratch.write(
        "my-opt", "#!/bin/sh\ncat " + scratch.write("after.mlir", replaced(program, old, by)));
    REQUIRE(!llvm::sys::fs::setPermissions(tool, llvm::sys::fs::owner_all));
    return runPlumb({"check", scratch.write("f.mlir", program), "--opt", tool, "-p", "mine",
                     "--pure-op", pattern})
        .status;
  };
  CHECK(statusAfter("%one, %x", "%two, %x", "mine.*") == 0);
  CHECK(statusAfter("%one, %x", "%two, %x", "mine.test") == 3);
  // Whichever a run takes the op to give, the other is possible too.
  CHECK(statusAfter("return %r", "return %one", "mine.*") == 3);
  CHECK(statusAfter("return %r", "return %x", "mine.*") == 3);
  CHECK(statusAfter("(%a, %x)", "(%seven, %x)", "mine.*") == 3);
}

TEST_CASE("another dialect's wrong pass is refuted through its own tool and lowering") {
  std::vector<std::string> words{"check",        inProject("examples/dialect/blend.mlir"),
                                 "--opt",        PLUMB_BUILD "/bin/pixel-opt",
                                 "--pixel-fold", "--pixel-regroup"};
  CHECK(runPlumb(words).status == 3);
  words.insert(words.end(), {"--lower-with", "pixel-to-arith"});
  Finished run = runPlumb(words);
  CHECK(run.status == 1);
  CHECK_THAT(run.out, ContainsSubstring("pixel-fold           proved"));
  CHECK_THAT(run.out, ContainsSubstring("pixel-regroup breaks blend"));
}
