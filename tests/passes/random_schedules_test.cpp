#include "driver/run.h"
#include "tests/support/catch.h"
#include "tests/support/programs.h"
#include "verifier/verifier.h"

#include <llvm/Support/Compiler.h>

#include <iostream>

using namespace plumb::test;

TEST_CASE("random schedules compute their algorithm, and raise no false alarm") {
  constexpr double seconds = LLVM_ADDRESS_SANITIZER_BUILD ? 40 : 10;
  int legal = 0;
  int ran = 0;
  int proved = 0;
  for (uint64_t seed : seeds(100)) {
    Random random(seed);
    std::string text = randomPipeline(random);
    INFO("seed " << seed << ":\n" << text);
    Trace trace;
    try {
      trace = traceLowering(scheduledText(text));
    } catch (const UserError&) {
      continue;
    }
    // A few take minutes. One that is cut short counts as not proved.
    Report report = verify(trace, {.timeoutSeconds = seconds});
    // An output's tails can be such that no buffer fits them.
    if (report.steps.at(2).reason.starts_with("no arguments meet")) continue;
    ++legal;
    INFO(problemsIn(report));
    CHECK(report.verdict() <= (report.seconds < seconds ? Verdict::Bounded : Verdict::Unknown));
    if (report.verdict() != Verdict::Proved)
      std::cout << "seed " << seed << ": " << problemsIn(report);
    proved += report.verdict() == Verdict::Proved ? 1 : 0;

    const Function& algorithm = *trace.steps.front().before();
    const Function& lowered = *trace.steps.back().before();
    for (const std::vector<int64_t>& extents : {std::vector<int64_t>{19, 11}, {48, 24}}) {
      Inputs inputs = inputsOfSize(algorithm, extents, -4);
      Outcome outcome = interpret(lowered, inputs);
      if (outcome.status == Outcome::Refused) continue;
      ++ran;
      std::vector<Value> expected = outputsOf(interpret(algorithm, inputs));
      CHECK((outputsOf(outcome) == expected));
      CHECK((nativeOutputsOf(lowered, inputs) == expected));
      break;
    }
  }
  std::cout << legal << " legal schedules, " << proved << " proved throughout, " << ran << " run\n";
  CHECK(ran * 3 >= int(seeds(100).size()));
  CHECK(proved * 10 >= legal * 9);
}
