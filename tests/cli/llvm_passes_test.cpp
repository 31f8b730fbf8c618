// The ways in for LLVM IR: passes, RUN lines, logs, bitcode and C.

#include "tests/support/catch.h"
#include "tests/support/files.h"

#include <regex>

using namespace plumb::test;

namespace {

constexpr const char* builtInOpt = PLUMB_BUILD "/bin/plumb-llvm-opt";

constexpr const char* scale = R"(
define void @scale(ptr noalias noundef %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %old = load i32, ptr %at
  %new = mul i32 %old, 4
  store i32 %new, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
)";

std::string with(std::string text, const std::string& old, const std::string& now) {
  return text.replace(text.find(old), old.size(), now);
}

} // namespace

TEST_CASE("LLVM's passes are checked one by one, with flags for opt after --") {
  Scratch scratch;
  std::vector<std::string> words{"check", scratch.write("f.ll", scale),
                                 "--passes=instcombine,loop-vectorize"};
  bool isOwnTool = GENERATE(false, true);
  SKIP_UNLESS(!isOwnTool || !findProgram("opt-22").empty(), "opt-22");
  if (isOwnTool) words.emplace_back("--opt=opt-22");
  words.insert(words.end(), {"--", "-force-vector-width=4"});
  Finished run = runPlumb(words);
  CHECK(run.status == 0);
  CHECK_THAT(run.out, ContainsSubstring(isOwnTool ? "InstCombinePass      proved"
                                                  : "instcombine          proved"));
  CHECK_THAT(run.out, ContainsSubstring(isOwnTool ? "LoopVectorizePass    proved"
                                                  : "loop-vectorize       proved"));
}

TEST_CASE("a wrong LLVM function is refuted with its own names and lines") {
  Scratch scratch;
  Finished run = runPlumb({"equiv", scratch.write("a.ll", scale),
                           scratch.write("b.ll", with(scale, "icmp slt", "icmp sle")), "--report",
                           scratch.path("report.json"), "--html", scratch.path("page.html")});
  CHECK(run.status == 1);
  CHECK_THAT(run.out, ContainsSubstring("load of %a[1] of 1 elements"));
  CHECK_THAT(run.out, ContainsSubstring("after, line 8      %old = load i32, ptr %at"));
  CHECK_THAT(contentOf(scratch.path("report.json")), ContainsSubstring("icmp sle"));
  CHECK_THAT(contentOf(scratch.path("page.html")), ContainsSubstring("sle"));
}

TEST_CASE("an LLVM reproducer shows the fault without Plumb") {
  SKIP_UNLESS(!findProgram("lli-22").empty(), "lli-22");
  Scratch scratch;
  Finished run = runPlumb({"equiv", scratch.write("a.ll", scale),
                           scratch.write("b.ll", with(scale, "%old, 4", "%old, 5")), "--reproducer",
                           scratch.path("show.ll")});
  REQUIRE(run.status == 1);
  CHECK_THAT(runProgram(findProgram("lli-22"), {"-O0", scratch.path("show.ll")}).out,
             ContainsSubstring("%a[0] is "));
}

TEST_CASE("the RUN lines of an LLVM test are followed, by check and by the gate") {
  Scratch scratch;
  std::string file = scratch.write(
      "f.ll",
      std::string("; RUN: opt < %s -S \\\n; RUN:   -passes='instcombine' | FileCheck %s\n") +
          scale);
  CHECK_THAT(runPlumb({"check", file}).out, ContainsSubstring("instcombine          proved"));
  scratch.write("no-passes.ll", scale);
  CHECK_THAT(runPlumb({"gate", scratch.path(""), "--no-cache"}).out,
             ContainsSubstring("0 of 1 cases failed"));
  Finished odd = runPlumb(
      {"check",
       scratch.write("odd.ll", std::string("; RUN: opt %loadmine -passes=mine %s\n") + scale)});
  CHECK(odd.status == 3);
  CHECK_THAT(odd.out, ContainsSubstring("a RUN line has a substitution"));
  for (std::string piped :
       {"; RUN: opt %s -passes=dce | opt -passes=gvn\n", "; RUN: llvm-as < %s | opt -passes=gvn\n"})
    CHECK(runPlumb({"check", scratch.write("piped.ll", piped + scale)}).status == 3);
}

TEST_CASE("a log of opt's is checked if it has whole modules from the start") {
  Scratch scratch;
  auto check = [&](std::vector<std::string> flags, const std::string& old = "",
                   const std::string& now = "") {
    flags.insert(flags.end(), {"-passes=instcombine", "-disable-output"});
    return runPlumb(
        {"check",
         scratch.write("opt.log", with(runProgram(builtInOpt, flags, scale).err, old, now))});
  };
  CHECK(check({"-print-changed", "-print-module-scope"}).status == 0);
  CHECK(check({"-print-before-all", "-print-after-all", "-print-module-scope"}).status == 0);
  CHECK(check({"-print-changed", "-print-module-scope"}, "shl i32 %old, 2", "shl i32 %old, 3")
            .status == 1);
  Finished headless = check({"-print-after-all", "-print-module-scope"});
  CHECK(headless.status == 3);
  CHECK_THAT(headless.out, ContainsSubstring("no dump from before this pass"));
  Finished tailless = check({"-print-before-all", "-print-module-scope"});
  CHECK(tailless.status == 3);
  CHECK_THAT(tailless.out, ContainsSubstring("no dump from after it"));
  Finished partial = check({"-print-changed"});
  CHECK(partial.status == 3);
  CHECK_THAT(partial.out, ContainsSubstring("add -print-module-scope"));
}

TEST_CASE("LLVM IR may have a byte-order mark and carriage returns") {
  Scratch scratch;
  std::string saved = "\xEF\xBB\xBF" + std::regex_replace(scale, std::regex("\n"), "\r\n");
  Finished run = runPlumb({"check", scratch.write("f.ll", saved), "--passes=instcombine"});
  CHECK_THAT(run.out, ContainsSubstring("instcombine          proved"));
}

TEST_CASE("debug information makes no more of LLVM's passes count as changes") {
  SKIP_UNLESS(!findProgram("clang-22").empty(), "clang-22");
  Scratch scratch;
  std::string file = scratch.write("f.c", "int f(int a, int b) { return a * 2 + b; }\n");
  auto linesWith = [&](const char* flag) {
    Finished run = runPlumb({"check", file, "--", flag});
    CHECK(run.status == 0);
    return std::ranges::count(run.out, '\n');
  };
  CHECK(linesWith("-g") == linesWith("-g0"));
}

TEST_CASE("bitcode is read as its text") {
  Scratch scratch;
  std::string text = scratch.write("f.ll", scale);
  REQUIRE(
      runProgram(builtInOpt, {"-passes=instcombine", text, "-o", scratch.path("f.bc")}).status ==
      0);
  CHECK_THAT(runPlumb({"equiv", text, scratch.path("f.bc")}).out,
             ContainsSubstring("proved   product"));
  CHECK(runPlumb({"equiv", text,
                  scratch.write("cut.bc", contentOf(scratch.path("f.bc")).substr(0, 200))})
            .status == 2);
}

TEST_CASE("bad LLVM input is refused with its cause") {
  Scratch scratch;
  auto refusal = [&](const std::string& text, const std::string& flag) {
    Finished run = runPlumb({"check", scratch.write("f.ll", text), flag});
    CHECK(run.status == 2);
    return run.err;
  };
  CHECK_THAT(refusal(with(scale, "mul", "mull"), "--passes=dce"),
             ContainsSubstring("f.ll:9:10: error:"));
  CHECK_THAT(refusal(with(scale, "mul i32 %old", "mul i32 %new"), "--passes=dce"),
             ContainsSubstring("not valid LLVM IR"));
  CHECK_THAT(refusal(scale, "--passes=no-such-pass"),
             ContainsSubstring("unknown pass name 'no-such-pass'"));
  CHECK_THAT(refusal(scale, "--json"), ContainsSubstring("name the passes with --passes"));
  CHECK_THAT(refusal(scale, "--pass-pipeline=cse"), ContainsSubstring("are for .mlir files"));
}

TEST_CASE("what changes around LLVM's functions is unknown") {
  Scratch scratch;
  std::string before = scratch.write("a.ll", std::string("@limit = global i32 1\n") + scale);
  Finished changed = runPlumb(
      {"equiv", before, scratch.write("b.ll", std::string("@limit = global i32 2\n") + scale)});
  CHECK(changed.status == 3);
  CHECK_THAT(changed.out, ContainsSubstring("its global variables"));
  Finished gone = runPlumb({"equiv", before, scratch.write("b.ll", "@limit = global i32 1\n")});
  CHECK(gone.status == 3);
  CHECK_THAT(gone.out, ContainsSubstring("the function is gone"));
}

TEST_CASE("a pass of LLVM's that crashes is named, and the steps before it are kept") {
  // LLVM 22 takes the outer counter for the inner loop's.
  Scratch scratch;
  std::string file = scratch.write("f.ll", R"(
define void @f(ptr %a) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %join ]
  %early = icmp slt i64 %i, 3
  br i1 %early, label %then, label %join
then:
  store i64 1, ptr %a
  br label %join
join:
  %j.next = add i64 %j, 1
  %more = icmp slt i64 %j.next, 8
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i64 %i, 1
  br label %outer
}
)");
  Finished run =
      runPlumb({"check", file, "--passes=function-attrs,function(loop(loop-bound-split))"});
  CHECK(run.status == 4);
  CHECK_THAT(run.out + run.err,
             ContainsSubstring("loop-bound-split crashed") && ContainsSubstring("proved"));
}

TEST_CASE("check --optimized goes on through LLVM's passes on a pipeline's code") {
  Scratch scratch;
  std::string pipeline = scratch.write("p.plumb", R"(input a: u8[2]
func b(x, y) = a(x, y) + u8(1)
output b
schedule fast {
  b.vectorize(x, 4).parallel(y)
}
)");
  Finished run = runPlumb({"check", pipeline, "--optimized", "--require=proved", "--report",
                           scratch.path("report.json")});
  INFO(run.out << run.err);
  CHECK(run.status == 0);
  for (const char* step : {"codegen", "instcombine plumb.body", "loop-rotate task.b.y"})
    CHECK_THAT(run.out, ContainsSubstring(step));
  CHECK_THAT(contentOf(scratch.path("report.json")), ContainsSubstring(R"("language":"llvm")"));
  CHECK_THAT(runPlumb({"check", scratch.write("f.ll", scale), "--passes=dce", "--optimized"}).err,
             ContainsSubstring("--optimized is for a .plumb file"));
}

TEST_CASE("LLVM IR without a data layout has that of its target") {
  Scratch scratch;
  std::string named =
      scratch.write("named.ll", std::string("target triple = \"x86_64-linux-gnu\"\n") + scale);
  CHECK(runPlumb({"check", named, "--passes=instcombine"}).status == 0);
  CHECK(runPlumb({"check", scratch.write("f.ll", scale), "--passes=instcombine", "--",
                  "-mtriple=aarch64"})
            .status == 0);
}
