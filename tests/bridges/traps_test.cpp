#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/mlir.h"

#include <llvm/Support/JSON.h>

using namespace plumb::test;

namespace {

/// The verdict of `plumb equiv`, or "refused".
std::string verdictOn(const std::string& folder, const std::string& twin,
                      const llvm::json::Array* flags) {
  std::string extension = exists(folder + "/src.mlir") ? ".mlir"
                          : exists(folder + "/src.ll") ? ".ll"
                                                       : ".plumb";
  std::vector<std::string> words{"equiv", folder + "/src" + extension,
                                 folder + "/" + twin + extension, "--json"};
  if (flags != nullptr)
    for (const llvm::json::Value& flag : *flags) words.push_back(flag.getAsString()->str());
  Finished run = runPlumb(words);
  if (run.status == 2) return "refused";
  return llvm::cantFail(llvm::json::parse(run.out)).getAsObject()->getString("verdict")->str();
}

/// Checks the twins whose expected verdict is `wanted`.
void checkTraps(const std::string& wanted) {
  int checked = 0;
  for (const std::string& folder : filesIn(inProject("corpora/traps"))) {
    llvm::json::Value facts = llvm::cantFail(llvm::json::parse(contentOf(folder + "/case.json")));
    for (const auto& [twin, expected] : *facts.getAsObject()->getObject("expected")) {
      if (expected.getAsString() != wanted) continue;
      CAPTURE(folder, twin.str());
      CHECK(verdictOn(folder, twin.str(), facts.getAsObject()->getArray("flags")) == wanted);
      ++checked;
    }
  }
  CHECK(checked > 0);
}

} // namespace

TEST_CASE("traps: wrong programs are refuted") { checkTraps("refuted"); }
TEST_CASE("traps: right programs are proved") { checkTraps("proved"); }
TEST_CASE("traps: what is not modelled is unknown") { checkTraps("unknown"); }
TEST_CASE("traps: programs that cannot be compared are refused") { checkTraps("refused"); }
// The whole search is slow, so `./dev bench traps` runs this.
TEST_CASE("traps: right programs that no method proves are bounded", "[.]") {
  checkTraps("bounded");
}

TEST_CASE("no trap expects a wrong program to be accepted, or a right one to be refuted") {
  for (const std::string& folder : filesIn(inProject("corpora/traps"))) {
    llvm::json::Value facts = llvm::cantFail(llvm::json::parse(contentOf(folder + "/case.json")));
    const llvm::json::Object& expected = *facts.getAsObject()->getObject("expected");
    CAPTURE(folder);
    CHECK(expected.getString("bad") != "proved");
    CHECK(expected.getString("bad") != "bounded");
    CHECK(expected.getString("good") != "refuted");
  }
}

TEST_CASE("faults that first show past a thousand iterations are refuted") {
  for (const std::string& folder : filesIn(inProject("corpora/mlir/long-loops"))) {
    CAPTURE(folder);
    CHECK(compareMlir(contentOf(folder + "/src.mlir"), contentOf(folder + "/bad.mlir")).verdict() ==
          Verdict::Refuted);
  }
}
