#include "ir/text/text.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/programs.h"
#include "verifier/identity.h"

using namespace plumb::test;

TEST_CASE("every stage of every example reads back from its text") {
  for (const std::string& path : filesIn(inProject("corpora/pipelines"))) {
    if (!path.ends_with(".plumb")) continue;
    for (const std::string& schedule : schedulesOf(path))
      for (const Step& step : traceLowering(scheduledText(contentOf(path), schedule)).steps) {
        INFO(path << ' ' << schedule << ' ' << step.pass);
        std::string text = print(*step.after());
        Function read = parseFunction(text, "test.pir");
        CHECK((print(read) == text));
        CHECK((read.isAlgorithm() || sameUpToRenaming(*step.after(), read)));
      }
  }
}

TEST_CASE("a bad .pir file is refused with its place and cause") {
  auto [body, message] = GENERATE(table<std::string, std::string>({
      {"out(0) = y", "test.pir:5:10: error: unknown name 'y'"},
      {"out(0) = 1.5", "stands where a value of type i32 is needed"},
      {"out[i32(0) + 1] = 1", "an index must be i64"},
      {"allocate a: u8[4] align 3", "an alignment is a power of two"},
      {"for x in [0, 4) {", "error:"},
  }));
  CHECK_THROWS_WITH(pirFunction("output out: i32[1]", body), ContainsSubstring(message));
}

TEST_CASE("a .pir file from a later format is refused") {
  CHECK_THROWS_WITH(parseFunction("pir 99\n", "new.pir"), ContainsSubstring("format 99"));
}

TEST_CASE("a file in .pir format 1 still reads, and still means the blur") {
  for (const std::string& path : filesIn(inProject("tests/ir/format-1"))) {
    INFO(path);
    Function stored = parseFunction(contentOf(path), path);
    Inputs inputs = inputsOfSize(stored, {33, 35});
    CHECK((outputsOf(interpret(stored, inputs)) ==
           outputsOf(interpret(scheduledExample("blur", "fast").algorithm, inputs))));
  }
}
