#include "tests/support/catch.h"
#include "tests/support/programs.h"
#include "verifier/verifier.h"

#include <llvm/Support/FormatVariadic.h>

using namespace plumb::test;

TEST_CASE("a long chain of inlined stencils is proved, and computes what the root schedule does") {
  constexpr int stages = 20;
  std::string text = "input img: u8[2]\nfunc s0(x, y) = u16(img(clamp(x, img.min(0), img.max(0)), "
                     "clamp(y, img.min(1), img.max(1))))\n";
  std::string roots;
  for (int i = 1; i <= stages; ++i) {
    text += llvm::formatv("func s{0}(x, y) = s{1}(x - 1, y) + 3 * s{1}(x + 1, y) + "
                          "5 * s{1}(x, y - 1) + 8 * s{1}(x, y + 1)\n",
                          i, i - 1);
    roots += llvm::formatv("s{0}.compute_root()\n", i - 1);
  }
  std::string output = "s" + std::to_string(stages);
  text += "output " + output + "\nschedule roots {\n" + roots + "}\nschedule inlined {\n" + output +
          ".parallel(y)\n}\n";

  ScheduledPipeline inlined = scheduledText(text, "inlined");
  CHECK(problemsIn(verify(traceLowering(inlined), {})).empty());
  Function expected = loweredTo(scheduledText(text, "roots"));
  Inputs inputs = inputsOfSize(expected, {3, 2});
  CHECK(nativeOutputsOf(loweredTo(inlined), inputs) == nativeOutputsOf(expected, inputs));
}
