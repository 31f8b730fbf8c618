// Checks a pipeline with the library, with a plugin's pass if one is given, and runs it unless it
// is refuted. The pipeline takes an image `img` and gives one, `out`.
//
//   host blur.plumb [build/libthirds.so]

#include <plumb/plumb.h>

#include <iostream>
#include <numeric>

int main(int argc, char** argv) try {
  if (argc < 2) throw plumb::Error("usage: host PIPELINE.plumb [PLUGIN]");
  plumb::Lowering lowering = plumb::ParsedPipeline::fromFile(argv[1]).schedule();
  if (argc > 2) lowering.loadPass(argv[2], "vectorize_loops");
  plumb::LoweredPipeline lowered = lowering.lower();

  plumb::CheckResult result = lowered.check();
  for (const plumb::CheckedStep& step : result.steps)
    std::cout << step.pass << ": " << toString(step.verdict)
              << (step.fault ? ", " + step.fault->message : "") << '\n';
  if (result.verdict == plumb::Verdict::Refuted) return 1;

  constexpr int64_t side = 64;
  std::vector<uint8_t> image(side * side);
  std::vector<uint8_t> out(side * side);
  std::iota(image.begin(), image.end(), 0);
  lowered.run({{"img", plumb::Data::array(image.data(), {side, side})},
               {"out", plumb::Data::array(out.data(), {side, side})}});
  std::cout << "out(1, 1) is " << int(out[side + 1]) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
