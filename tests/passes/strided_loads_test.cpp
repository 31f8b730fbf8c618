// Loads with a small stride, and of `x / 2`, are emitted as dense loads and shuffles.

#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/programs.h"
#include "verifier/verifier.h"

using namespace plumb::test;

TEST_CASE("a strided or upsampled vector load is dense, proved, and right at any origin") {
  const char* coordinate =
      GENERATE("x * 2", "x * 3 + 1", "x * 4 - 5", "x / 2", "(x + 1) / 2", "x / 2 - 1");
  std::string text =
      concat("func f(x) = u16(x * x)\nfunc out(x) = f(", coordinate,
             ")\noutput out\nschedule s {\nout.vectorize(x, 8)\nf.compute_root()\n}\n");
  INFO(text);
  Scratch scratch;
  Finished compiled = runPlumb({"compile", scratch.write("p.plumb", text), "--emit=llvm", "-o=-"});
  CHECK_THAT(compiled.out, ContainsSubstring("shufflevector") && !ContainsSubstring("gather"));

  Trace trace = traceLowering(scheduledText(text));
  CHECK(problemsIn(verify(trace)).empty());
  const Function& algorithm = *trace.steps.front().before();
  for (int64_t origin : {-7, 0, 3}) {
    Inputs inputs = inputsOfSize(algorithm, {19}, origin);
    CHECK((nativeOutputsOf(*trace.steps.back().before(), inputs) ==
           outputsOf(interpret(algorithm, inputs))));
  }
}
