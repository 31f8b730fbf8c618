#include "tests/support/catch.h"
#include "tests/support/files.h"

#include <llvm/ADT/StringExtras.h>

#include <filesystem>

using namespace plumb::test;

namespace {

std::string repeated(int count, const std::function<std::string(int)>& part) {
  std::string text;
  for (int i = 0; i < count; ++i) text += part(i);
  return text;
}

std::string repeated(int count, const std::string& part) {
  return repeated(count, [&](int) { return part; });
}

Finished inTwoGigabytes(std::vector<std::string> words) {
  words.insert(words.begin(), {"-c", R"(ulimit -v 2000000 && exec "$0" "$@")", PLUMB_PROGRAM});
  return runProgram("/bin/sh", words);
}

#define NEED_PLAIN_BUILD()                                                                         \
  SKIP_UNLESS(PLUMB_C_FLAG == std::string("-O1"), "a build without sanitizers")

} // namespace

TEST_CASE("within two gigabytes of address space, input past a limit is refused") {
  NEED_PLAIN_BUILD();
  using std::to_string;
  auto scheduled = [](const std::string& directives) {
    return "func f(x) = x\noutput f\nschedule s { f" + directives + " }\n";
  };
  auto chain = [](int length, int calls) {
    return "func g0(x) = x\n" +
           repeated(length,
                    [&](int i) {
                      return "func g" + to_string(i + 1) + "(x) = 1" +
                             repeated(calls,
                                      [&](int k) {
                                        return " + g" + to_string(i) + "(x * 3 + " + to_string(k) +
                                               ")";
                                      }) +
                             "\n";
                    }) +
           "output g" + to_string(length) + "\n";
  };
  std::vector<std::pair<std::string, std::string>> cases{
      {repeated(1 << 20, "#\n"), "MiB"},
      {"func f(x) = " + repeated(201, "(") + "x" + repeated(201, ")") + "\noutput f", "200"},
      {"func f(x) = x" + repeated(4001, " + x") + "\noutput f", "4000"},
      {chain(1001, 1), "1000"},
      {chain(30, 3), "50000"},
      {"func f(a, b, c, d, e, g, h, i, j) = a\noutput f", "8"},
      {scheduled(repeated(33, [](int i) { return ".split(x, x, x" + to_string(i) + ", 1)"; })),
       "32"},
      {scheduled(".split(x, xo, xi, 1048577)"), "1048576"},
      {scheduled(".vectorize(x, 257)"), "256"},
      {scheduled(".unroll(x, 1025)"), "1024"},
  };
  for (const auto& [text, limit] : cases) {
    Scratch scratch;
    Finished run = inTwoGigabytes({"check", scratch.write("large.plumb", text)});
    INFO(text.substr(0, 100));
    CHECK(run.status == 2);
    CHECK_THAT(run.err.substr(run.err.find("error:") + 1), ContainsSubstring(limit));
  }
}

TEST_CASE("running out of memory is an error, and no crash") {
  NEED_PLAIN_BUILD();
  Scratch scratch;
  Finished run = inTwoGigabytes({"run", scratch.write("wide.plumb", "func f(x) = x\noutput f"),
                                 "--size=536870000", "--output", scratch.path("out.npy")});
  CHECK(run.status == 2);
  CHECK_THAT(run.err, ContainsSubstring("not enough memory"));
}

TEST_CASE("within two gigabytes, the deepest expression is checked, on many threads") {
  NEED_PLAIN_BUILD();
  Scratch scratch;
  std::string deep =
      "input img: u8[1]\nfunc f(x) = img(x)" + repeated(1900, " + u8(3) - img(x)") + "\noutput f";
  for (const std::string& file :
       {scratch.write("deep.plumb", deep), inProject("corpora/pipelines/blur.plumb")}) {
    Finished run = inTwoGigabytes({"check", file, "--jobs=8"});
    INFO(run.out << run.err);
    CHECK(run.status == 0);
  }
}

TEST_CASE("within two gigabytes, a module of thousands of functions is checked") {
  NEED_PLAIN_BUILD();
  Scratch scratch;
  std::string module = repeated(6000, [](int i) {
    return "func.func @f" + std::to_string(i) +
           "(%a: i32) -> i32 {\n%r = arith.andi %a, %a : i32\nreturn %r : i32\n}\n";
  });
  CHECK(inTwoGigabytes({"check", scratch.write("many.mlir", module), "--pass-pipeline=canonicalize",
                        "--require=proved"})
            .status == 0);
}

TEST_CASE("Ctrl-C leaves no file and no child") {
  Scratch scratch;
  Scratch temporary;
  // It stands in for the compiler, starts a child of its own, and interrupts Plumb.
  std::string compiler =
      scratch.write("compiler", "#!/bin/sh\nsleep 600 &\necho $$ $! > " + scratch.path("children") +
                                    "\nkill -INT $PPID\nwait\n");
  std::filesystem::permissions(compiler, std::filesystem::perms::owner_all);
  std::string blur = inProject("corpora/pipelines/blur.plumb");
  std::string gemm = inProject("corpora/mlir/kernels/gemm.mlir");
  auto words = GENERATE_COPY(values<std::vector<std::string>>(
      {{"check", blur, "--compiler=halide", "--report=out", "--python"},
       {"reduce", gemm, "--pass-pipeline=cse", "-o=out", "--opt"},
       {"gate", gemm, "--pass-pipeline=cse", "--no-cache", "--junit=out", "--opt"}}));
  words.insert(words.begin(), {"--default-signal", "--chdir", temporary.path(""),
                               "TMPDIR=" + temporary.path(""), PLUMB_PROGRAM});
  words.push_back(compiler);
  CHECK(runProgram("/usr/bin/env", words).status < 0);
  CHECK(filesIn(temporary.path("")).empty());
  // A process that is killed takes a moment to end, and may stay unreaped.
  CHECK(runProgram("/bin/sh", {"-c", R"(for try in $(seq 100); do
      for child in $(cat "$0"); do grep -qs 'State:.[RSD]' /proc/$child/status && { sleep 0.1; continue 2; }; done
      exit 0; done; exit 1)",
                               scratch.path("children")})
            .status == 0);
  CHECK(exists(scratch.path("children")));
}
