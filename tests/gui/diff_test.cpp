#include "gui/model/diff.h"
#include "tests/support/catch.h"
#include "tests/support/programs.h"

using namespace plumb::test;

namespace {

Snapshot snapshotOf(const std::string& text, const FrontEnd* language = &pirFrontEnd) {
  return {language, std::make_shared<std::string>(text)};
}

Diff diffOf(const std::string& before, const std::string& after,
            const FrontEnd* language = &pirFrontEnd) {
  return {snapshotOf(before, language), snapshotOf(after, language), "f", false};
}

/// A sign for each entry.
std::string outlineOf(const Diff& diff) {
  return join(diff.entries, "", [](const Diff::Entry& entry) { return "=~!-+"[entry.kind]; });
}

std::string changedTokens(const Diff& diff, size_t number, size_t side) {
  const Diff::Entry& entry = diff.entries.at(number);
  const Code::Line& line = diff.sides[side].lines.at(entry.lines[side]);
  std::string text;
  for (size_t i = 0; i < line.tokens.size(); ++i)
    text += entry.changed[side].at(i) ? line.textOf(line.tokens[i]) : "";
  return text;
}

} // namespace

TEST_CASE("a rename is no change, but another operand is") {
  std::string before = "let a = n + 1\nlet b = n * 2\nfor x in [0, a) {\n  out[x] = a - b\n}\n";
  CHECK(outlineOf(diffOf(
            before, "let p = n + 1\nlet q = n * 2\nfor y in [0, p) {\n  out[y] = p - q\n}\n")) ==
        "~~~~=");
  // The text of the store is the same, and its meaning is not.
  Diff swapped =
      diffOf(before, "let b = n + 1\nlet a = n * 2\nfor x in [0, b) {\n  out[x] = a - b\n}\n");
  CHECK(outlineOf(swapped) == "~~~!=");
}

TEST_CASE("a body that is put in a new block shows only that block") {
  Diff diff = diffOf("for x in [0, n) {\n  a[x] = 1\n  for y in [0, m) {\n    b[y] = 2\n  }\n}\n",
                     "for x in [0, n) {\n  if x < k {\n    a[x] = 1\n    for y in [0, m) {\n      "
                     "b[y] = 2\n    }\n  }\n}\n");
  CHECK(outlineOf(diff) == "=+====+=");
}

TEST_CASE("only the tokens that differ are marked") {
  Diff diff = diffOf("a[x + 1] = b[x] * 3 + c[x]\n", "a[x + 2] = b[x] * 3 + c[x - k]\n");
  CHECK(changedTokens(diff, 0, 0) == "1");
  CHECK(changedTokens(diff, 0, 1) == "2-k");
}

TEST_CASE("MLIR's renumbering, locations, comments and other functions are no changes") {
  Diff diff = diffOf(R"(func.func @g() {
  return
}
func.func @f(%a: i32, %m: memref<4xf32>) -> i32 {
  // unused
  %0 = arith.addi %a, %a : i32
  %1 = arith.muli %a, %a : i32
  %2 = arith.subi %1, %a : i32
  return %2 : i32
})",
                     R"(module {
  func.func @f(%arg0: i32 loc("x":1:2), %arg1: memref<4xf32> loc(unknown)) -> i32 {
    %0 = arith.muli %arg0, %arg0 : i32 loc(#loc1)
    %1 = arith.subi %0, %arg0 : i32 loc(callsite(#loc1 at #loc1))
    return %1 : i32 loc(#loc1)
  } loc(#loc1)
}
#loc1 = loc("y":3:4))",
                     &mlirFrontEnd);
  CHECK(outlineOf(diff) == "~=-~~~=");
}

TEST_CASE("a name knows its binding, its type and its uses") {
  Code pir(snapshotOf("input img: u8[2]\nfor x in [0, img.extent.0) {\n  let v: u16 = u16(img(x, "
                      "x))\n}\nfor x in [0, 2) {\n  o[x] = 1\n}\n"),
           false);
  auto summary = [](const Code& code) {
    return join(code.bindings, "; ", [](const Code::Binding& b) {
      return concat(b.name, ": ", b.type, " @", b.line, ' ', join(b.uses, ","));
    });
  };
  CHECK(summary(pir) == "img: u8 @0 1,2; x: i32 @1 2,2; v: u16 @2 ; x: i32 @4 5");
  Code mlir(snapshotOf(R"(func.func @f(%m: memref<4xf32>) {
  affine.for %i = 0 to 4 {
    %v = affine.load %m[%i] : memref<4xf32>
    %c = arith.cmpf olt, %v, %v : f32
  }
  affine.for %i = 0 to 2 {
  }
  return
})",
                       &mlirFrontEnd),
            false);
  CHECK(summary(mlir) ==
        "%m: memref<4xf32> @0 2; %i: index @1 2; %v: f32 @2 3,3; %c: i1 @3 ; %i: index @5 ");
}

TEST_CASE("what is unchanged is folded, but not what is marked, and a fold opens") {
  std::string before;
  for (int i = 0; i < 40; ++i) before += concat("a[", i, "] = ", i, '\n');
  Diff diff = diffOf(before, before + "barrier\n");
  auto folds = [&](const DiffRows::Options& options) {
    return join(DiffRows(diff, options).rows, "",
                [](const DiffRows::Row& row) { return row.folded > 0 ? concat(row.folded) : "."; });
  };
  CHECK(folds({}) == "38...");
  CHECK(folds({.marked = {20, -1}}) == "18.....15...");
  CHECK(folds({.opened = {0}}) == std::string(41, '.'));
  CHECK(DiffRows(diff, {}).changes == std::vector<size_t>{3});
}

TEST_CASE("a long diff is aligned too") {
  std::string before;
  std::string after;
  for (int i = 0; i < 3000; ++i) {
    before += concat("let a", i, " = n + ", i, "\nout[0] = 1\n");
    after += concat("let b", i, " = n + ", i, "\nout[0] = 1\n", i % 1000 == 7 ? "barrier\n" : "");
  }
  CHECK(std::ranges::count_if(diffOf(before, after).entries, &Diff::Entry::isChange) == 3);
}

TEST_CASE("the rows of any step's diff spell out both of its sides") {
  for (uint64_t seed : seeds(6)) {
    Random random(seed);
    Trace trace =
        seed < 2 ? traceLowering(scheduledExample("blur", seed == 0 ? "fast" : "gpu")) : Trace();
    try {
      if (trace.steps.empty()) trace = traceLowering(scheduledText(randomPipeline(random)));
    } catch (const UserError&) {
      continue;
    }
    for (const InspectedStep& step : Inspection::of({}, trace).steps) {
      Diff diff(step.before, step.after, step.function, true);
      CHECK((step.changed || std::ranges::none_of(diff.entries, &Diff::Entry::isChange)));
      size_t columns = random.between(20, 90);
      std::array<std::string, 2> texts;
      for (const DiffRows::Row& row : DiffRows(diff, {.columns = columns, .folds = false}).rows)
        for (size_t side = 0; side < 2; ++side)
          if (auto [line, start, end, indent, isFirst] = row.pieces[side]; line >= 0) {
            REQUIRE(indent + end - start <= columns);
            texts[side] += diff.sides[side].lines[line].text.substr(start, end - start);
          }
      auto dense = [](std::string text) { return std::erase_if(text, isspace), text; };
      CHECK(dense(texts[0]) == dense(*step.before.text));
      CHECK(dense(texts[1]) == dense(*step.after.text));
    }
  }
}
