#include "driver/files.h"
#include "gui/model/workbench.h"
#include "plumb/export.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/programs.h"

#include <thread>

using namespace plumb::test;

namespace {

/// A name of one character is typed.
void press(TextBuffer& buffer, std::initializer_list<std::string> keys) {
  static std::string copied;
  for (const std::string& key : keys)
    buffer.press({key, columnsIn(key) == 1},
                 {[] { return copied; }, [](const std::string& text) { copied = text; }});
}

class Desk {
public:
  Desk() {
    setenv("XDG_STATE_HOME", scratch.path("state").c_str(), 1);
    bench.open(Subject::read(
        file, {.schedule = "hoisted", .bugs = Bugs({"hoist-sizes-from-last-iteration"})}));
  }

  bool comesTo(const std::function<bool()>& goal) {
    for (int tries = 0; tries < 6000;
         ++tries, std::this_thread::sleep_for(std::chrono::milliseconds(10)))
      if (bench.update(); !bench.isBusy() && goal()) return true;
    return false;
  }
  bool comesTo(const std::string& status) {
    return comesTo([&] { return bench.status() == status; });
  }

  Scratch scratch;
  std::string text = contentOf(inProject("corpora/pipelines/blur.plumb"));
  std::string file = scratch.write("blur.plumb", text);
  Workbench bench{{}, {}, [] {}};
};

} // namespace

TEST_CASE(
    "the editor moves, selects, pastes and comments, and keeps line endings and characters whole") {
  TextBuffer buffer("\xEF\xBB\xBF  aé\r\nbc");
  press(buffer, {"End", "Backspace", "Enter", "x"});
  CHECK(buffer.text() == "\xEF\xBB\xBF  a\r\n  x\r\nbc");
  press(buffer, {"Delete", "Ctrl+Shift+Right", "Ctrl+X", "Ctrl+Home", "Ctrl+V"});
  CHECK(buffer.text() == "\xEF\xBB\xBF"
                         "bc  a\r\n  x");
  press(buffer, {"Ctrl+A", "Ctrl+/"});
  CHECK(buffer.text() == "\xEF\xBB\xBF# bc  a\r\n  # x");
  press(buffer, {"Ctrl+A", "Ctrl+/"});
  CHECK(buffer.text() == "\xEF\xBB\xBF"
                         "bc  a\r\n  x");
}

TEST_CASE("any edits can be undone and done again") {
  for (uint64_t seed : seeds(50)) {
    Random random(seed);
    std::string first = "one é\r\n\ttwo\n\nthree";
    TextBuffer buffer(first);
    for (int i = 0; i < 60; ++i)
      press(buffer, {random.pick({"a", "é", " ", "Enter", "Backspace", "Ctrl+Delete", "Shift+Left",
                                  "Ctrl+Left", "Up", "Shift+Down", "End", "Ctrl+X", "Ctrl+V",
                                  "Ctrl+/", "Right"})});
    std::string last = buffer.text();
    for (int i = 0; i < 60; ++i) press(buffer, {"Ctrl+Z"});
    CHECK(buffer.text() == first);
    for (int i = 0; i < 60; ++i) press(buffer, {"Ctrl+Y"});
    CHECK(buffer.text() == last);
  }
}

TEST_CASE("the workbench opens on the refuted step, places an error, compares stages and cancels") {
  Desk desk;
  Workbench& bench = desk.bench;
  REQUIRE(desk.comesTo("refuted"));
  CHECK(bench.step()->pass == "hoist_storage");
  CHECK(bench.schedules.size() > 2);

  bench.compareWith(2);
  REQUIRE(desk.comesTo("refuted"));
  CHECK(std::ranges::any_of(bench.diff->sides[0].lines, [](const Code::Line& line) {
    return line.text.ends_with("(any, any)");
  }));

  press(bench.document->buffer, {"Down", "End", "Enter", "f", "u", "n", "c", " ", "7"});
  REQUIRE(desk.comesTo("error"));
  CHECK(bench.errorPlace().value().line == 3);
  CHECK(bench.errorPlace().value().column == 6);
  CHECK(bench.step()->pass == "hoist_storage");

  bench.document->buffer.replaceAll(desk.text);
  bench.check();
  bench.cancel();
  CHECK(desk.comesTo("cancelled"));
}

TEST_CASE("a file that changes outside is loaded, but never over unsaved text") {
  Desk desk;
  Document& document = *desk.bench.document;
  writeFile(desk.file, desk.text + "# one\n");
  REQUIRE(desk.comesTo([&] { return document.buffer.text() == desk.text + "# one\n"; }));

  press(document.buffer, {"Ctrl+End", "#"});
  std::string mine = document.buffer.text();
  writeFile(desk.file, desk.text + "# two\n");
  REQUIRE(desk.comesTo([&] { return document.outsideText.has_value(); }));
  CHECK(document.buffer.text() == mine);
  CHECK_THROWS_WITH(document.save(), ContainsSubstring("changed outside"));
  CHECK(contentOf(desk.file) == desk.text + "# two\n");

  // Had the window died here, the next would have the text.
  Document next(Source::read(desk.file), desk.file);
  next.takeUpDraft();
  CHECK(next.buffer.text() == mine);

  CHECK_THROWS_WITH(next.save(), ContainsSubstring("changed outside"));
  Document other(Source::read(desk.file), desk.file);
  other.keepDraft();
  CHECK(filesIn(desk.scratch.path("state/plumb/drafts")).size() == 1);

  document.takeOutsideText();
  press(document.buffer, {"Ctrl+Z"});
  document.save();
  CHECK(contentOf(desk.file) == mine);
  CHECK(filesIn(desk.scratch.path("state/plumb/drafts")).empty());
}

TEST_CASE("one .pir file is not called proved, since nothing is checked") {
  Subject subject = Subject::read(inProject("tests/ir/format-1/blur-after-early_free.pir"), {});
  CHECK(verify(subject.trace()).verdict() == Verdict::Unknown);
}

TEST_CASE("a fuzz finding opens with its target and its planted bug") {
  Scratch scratch;
  Subject subject = Subject::read(
      scratch.write("f.plumb", "# refuted: fuse_threads (race) on cuda: a race\n# plumb check "
                               "f.plumb --target cuda --inject barrier-dropped\n"),
      {});
  CHECK(subject.request.device == Device::Cuda);
  CHECK(subject.request.bugs.has("barrier-dropped"));
}

TEST_CASE("a plugin that is built again is loaded again") {
  Desk desk;
  auto build = [&](const std::string& name) {
    std::string source = desk.scratch.write(
        "pass.cpp", "void run() { throw 0; }\nextern \"C\" { struct { const char *version, *name; "
                    "void (*run)(); } plumbPass{\"" PLUMB_VERSION "\", \"" +
                        name + "\", run}; }");
    REQUIRE(runProgram(PLUMB_CXX_COMPILER,
                       {"-shared", "-fPIC", "-o", desk.scratch.path("pass.so"), source})
                .status == 0);
  };
  auto comesToRun = [&](const std::string& name) {
    return desk.comesTo([&] { return desk.bench.inspection.compilerFailure.starts_with(name); });
  };
  build("first");
  desk.bench.open(
      Subject::read(desk.file, {.plugins = {{desk.scratch.path("pass.so"), "loop_nests"}}}));
  REQUIRE(comesToRun("first"));
  build("second");
  CHECK(comesToRun("second"));
}
