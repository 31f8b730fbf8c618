#include "tests/support/catch.h"
#include "tests/support/files.h"

using namespace plumb::test;

namespace {

using Words = std::vector<std::string>;

std::string blur() { return inProject("corpora/pipelines/blur.plumb"); }

constexpr const char* module = "func.func @f(%a: i32) -> i32 {\nreturn %a : i32\n}\n";

} // namespace

TEST_CASE("a mistyped command line is bad usage") {
  auto [words, cause] = GENERATE(table<Words, std::string>({
      {{"check", blur(), "--htlm", "page.html"}, "did you mean '--html'?"},
      {{"check", blur(), "--h"}, "no flag '--h'"},
      {{"gate", blur(), "-hx"}, "no flag '-hx'"},
      {{"check", blur(), "--help-hidden"}, "no flag"},
      {{"check", blur(), "--version"}, "no flag"},
      {{"check", blur(), "--debug-pass=Arguments"}, "no flag '--debug-pass'"},
      {{"gate", blur(), "--junit", "--json"}, "'--junit' takes a value"},
      {{"check", blur(), "--timeout"}, "'--timeout' takes a value"},
      {{"--version", "check"}, "cannot follow"},
      {{"help", "chek"}, "cannot follow"},
  }));
  Finished run = runPlumb(words);
  CHECK(run.status == 2);
  CHECK_THAT(run.err, ContainsSubstring(cause));
}

TEST_CASE("help is given when it is asked for") {
  Finished run =
      runPlumb(GENERATE(Words{"gate", "--help"}, Words{"gate", "-h"}, Words{"help", "gate"}));
  CHECK(run.status == 0);
  CHECK_THAT(run.out, ContainsSubstring("--write-baseline"));
}

TEST_CASE("output that cannot be written is an error, and no verdict") {
  Words words = GENERATE(Words{"gate", blur(), "--no-cache", "--schedule=hoisted"},
                         Words{"check", blur()}, Words{"check", "--help"}, Words{"--version"},
                         Words{"fuzz", "--replay", blur()}, Words{"passes"});
  words.insert(words.begin(), {"-c", R"(exec "$0" "$@" > /dev/full)", PLUMB_PROGRAM});
  Finished run = runProgram("/bin/sh", words);
  CHECK(run.status == 2);
  CHECK_THAT(run.err, ContainsSubstring("cannot write"));
}

TEST_CASE("escape codes in input do not reach the terminal") {
  Scratch scratch;
  std::string opt = scratch.write("opt", "#!/bin/sh\nprintf '\\033[2J\\302\\233' >&2\nexit 1\n");
  REQUIRE(runProgram(findProgram("chmod"), {"+x", opt}).status == 0);
  std::string odd = scratch.write("a\x1b[2J.plumb", "func");
  std::string test = scratch.write("b.mlir", std::string("// RUN: mlir-opt %s -cse\n") + module);
  for (const Words& words :
       {Words{"check", odd}, Words{"check", test, "--opt", opt},
        Words{"gate", scratch.path(""), "--no-cache", "--opt", opt},
        Words{"gate", odd, "--no-cache", "--junit=-"}, Words{"check", "--\x1b[2J"}}) {
    Finished run = runPlumb(words);
    CHECK_THAT(run.out + run.err, ContainsSubstring("\\x1b[2J") && !ContainsSubstring("\x1b") &&
                                      !ContainsSubstring("\xC2\x9B"));
  }
}

TEST_CASE("the time limit covers the compiler's passes together") {
  Scratch scratch;
  std::string opt = scratch.write("opt", "#!/bin/sh\nsleep 0.3\ncat\n");
  REQUIRE(runProgram(findProgram("chmod"), {"+x", opt}).status == 0);
  std::string pipeline = "cse";
  for (int i = 0; i < 20; ++i) pipeline += ",cse";
  Finished run = runPlumb({GENERATE("check", "gate"), scratch.write("a.mlir", module), "--opt", opt,
                           "--pass-pipeline", pipeline, "--timeout=2", "--no-cache"});
  CHECK(run.status == 3);
  CHECK_THAT(run.out, ContainsSubstring("time"));
}

TEST_CASE("a command that is stuck outside the verifier ends at its time limit") {
  Scratch scratch;
  // Nothing ever writes to it.
  std::string pipe = scratch.path("a.mlir");
  REQUIRE(runProgram(findProgram("mkfifo"), {pipe}).status == 0);
  for (Words words : {Words{"check", pipe}, Words{"equiv", pipe, pipe, "--json"},
                      Words{"gate", pipe}, Words{"reduce", pipe}}) {
    words.emplace_back("--timeout=0.1");
    Finished run = runPlumb(words);
    CHECK(run.status == 3);
    CHECK_THAT(run.out + run.err, ContainsSubstring("time ran out"));
  }
}

TEST_CASE("an affine expression that is too long is refused, with its line") {
  Scratch scratch;
  std::string term = GENERATE("d0 + ", "- ", "d0 floordiv 2 mod ", "(d0 * 2) -\n");
  auto check = [&](int count) {
    std::string text = "\n#map = affine_map<(d0) -> (";
    for (int i = 0; i < count; ++i) text += term;
    return runPlumb(
        {"check", scratch.write("a.mlir", text + "1)>\n" + module), "--pass-pipeline=cse"});
  };
  Finished run = check(100'000);
  CHECK(run.status == 2);
  CHECK_THAT(run.err, ContainsSubstring(term.ends_with('\n') ? "a.mlir:502:" : "a.mlir:2:") &&
                          ContainsSubstring("more than 1000 operators"));
  CHECK(check(1).status == 0);
}
