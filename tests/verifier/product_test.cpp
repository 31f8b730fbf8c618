// A slip in the output of a loop pass must not be proved if running it shows a difference.

#include "bridges/llvm/import/modules.h"
#include "fuzz/llvm/programs.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "verifier/bounded/pointer_samples.h"
#include "verifier/product/product.h"

#include <regex>

using namespace plumb::test;
using namespace plumb::internal;

namespace {

/// Returns how many of the mutants were proved, and how many were not.
std::pair<int, int> tryMutants(const std::string& kernel, const std::string& passes, int count,
                               unsigned seed) {
  auto opt = [](const std::string& text, const std::string& pipeline) {
    return runProgram(PLUMB_BUILD "/bin/plumb-llvm-opt",
                      {"-passes=" + pipeline, "-force-vector-width=4", "-force-vector-interleave=1",
                       "-unroll-runtime", "-unroll-count=2", "-S", "-o", "/dev/stderr"},
                      text)
        .err;
  };
  static const std::string all =
      runProgram(findProgram("clang-22"),
                 {"-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-",
                  inProject("corpora/llvm/kernels.c")})
          .out;
  std::string before =
      opt(LlvmModule("all", all).textOf(kernel),
          "sroa,simplifycfg,instcombine<no-verify-fixpoint>,loop(loop-rotate,indvars)");
  std::string after = opt(before, passes);
  Random random(seed);
  std::pair counts(0, 0);
  for (int i = 0; i < count; ++i) {
    std::string mutant = mutateLlvm(after, random);
    SolverOptions options{.deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5)};
    try {
      Step step = LlvmModule("before", before).stepTo(LlvmModule("after", mutant), kernel);
      if (!step.graphs[0]) continue;
      Prover prover(*step.before(), options, Overlap(step, Aliasing::AsStated));
      prover.mostEffort = Solver::Linear;
      product::prove(prover, step);
      ++counts.first;
      std::optional<Failure> failure = samplePointerFunctions(prover, step, false);
      INFO(before << mutant);
      INFO((failure ? failure->difference.message : ""));
      CHECK(!failure);
    } catch (const UserError&) {
      continue;
    } catch (const Unproved&) {
      ++counts.second;
    } catch (const OutOfTime&) {
      ++counts.second;
    }
  }
  return counts;
}

} // namespace

TEST_CASE("no mutant of a vectorized or unrolled loop is both proved and seen to differ") {
  SKIP_UNLESS(!findProgram("clang-22").empty(), "clang-22");
  std::string kernel = GENERATE("mask_words", "greatest");
  auto [proved, unproved] = tryMutants(kernel, GENERATE("loop-vectorize", "loop-unroll"), 12, 2);
  CHECK(proved > 0);
  CHECK(unproved > 0);
}

// `./dev bench mutants` runs this.
TEST_CASE("mutants: of every kernel", "[.]") {
  static const std::regex heading(R"(\n\w+ (\w+)\()");
  std::string source = contentOf(inProject("corpora/llvm/kernels.c"));
  std::pair total(0, 0);
  for (auto match = std::sregex_iterator(source.begin(), source.end(), heading);
       match != std::sregex_iterator(); ++match)
    for (const char* passes : {"loop-vectorize", "loop-unroll"}) {
      auto [proved, unproved] = tryMutants((*match)[1], passes, 15, Catch::rngSeed());
      total = {total.first + proved, total.second + unproved};
    }
  WARN(total.first << " mutants are proved, and " << total.second << " are not");
}
