#include "ir/limits.h"
#include "ir/text/text.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/programs.h"

#include <regex>

using namespace plumb::test;

namespace {

std::string repeated(const std::string& text, int count) {
  return join(std::vector(count, text), "");
}

} // namespace

TEST_CASE("a bad algorithm is refused with its place and cause") {
  auto [text, message] = GENERATE(table<std::string, std::string>({
      {"func f(x) = x +\noutput f", "test.plumb:1:16: error: expected an expression"},
      {"func f(x) = g(x)\noutput f", "test.plumb:1:13: error: unknown name 'g'"},
      {"func f(x) = u8(x) + x\noutput f",
       "test.plumb:1:19: error: '+' needs operands of one type, not u8 and i32"},
      {"func f(x) = u8(x) + 256\noutput f", "256 does not fit in u8"},
      {"func f(x) = f(x - 1)\noutput f", "cycle"},
      {"func f(x) = g(x)\nfunc g(x) = f(x)\noutput g", "cycle"},
      {"func f(x) = x\nfunc g(x) = f(x)\nupdate f(x) += g(x)\noutput g", "cycle"},
      {"input a: u8[2]\nfunc f(x) = a(x)\noutput f", "takes 2 coordinates, not 1"},
      {"func f(x) = x\nupdate f(x) = f(x + 1)\noutput f", "must be 'x' alone"},
      {"func f(x) = x", "has no output"},
      {"input a: i32[1]\nfunc f(x) = a(a(x))\noutput f", "put a clamp around it"},
  }));
  CHECK_THROWS_WITH(loweredTo(scheduledText(text)), ContainsSubstring(message));
}

TEST_CASE("an illegal schedule is refused with the rule that it breaks") {
  auto [schedule, message] = GENERATE(table<std::string, std::string>({
      {"h.split(z, a, b, 4)", "test.plumb:8:3: error: in h: no loop is named 'z'"},
      {"h.sideways(x)", "unknown directive"},
      {"f.vectorize(x, 4)", "is inlined"},
      {"g.compute_root().update(0).parallel(r.x)", "race"},
      {"g.compute_root().update(0).reorder(r.y, r.x)", "changes the order of a reduction"},
      {"g.compute_root().update(0).split(x, a, b, 4, ShiftInwards)", "twice"},
      {"g.compute_root().update(0).split(r.x, a, b, 2, RoundUp)", "exactly its domain"},
      {"g.compute_root()\nf.compute_at(h, x)", "outside that loop"},
      {"g.compute_at(h, y).store_at(h, x)", "not at or around"},
      {"h.parallel(y)\ng.compute_at(h, x).store_root()", "race"},
      {"h.parallel(y)\ng.compute_at(h, x).hoist_storage_root()", "race"},
      {"g.compute_at(h, y).store_root().fold_storage(y, 1)", "cannot be folded"},
      {"h.vectorize(x)", "constant"},
      {"h.unroll(x, 5000)", "1024"},
  }));
  std::string text = "input a: f32[2]\nrdom r(0, 3, 0, 3)\nfunc f(x, y) = a(x, y)\nfunc g(x, y) = "
                     "0.0\nupdate g(x, y) += f(x + r.x, y + r.y)\n"
                     "func h(x, y) = g(x, y) + g(x, y + 1)\n";
  CHECK_THROWS_WITH(
      loweredTo(scheduledText(text + "schedule s {\n" + schedule + "\n}\noutput h\n")),
      ContainsSubstring(message));
}

TEST_CASE("a pipeline reads the same however it was saved") {
  std::string clean = contentOf(inProject("corpora/pipelines/blur.plumb"));
  auto replaced = [&](const char* pattern, const char* with) {
    return std::regex_replace(clean, std::regex(pattern), with);
  };
  for (const std::string& text :
       {replaced("\n", "\r\n"), "\xEF\xBB\xBF" + clean, replaced(" ", "\t"),
        clean.substr(0, clean.size() - 1), replaced("\n", " # flou, размытие, ぼかし\n"),
        replaced("\\)\\.", ")\n    .")})
    CHECK((print(loweredTo(scheduledText(text))) == print(loweredTo(scheduledText(clean)))));
}

TEST_CASE("what a Halide user would write is taken") {
  std::string text =
      std::string("input a: u8[1]\n") +
      GENERATE("rdom r(0, 9) where r.x <= x\nfunc f(x) = u8(0)\nupdate f(x) += a(r.x)",
               "func f(x) = a(x)\nrdom r(0, 3) where f(x) < 200\nupdate f(x) += 50",
               "func f(x) = a(a(x) / 64)", "func f(x) = a(x << 1)",
               "func f(x) = a(i32(floor(f32(x) * 0.5)))", "func f(x) = a(i32(i64(x) * 3 / 4))") +
      "\noutput f";
  INFO(text);
  ScheduledPipeline pipeline = scheduledText(text);
  Inputs inputs = inputsOfSize(pipeline.algorithm, {20});
  inputs.arguments[1].dimensions[0].extent = 10;
  CHECK(nativeOutputsOf(loweredTo(pipeline), inputs) ==
        outputsOf(interpret(pipeline.algorithm, inputs)));
}

TEST_CASE("input past the limits is refused") {
  auto define = [](const std::string& value) {
    return scheduledText("func f(x) = " + value + "\noutput f");
  };
  CHECK_NOTHROW(
      define(repeated("(", limits::nesting - 1) + "x" + repeated(")", limits::nesting - 1)));
  CHECK_THROWS_WITH(define(repeated("(", 100000) + "x" + repeated(")", 100000)),
                    ContainsSubstring("nested more than 200"));
  CHECK_THROWS_WITH(define(repeated("x + ", 100000) + "x"), ContainsSubstring("4000"));
  CHECK_THROWS_WITH(define(repeated("~", 100000) + "x"), ContainsSubstring("4000"));
}
