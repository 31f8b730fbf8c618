#include "tests/support/catch.h"
#include "tests/support/files.h"

using namespace plumb::test;

namespace {

const std::string module = R"(func.func @f(%left: i32, %right: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.addi %left, %zero : i32
  %gap = arith.subi %same, %right : i32
  return %gap : i32
}
)";

Finished checkWithPlugin(Scratch& scratch, const std::string& pipeline,
                         std::vector<std::string> more = {}) {
  more.insert(more.begin(), {"check", scratch.write("gap.mlir", module), "--load-pass-plugin",
                             PLUMB_PASS_PLUGIN, "--pass-pipeline", pipeline});
  return runPlumb(more);
}

} // namespace

TEST_CASE("a plugin's wrong pass is named, with the user's own names and lines") {
  Scratch scratch;
  Finished run =
      checkWithPlugin(scratch, "builtin.module(func.func(canonicalize,swap-subtractions),cse)");
  CHECK(run.status == 1);
  CHECK_THAT(run.out, ContainsSubstring("canonicalize         proved"));
  CHECK_THAT(run.out, ContainsSubstring("swap-subtractions breaks f"));
  CHECK_THAT(run.out, ContainsSubstring("%right = "));
  CHECK_THAT(run.out, ContainsSubstring("gap.mlir:4: %gap = arith.subi %same, %right"));
}

TEST_CASE("a pass that crashes or hangs is reported, and the steps before it are kept") {
  Scratch scratch;
  Finished crashed = checkWithPlugin(scratch, "canonicalize,crash");
  CHECK(crashed.status == 4);
  CHECK_THAT(crashed.out, ContainsSubstring("canonicalize         proved"));
  CHECK_THAT(crashed.err, ContainsSubstring("crash crashed with signal 9\nlast words"));
  Finished hung = checkWithPlugin(scratch, "hang", {"--timeout=1"});
  CHECK(hung.status == 4);
  CHECK_THAT(hung.err, ContainsSubstring("hang hung"));
}

TEST_CASE("a reproducer shows the wrong value without Plumb") {
  SKIP_UNLESS(!findProgram("mlir-runner-22").empty(), "mlir-runner-22");
  Scratch scratch;
  REQUIRE(checkWithPlugin(scratch, "swap-subtractions", {"--reproducer", scratch.path("show.mlir")})
              .status == 1);
  Finished shown = runProgram(findProgram("mlir-runner-22"),
                              {"--entry-point-result=void", scratch.path("show.mlir")});
  CHECK(shown.out.starts_with("result 0 is "));
  CHECK_THAT(shown.out, ContainsSubstring(" before, and "));
}

TEST_CASE("a log is checked dump by dump") {
  Scratch scratch;
  Finished opt =
      runPlumb({"mlir-opt", scratch.write("gap.mlir", module),
                "--load-pass-plugin=" PLUMB_PASS_PLUGIN, "--mlir-print-ir-after-all",
                "--pass-pipeline=builtin.module(func.func(cse,canonicalize,swap-subtractions))"});
  Finished run = runPlumb({"check", scratch.write("passes.log", opt.err)});
  CHECK(run.status == 1);
  CHECK_THAT(run.out, ContainsSubstring("canonicalize         proved"));
  CHECK_THAT(run.out, ContainsSubstring("swap-subtractions breaks f"));
}

TEST_CASE("a lit test says its own pipeline, and is split as it asks") {
  Scratch scratch;
  std::string test =
      "// RUN: mlir-opt %s -split-input-file \\\n// RUN:   -canonicalize --cse | FileCheck %s\n" +
      module + "// -----\n" + module;
  Finished run = runPlumb({"check", scratch.write("test.mlir", test)});
  CHECK(run.status == 0);
  CHECK(run.out.find("canonicalize") != run.out.rfind("canonicalize"));
  CHECK_THAT(run.out, ContainsSubstring("cse "));
}

TEST_CASE("every RUN line is checked, or said not to be") {
  auto [lines, status] = GENERATE(table<std::string, int>({
      {"RUN: mlir-opt %s -p swap-subtractions", 1},
      {"RUN: mlir-opt %s -cse|mlir-opt -p swap-subtractions | FileCheck %s", 1},
      {"RUN: mlir-opt %s | my-opt -p 'builtin.module(swap-subtractions)'", 1},
      {"RUN: mlir-opt %s -cse -o %t && mlir-opt %t -p swap-subtractions 2>&1", 1},
      {"RUN: mlir-opt -cse < %s > %t\n// RUN: cat %t | mlir-opt -p swap-subtractions", 1},
      {"DEFINE: %{pass} = -cse\n// REDEFINE: %{pass} = -p swap-subtractions\n"
       "// RUN: mlir-opt %s %{pass}",
       1},
      {"RUN: mlir-opt %s -p crash\n// RUN: mlir-opt %s -p swap-subtractions", 1},
      {"RUN: mlir-opt %s -p crash", 4},
      {"RUN: not mlir-opt %s -p crash 2>&1 | FileCheck %s", 0},
      {"RUN: mlir-opt %s | mlir-opt | FileCheck %s", 0},
      {"RUN: mlir-opt %s -no-such-pass", 3},
      {"RUN: mlir-opt %s %{from-lit}", 3},
      {"RUN: mlir-opt %S/other.mlir -cse", 3},
      {"RUN: sed s/subi/addi/ %s | mlir-opt -cse", 3},
      {"RUN: env A=1 mlir-opt %s -cse", 3},
  }));
  Scratch scratch;
  std::string test = "// RUN: mlir-opt %s -canonicalize\n// " + lines + "\n" + module;
  Finished run = runPlumb(
      {"check", scratch.write("test.mlir", test), "--load-pass-plugin", PLUMB_PASS_PLUGIN});
  INFO(lines << '\n' << run.out << run.err);
  CHECK(run.status == status);
  if (status == 3) CHECK_THAT(run.out, ContainsSubstring("RUN line at line 2 cannot be followed"));
}

TEST_CASE("a RUN line that repeats another is checked once") {
  Scratch scratch;
  Finished run = runPlumb(
      {"check", scratch.write("test.mlir", "// RUN: mlir-opt %s -cse\n// RUN: mlir-opt --cse %s\n"
                                           "// RUN: mlir-opt %s -cse -canonicalize\n" +
                                               module)});
  CHECK(run.status == 0);
  CHECK(run.out.starts_with("cse "));
  CHECK(run.out.rfind("cse ") == 0);
}

TEST_CASE("a pipeline or a program that does not exist is bad usage") {
  Scratch scratch;
  auto [flags, cause] = GENERATE(table<std::vector<std::string>, std::string>({
      {{}, "no RUN line"},
      {{"--pass-pipeline=no-such-pass"}, "'no-such-pass' is not a pass"},
      {{"--pass-pipeline=func.func(cse"}, "brackets"},
      {{"--pass-pipeline=cse", "--opt=no-such-opt"}, "no program 'no-such-opt'"},
      {{"--pass-pipeline=cse", "--load-pass-plugin=none.so"}, "no such library"},
  }));
  flags.insert(flags.begin(), {"check", scratch.write("gap.mlir", module)});
  Finished run = runPlumb(flags);
  CHECK(run.status == 2);
  CHECK_THAT(run.err, ContainsSubstring(cause));
}
