#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/programs.h"

using namespace plumb::test;

namespace {

std::string example(const std::string& name) {
  return inProject("corpora/pipelines/" + name + ".plumb");
}

} // namespace

TEST_CASE("the example C program links the object and the header, and blurs") {
  std::string target = GENERATE("cpu", "opencl");
  Scratch scratch;
  for (auto [kind, file] : {std::pair("object", "blur.o"), std::pair("header", "blur.h")})
    REQUIRE(runPlumb({"compile", example("blur"), "--schedule", target == "cpu" ? "fast" : "gpu",
                      "--target", target, "--emit", kind, "-o", scratch.path(file)})
                .status == 0);
  Finished linked = runProgram(
      PLUMB_C_COMPILER, {"-Wall", "-Werror", "-I" + scratch.path(""), "-I" + inProject("include"),
                         inProject("examples/blur.c"), scratch.path("blur.o"), PLUMB_RUNTIME, "-lm",
                         "-pthread", "-ldl", PLUMB_C_FLAG, "-o", scratch.path("blur")});
  REQUIRE(linked.err.empty());
  CHECK(runProgram(scratch.path("blur"),
                   target == "cpu" ? std::vector<std::string>() : std::vector{target})
            .out == "0 20 20 20 0\n");
}

TEST_CASE("compile writes each kind of file") {
  auto [kind, target, text] =
      GENERATE(table<std::string, std::string, std::string>({{"llvm", "cuda", "@blur("},
                                                             {"asm", "opencl", "plumbLaunch"},
                                                             {"ptx", "cuda", "bar.sync"},
                                                             {"opencl", "opencl", "barrier("},
                                                             {"header", "cuda", "int blur("}}));
  CHECK_THAT(runPlumb({"compile", example("blur"), "--schedule=gpu", "--target", target, "--emit",
                       kind, "-o", "-"})
                 .out,
             ContainsSubstring(text));
}

TEST_CASE("compile refuses what it cannot write") {
  auto [flags, message] = GENERATE(table<std::vector<std::string>, std::string>({
      {{"--emit=ptx"}, "needs a GPU schedule"},
      {{"--emit=object", "--schedule=gpu"}, "give --target opencl or --target cuda"},
      {{"--emit=object", "--name=a b"}, "cannot name the C function"},
      {{"--emit=object", "--cpu=abacus"}, "no CPU named"},
      {{"--emit=jar"}, "--emit takes"},
  }));
  std::vector<std::string> words{"compile", example("blur"), "-o", "-"};
  words.insert(words.end(), flags.begin(), flags.end());
  Finished run = runPlumb(words);
  CHECK(run.status == 2);
  CHECK_THAT(run.err, ContainsSubstring(message));
}

TEST_CASE("ptxas accepts the PTX of every GPU schedule") {
  std::string ptxas = findProgram("ptxas");
  SKIP_UNLESS(!ptxas.empty(), "ptxas");
  Scratch scratch;
  std::vector<std::string> files{
      scratch.write("math.plumb", "func f(x) = exp(f32(x)) + f32(log(f64(x)))\noutput f\nschedule "
                                  "gpu {\nf.gpu_tile(x, xo, xi, 8, PredicateStores)\n}")};
  for (const char* name :
       {"accumulate", "blur", "boxsum", "conv", "edges", "equalize", "matmul", "pyramid"})
    files.push_back(example(name));
  for (const std::string& file : files) {
    INFO(file);
    REQUIRE(runPlumb({"compile", file, "--schedule=gpu", "--target=cuda", "--emit=ptx", "-o",
                      scratch.path("k.ptx")})
                .status == 0);
    CHECK(runProgram(ptxas, {"-arch=sm_90", scratch.path("k.ptx"), "-o", scratch.path("k.cubin")})
              .status == 0);
    CHECK(contentOf(scratch.path("k.ptx")).find("fma.") == std::string::npos);
  }
}

TEST_CASE("without a device, run says so and exits with 2") {
  Scratch scratch;
  Finished run = runProgram(findProgram("env"),
                            {"OCL_ICD_VENDORS=" + scratch.path(""), "CUDA_VISIBLE_DEVICES=-1",
                             PLUMB_PROGRAM, "run", "-", "--size=8", "--output",
                             scratch.path("o.npy"), "--target", GENERATE("opencl", "cuda")},
                            "func f(x) = x\noutput f\nschedule gpu {\nf.gpu_tile(x, xo, xi, 8)\n}");
  CHECK(run.status == 2);
  CHECK_THAT(run.err, ContainsSubstring("device"));
}
