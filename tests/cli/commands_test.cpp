#include "driver/arrays/array.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/programs.h"

#include <llvm/Support/JSON.h>

#include <regex>

using namespace plumb::test;

namespace {

std::string blur() { return inProject("corpora/pipelines/blur.plumb"); }

llvm::json::Value jsonOf(const Finished& run) { return llvm::cantFail(llvm::json::parse(run.out)); }

std::string blankPng(int width, int height) {
  return encodePng({u8, {width, height}, std::string(size_t(width) * height, 'x')}, "");
}

} // namespace

TEST_CASE("check prints each pass with its verdict, and no colour into a pipe") {
  Finished run = runPlumb({"check", "-", "--require=proved"}, contentOf(blur()));
  CHECK(run.status == 0);
  CHECK(std::regex_search(run.out, std::regex("sliding_window +proved +witnesses")));
  CHECK(run.out.find('\x1b') == std::string::npos);
  CHECK(run.err.empty());
}

TEST_CASE("a refutation exits with 1, and its JSON names the pass and the sizes") {
  Finished run = runPlumb({"check", blur(), "--schedule", "hoisted", "--inject",
                           "hoist-sizes-from-last-iteration", "--json"});
  CHECK(run.status == 1);
  llvm::json::Value report = jsonOf(run);
  CHECK(report.getAsObject()->getInteger("format") == 1);
  const llvm::json::Object& step = *report.getAsObject()->getArray("steps")->back().getAsObject();
  CHECK(step.getString("pass") == "hoist_storage");
  CHECK(step.getObject("counterexample")->getString("kind") == "bounds");
  CHECK(step.getObject("counterexample")->getObject("inputs")->getInteger("out.extent.1") == 11);
}

TEST_CASE("what lower prints can be compared, edited and run") {
  Scratch scratch;
  std::string nests =
      scratch.write("nests.pir", runPlumb({"lower", blur(), "--after", "loop_nests"}).out);
  std::string text = runPlumb({"lower", blur(), "--after", "storage_folding"}).out;
  CHECK(runPlumb({"equiv", nests, "-", "--require", "proved"}, text).status == 0);
  CHECK(runPlumb({"equiv", nests, "-"}, std::regex_replace(text, std::regex("fold 4"), "fold 3"))
            .status == 0);
  CHECK(runPlumb({"equiv", nests, "-"}, std::regex_replace(text, std::regex("fold 4"), "fold 2"))
            .status == 1);

  std::string hintless = std::regex_replace(text, std::regex(" hint [^{]*\\{"), " {");
  CHECK(runPlumb({"equiv", nests, "-"}, hintless).status == 0);
  CHECK(runPlumb({"equiv", nests, "-", "--require", "proved"}, hintless).status == 3);

  std::string last = scratch.write("last.pir", runPlumb({"lower", blur()}).out);
  CHECK(runPlumb({"run", last, "--input", scratch.write("in.png", blankPng(40, 40)), "--output",
                  scratch.path("out.png")})
            .status == 0);
  CHECK(contentOf(scratch.path("out.png")) == blankPng(40, 40));
}

TEST_CASE("the emitted code has vector instructions") {
  CHECK_THAT(runPlumb({"lower", blur(), "--after", "codegen"}).out, ContainsSubstring("u16x16"));
}

TEST_CASE("bad input to run exits with 2, and leaves the output whole") {
  Scratch scratch;
  std::string image = blankPng(40, 40);
  std::string good = scratch.write("good.png", image);
  std::string output = scratch.write("out.png", "precious");
  auto [flags, message] = GENERATE(table<std::vector<std::string>, std::string>({
      {{"--input", "cut"}, "cut.png: error:"},
      {{"--input", "missing.png"}, "missing.png: error:"},
      {{"--input", inProject("corpora/pipelines/a.npy")}, "is declared as u8"},
      {{"--input", "good", "--size", "8x8"}, "blur.plumb:6:6: error: output 'out' is too small"},
      {{"--input", "good", "--size", "8"}, "has 1 dimensions"},
      {{"--input", "good", "--schedule", "slow"}, "no schedule is named 'slow'"},
      {{"--input", "good", "--frobnicate"}, "frobnicate"},
      {{}, "needs --input"},
  }));
  std::vector<std::string> words{"run", blur(), "--output", output};
  for (const std::string& flag : flags)
    words.push_back(flag == "good"  ? good
                    : flag == "cut" ? scratch.write("cut.png", image.substr(0, image.size() / 2))
                                    : flag);
  Finished run = runPlumb(words);
  CHECK(run.status == 2);
  CHECK_THAT(run.err, ContainsSubstring(message));
  CHECK(contentOf(output) == "precious");
}

TEST_CASE("an input that is too small is refused with the region that was needed") {
  Scratch scratch;
  Finished run = runPlumb({"run", "-", "--input", scratch.write("in.png", blankPng(4, 4)),
                           "--output", scratch.path("out.png")},
                          "input img: u8[2]\nfunc f(x, y) = img(x + 1, y)\noutput f\n");
  CHECK(run.status == 2);
  CHECK_THAT(
      run.err,
      ContainsSubstring("<stdin>:1:7: error: input 'img' is too small: [1, 4] x [0, 3] is needed"));
}

TEST_CASE("a file past the size limit is refused") {
  Finished run = runPlumb({"check", "-"}, std::string(2 << 20, '#'));
  CHECK(run.status == 2);
  CHECK_THAT(run.err, ContainsSubstring("<stdin>: error:"));
}

TEST_CASE("passes and bugs list what the other commands take") {
  std::string passes = runPlumb({"passes"}).out;
  llvm::json::Value bugs = jsonOf(runPlumb({"bugs", "--json"}));
  CHECK(bugs.getAsArray()->size() >= 7);
  for (const llvm::json::Value& bug : *bugs.getAsArray()) {
    CHECK_THAT(passes, ContainsSubstring(bug.getAsObject()->getString("pass").value().str()));
    CHECK(exists(inProject(bug.getAsObject()->getString("pipeline").value().str())));
  }
}
