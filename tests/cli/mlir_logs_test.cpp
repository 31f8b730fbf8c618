#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/logs.h"

using namespace plumb::test;

namespace {

const std::string module = R"(func.func private @declared()
func.func @f(%left: i32, %right: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.addi %left, %zero : i32
  %gap = arith.subi %same, %right : i32
  return %gap : i32
}
func.func @g(%x: i32) -> i32 {
  return %x : i32
}
)";

const std::string before = "--mlir-print-ir-before-all";
const std::string after = "--mlir-print-ir-after-all";
const std::string moduleScope = "--mlir-print-ir-module-scope";

std::string logOf(const std::string& pipeline, std::vector<std::string> flags = {before, after}) {
  flags.insert(flags.begin(), {"mlir-opt", "--load-pass-plugin=" PLUMB_PASS_PLUGIN,
                               "--pass-pipeline=builtin.module(" + pipeline + ")"});
  if (flags.back() == moduleScope) flags.emplace_back("--mlir-disable-threading");
  return runPlumb(flags, module).err;
}

Finished checkLog(const std::string& log) {
  Scratch scratch;
  return runPlumb({"check", scratch.write("passes.log", log)});
}

} // namespace

TEST_CASE("a log names its passes, whatever its scope") {
  std::string nesting = GENERATE("func.func(cse,canonicalize),symbol-dce", "cse,inline,symbol-dce");
  std::string scope =
      GENERATE(as<std::string>(), "--mlir-print-debuginfo", moduleScope, "--mlir-print-op-generic");
  Finished run = checkLog(logOf(nesting, {before, after, scope}));
  INFO(nesting << ' ' << scope << '\n' << run.out << run.err);
  CHECK(run.status == 0);
  CHECK(run.out.starts_with("cse "));
  CHECK_THAT(run.out, ContainsSubstring("\nsymbol-dce f ") && !ContainsSubstring("operation"));
}

TEST_CASE("a log that lacks one side of a pass is unknown, and names the flag that shows it") {
  std::string pipeline = GENERATE("swap-subtractions,cse", "func.func(swap-subtractions,cse)");
  Finished run = checkLog(logOf(pipeline, {after}));
  CHECK(run.status == 3);
  CHECK_THAT(run.out, ContainsSubstring("add " + before));
  run = checkLog(logOf("cse,swap-subtractions", {before}));
  CHECK(run.status == 3);
  CHECK_THAT(run.out, ContainsSubstring("use " + after));
  CHECK(checkLog(logOf(pipeline, {before})).status == 1);
  CHECK(
      checkLog(logOf("cse,canonicalize", {before, after, "--mlir-print-ir-after-change"})).status ==
      0);
}

TEST_CASE("a log in which a public function vanishes is not accepted") {
  std::string log = logOf(GENERATE("cse", "func.func(cse),cse"));
  size_t start = log.rfind("  func.func @g");
  log.erase(start, log.find("  }\n", start) + 4 - start);
  Finished run = checkLog(log);
  CHECK((run.status == 1 || run.status == 3));
  CHECK_THAT(run.out, ContainsSubstring("gone"));
}

TEST_CASE("a log of a compiler that crashed exits with 4, and keeps the steps before") {
  Finished run = checkLog(logOf("canonicalize,crash"));
  CHECK(run.status == 4);
  CHECK_THAT(run.out, ContainsSubstring("canonicalize f       proved"));
  CHECK_THAT(run.err, ContainsSubstring("crash failed"));

  CHECK(checkLog("Stack dump:\n0.\tProgram arguments: mlir-opt\n").status == 4);

  std::string words = GENERATE("Stack dump:", "opt: a.cpp:3: void f(): Assertion `x' failed.",
                               "LLVM ERROR: out of memory", "Segmentation fault (core dumped)",
                               "a.mlir:3:4: error: failed to legalize operation");
  run = checkLog(logOf("canonicalize") + words + "\n");
  CHECK(run.status == 4);
  CHECK_THAT(run.err, ContainsSubstring(words));
}

TEST_CASE("a log of MLIR's that is cut short inside a pass exits with 4") {
  std::string log = logOf("cse,canonicalize");
  for (size_t size = log.rfind("// -----// IR Dump Before") + 3; size < log.rfind('}');
       size += 61) {
    INFO(log.substr(0, size));
    CHECK(checkLog(log.substr(0, size)).status == 4);
  }
}

TEST_CASE("a log is read through colours, timestamps and UTF-16") {
  auto* saved = GENERATE(asInCi, asUtf16);
  CHECK(checkLog(saved(logOf("func.func(cse),canonicalize"))).status == 0);
  CHECK(checkLog(saved(logOf("func.func(cse),swap-subtractions"))).status == 1);
  Finished unmarked = checkLog(asUtf16(logOf("cse")).substr(2));
  CHECK(unmarked.status == 2);
  CHECK_THAT(unmarked.err, ContainsSubstring("UTF-16"));
}
