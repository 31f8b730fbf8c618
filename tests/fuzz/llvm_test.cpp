// The fuzzers for LLVM's passes and for the LLVM front end, and the reducer of LLVM IR.

#include "fuzz/llvm/native_runs.h"
#include "fuzz/llvm/programs.h"
#include "fuzz/llvm/soundness.h"
#include "fuzz/soundness/campaign.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

#include <filesystem>

using namespace plumb::test;
using namespace plumb::internal;

namespace {

std::string functionWith(const std::string& body) {
  return "define i64 @f(ptr %a, ptr %b, i32 %n, i64 %x) {\n" + body + "\n}\n";
}

std::string differenceBetween(const std::string& before, const std::string& after) {
  return compareLlvmNatively(functionWith(before), functionWith(after)).difference;
}

Report reportOf(Verdict verdict) { return {{{.verdict = verdict}}}; }

} // namespace

TEST_CASE("generated LLVM functions are valid, end, and are mostly defined") {
  Random random(1);
  int defined = 0;
  for (int i = 0; i < 20; ++i) {
    std::string text = randomLlvmFunction(random, randomLlvmPasses(random).pipeline());
    INFO(text);
    NativeComparison same = compareLlvmNatively(text, text);
    CHECK(same.difference.empty());
    defined += same.runs > 0 ? 1 : 0;
  }
  CHECK(defined >= 18);
}

TEST_CASE("native runs of LLVM IR see results, memory, overlap, poison and crashes") {
  CHECK_THAT(differenceBetween("ret i64 %x", "ret i64 1"), ContainsSubstring("the result is"));
  CHECK_THAT(differenceBetween("ret i64 0", "store i8 99, ptr %b\nret i64 0"),
             ContainsSubstring("of buffer"));
  CHECK_THAT(differenceBetween("store i8 1, ptr %a\nstore i8 2, ptr %b\nret i64 0",
                               "store i8 2, ptr %b\nstore i8 1, ptr %a\nret i64 0"),
             ContainsSubstring("of buffer 1 differs"));
  std::string plain = "%r = mul i64 %x, %x\nret i64 %r";
  std::string flagged = "%r = mul nsw i64 %x, %x\nret i64 %r";
  CHECK_THAT(differenceBetween(plain, flagged), ContainsSubstring("the result is"));
  CHECK(differenceBetween(flagged, plain).empty());
  CHECK_THAT(differenceBetween("ret i64 0", "store volatile i8 1, ptr null\nret i64 0"),
             ContainsSubstring("only AFTER crashed"));
}

TEST_CASE("soundness: a verifier that accepts all LLVM IR is caught, and the real one is not") {
  Scratch scratch;
  Campaign campaign({.seconds = 600,
                     .seed = 1,
                     .corpus = scratch.path("corpus"),
                     .findings = scratch.path("findings")});
  SoundnessTally tally = fuzzSoundness(campaign, llvmFrontEnd, 4,
                                       [](auto&, auto&) { return reportOf(Verdict::Proved); });
  CHECK(tally.ops.contains("phi"));
  REQUIRE_FALSE(campaign.findings.empty());
  std::string folder = campaign.findings[0].file;
  CHECK(runPlumb({"fuzz", "--soundness", "--replay", folder + "/before.ll", folder + "/after.ll"})
            .status == 0);
}

TEST_CASE(
    "soundness: a refutation of LLVM IR that its reproducer does not bear out is a false alarm") {
  ProgramPair pair{"test", functionWith("ret i64 %x"),
                   functionWith("%r = add i64 %x, 0\nret i64 %r")};
  PairJudgement judgement = judgeLlvmPair(pair, [](const std::string& before, const std::string&) {
    return briefChecker(llvmFrontEnd)(before, functionWith("ret i64 7"));
  });
  CHECK(judgement.finding.value().kind == "false-alarm");
}

TEST_CASE("the LLVM fuzzer reduces and confirms a finding that was waiting, and knows it again") {
  Scratch scratch;
  std::vector<std::string> words{
      "fuzz",
      "--compiler=llvm",
      "--seed=1",
      "--findings",
      scratch.path("findings"),
      "--passes=function(sroa,simplifycfg,loop(loop-rotate,loop-bound-split))"};
  std::string known = contentOf(inProject("corpora/llvm/found/bound-split-runs-second-loop.ll"));
  std::filesystem::create_directories(scratch.path("findings/.pending"));
  scratch.write("findings/.pending/waiting.ll", known + "define i32 @other() {\n  ret i32 1\n}\n");
  words.emplace_back("--seconds=0.1");
  Finished run = runPlumb(words);
  INFO(run.out << run.err);
  CHECK(run.status == 1);
  std::string saved = scratch.path("findings/loop-bound-split.value.ll");
  CHECK_THAT(contentOf(saved),
             ContainsSubstring("; Natively, result[0] is") && !ContainsSubstring("@other"));
  CHECK(runPlumb({"check", saved}).status == 1);
  CHECK_THAT(runPlumb(words).out, ContainsSubstring("1 finding in"));
}

TEST_CASE(
    "the LLVM fuzzer says which passes changed anything, and refuses other campaigns' flags") {
  Scratch scratch;
  Finished run =
      runPlumb({"fuzz", "--compiler=llvm", "--seed=1", "--seconds=0.5", "--findings",
                scratch.path("findings"), "--passes=sroa,loop-unroll", "--", "-unroll-count=2"});
  CHECK(run.status == 0);
  CHECK_THAT(run.out, ContainsSubstring(" by sroa"));
  CHECK(runPlumb({"fuzz", "--passes=sroa"}).status == 2);
  CHECK(runPlumb({"fuzz", "--compiler=llvm", "--pass-pipeline=cse"}).status == 2);
  CHECK(runPlumb({"fuzz", "--compiler=llvm", "--", "-unroll-count=2"}).status == 2);
}

TEST_CASE("reduce shrinks LLVM IR to a file that is refuted by itself") {
  Scratch scratch;
  std::string text = contentOf(inProject("corpora/llvm/found/bound-split-runs-second-loop.ll"));
  text = text.substr(text.find("define")) + "define i32 @other(i32 %x) {\n  ret i32 %x\n}\n";
  text.insert(text.find("  br "), "  %unused = add i32 1, 2\n");
  Finished run = runPlumb({"reduce", scratch.write("f.ll", text), "--passes=loop(loop-bound-split)",
                           "-o", scratch.path("small.ll")});
  INFO(run.err);
  REQUIRE(run.status == 0);
  CHECK_THAT(contentOf(scratch.path("small.ll")),
             !ContainsSubstring("@other") && !ContainsSubstring("%unused"));
  CHECK_THAT(runPlumb({"check", scratch.path("small.ll")}).out,
             ContainsSubstring("loop-bound-split breaks f"));
}
