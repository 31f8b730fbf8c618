// Pairs of small programs, written as a user would for `plumb equiv`.

#include "ir/text/text.h"
#include "tests/support/catch.h"
#include "tests/support/programs.h"
#include "verifier/verifier.h"

using namespace plumb::test;

namespace {

StepReport checkBodies(const std::string& before, const std::string& after) {
  std::string declarations = "param n: i32\ninput in: u8 dense(?)\ninout out: u8 dense(?)";
  return checkPair(pirFunction(declarations, before), pirFunction(declarations, after));
}

std::string loop(const std::string& body, const std::string& head = "for x in [0, n)") {
  return head + " {\n" + body + "\n}\n";
}

StepReport checkAlgorithms(const std::string& before, const std::string& after) {
  auto algorithm = [](const std::string& funcs) {
    return scheduledText("input a: u8[1]\nrdom r(0, a.extent(0))\n" + funcs + "\noutput f")
        .algorithm;
  };
  return checkPair(algorithm(before), algorithm(after));
}

} // namespace

TEST_CASE("bodies that agree are proved, by the first method that can") {
  CHECK(checkBodies(loop("out(x) = in(x)"), loop("out(i) = in(i)", "for i in [0, n)")).method ==
        "identity");
  StepReport report =
      checkBodies(loop("out(x) = in(x) * 2"), loop("let v: u8 = in(x)\nout(x) = v + v"));
  CHECK(report.verdict == Verdict::Proved);
  CHECK(report.method == "dataflow");
  report = checkBodies(loop("out(x * x) = in(x) * 2"), loop("out(x * x) = in(x) + in(x)"));
  CHECK(report.verdict == Verdict::Proved);
  CHECK(report.method == "lock-step");
}

TEST_CASE("stores in another order are proved by their dataflow") {
  StepReport report = checkBodies(loop("out(x) = in(x)"), loop("out(n - 1 - x) = in(n - 1 - x)"));
  CHECK(report.verdict == Verdict::Proved);
  CHECK(report.method == "dataflow");
}

TEST_CASE("what no method proves for all sizes is bounded, with its sizes") {
  StepReport report =
      checkBodies(loop("out(x) = in(x * x)"), loop("let y = n - 1 - x\nout(y) = in(y * y)"));
  CHECK(report.verdict == Verdict::Bounded);
  CHECK(report.sizes.size() >= 3);
  CHECK_FALSE(report.reason.empty());
}

TEST_CASE("a wrong edit is refuted with its kind") {
  std::string copy = "allocate t: u8[n]\n" + loop("t[i64(x)] = in(x)");
  std::string back = loop("out(x) = t[i64(x)]");
  std::string scan = "out(x + 1) = out(x) + in(x)";
  auto [kind, before, after] = GENERATE_COPY(table<FaultKind, std::string, std::string>({
      {FaultKind::Value, loop("out(x) = in(x)"),
       loop("out(x) = select(in(x) == 173 && out(x) == 19, u8(0), in(x))")},
      {FaultKind::Value, loop("out(x) = in(x)"),
       loop("out(x) = in(x)", "for x in [0, min(n, 70000))")},
      {FaultKind::Value, loop("out(x) = in(x)"),
       "require n != 12345, \"unlucky\"\n" + loop("out(x) = in(x)")},
      {FaultKind::Value, "require n != 12345, \"unlucky\"\nout(0) = 1", "out(0) = 1"},
      {FaultKind::Bounds, loop("out(x) = in(x)"), loop("out(x) = in(x) + in(x + 1) * 0")},
      {FaultKind::Bounds, copy + back,
       "allocate t: u8[min(n, 64)]\n" + loop("t[i64(x)] = in(x)") + back},
      {FaultKind::Uninitialized, copy + back,
       "allocate t: u8[n]\n" + loop("t[i64(x)] = in(x)", "for x in [1, n)") + back},
      {FaultKind::Lifetime, copy + back, copy + "free t\n" + back},
      {FaultKind::Alignment, copy + back, copy + loop("out(x) = t[i64(x) align 2]")},
      {FaultKind::Race, loop(scan), loop(scan, "for x in [0, n) parallel")},
      {FaultKind::Poison, loop("out(x) = in(x) << (in(x) & 7)"), loop("out(x) = in(x) << in(x)")},
      {FaultKind::Undefined, "out(0) = 1", "assume n != 77, undefined, \"77\"\nout(0) = 1"},
      {FaultKind::Scope, loop("out(x) = 1"), loop("out(x) = 1") + "out(x) = 1"},
  }));
  INFO(after);
  StepReport report = checkBodies(before, after);
  REQUIRE(report.verdict == Verdict::Refuted);
  CHECK(report.counterexample.value().kind == kind);
}

TEST_CASE("a value that passed through a narrower type is not taken for the original") {
  auto [declarations, before, after] = GENERATE(table<std::string, std::string, std::string>({
      {"input a: u8 dense(1)\noutput o: u8 dense(1)", "o[0] = u8(a[0 as bool])", "o[0] = a[0]"},
      {"input a: u32 dense(1)\noutput o: u32 dense(1)", "o[0] = bitcast(a[0 as f32], u32)",
       "o[0] = a[0]"},
      {"param a: i32\nparam b: i32\noutput o: i64 dense(1)",
       "let dead = poison_if(true, a) + b\no[0] = i64(a) + i64(b)",
       "o[0] = i64(i32(u32(a) + u32(b)))"},
  }));
  CHECK(checkPair(pirFunction(declarations, before), pirFunction(declarations, after)).verdict ==
        Verdict::Refuted);
}

TEST_CASE("a hint cannot name an iteration outside the range of i32") {
  auto nest = [](const std::string& loop) {
    return parseFunction(
        "pir 1\nfunction \"f\"\noutput o: i32 dense(4)\nfunc o: i32 (x) {\n(x) = 7\n}\n" + loop,
        "test.pir");
  };
  Function skipsOne =
      nest("body {\nproduce o hint point (p) computes ([0, 3]) {\nfor v in [-2147483648, "
           "-2147483645) hint reaches p - 2147483647 - 2 {\no(v + 2147483647 + 2) = 7\n}\n}\n}");
  CHECK(checkPair(nest(""), skipsOne).verdict == Verdict::Refuted);
}

TEST_CASE("arguments are not made to overlap in order to refute") {
  std::string declarations = "input a: u8 dense(1)\noutput o: u8 dense(1)";
  CHECK(checkPair(pirFunction(declarations, "o[0] = 0"),
                  pirFunction(declarations, "o[0] = u8(address(a) == address(o))"))
            .verdict != Verdict::Refuted);
}

TEST_CASE("calls are observed, with their order and what they are given") {
  std::string calls = "call \"a\" (n)\nout(0) = 1\ncall \"b\" (out)\n";
  CHECK(checkBodies(calls, "out(0) = 1\ncall \"a\" (n + 0)\ncall \"b\" (out)").verdict <=
        Verdict::Bounded);
  for (const char* wrong : {"out(0) = 1\ncall \"b\" (out)\ncall \"a\" (n)",
                            "call \"a\" (n)\ncall \"b\" (out)\nout(0) = 1",
                            "call \"a\" (max(n, -77))\nout(0) = 1\ncall \"b\" (out)"})
    CHECK(checkBodies(calls, wrong).verdict == Verdict::Refuted);
}

TEST_CASE("overflow that only the new algorithm has is refuted, and may be removed") {
  auto square = [](const std::string& value) {
    return Source{"f.plumb", "input a: u16[1]\nfunc f(x) = " + value + "\noutput f"};
  };
  Source wide = square("i64(a(x)) * i64(a(x))");
  Source narrow = square("i64(i32(a(x)) * i32(a(x)))");
  CHECK(verify(traceComparison(wide, narrow)).verdict() == Verdict::Refuted);
  CHECK(verify(traceComparison(narrow, wide)).verdict() == Verdict::Proved);
}

TEST_CASE("a proof from a program that is never defined carries a warning") {
  StepReport report = checkBodies("assume n < n, undefined, \"never\"\nout(0) = 1", "out(0) = 2");
  CHECK(report.verdict != Verdict::Refuted);
  CHECK(report.warnings.size() == 1);
}

TEST_CASE("algorithms are equal whatever their funcs are called, or which are written out") {
  auto [before, after] = GENERATE(table<std::string, std::string>({
      {"func g(x) = a(x) + 1\nfunc f(x) = g(x) + g(x + 1)", "func f(i) = a(i + 1) + a(i) + 2"},
      {"func g(x) = a(x) + 1\nfunc f(x) = g(x) - 1", "func g(x) = a(x) + 2\nfunc f(x) = g(x) - 2"},
      {"func s(x) = u8(0)\nupdate s(x) += a(r.x)\nfunc f(x) = s(x) * 2",
       "func t(x) = u8(0)\nupdate t(x) = a(r.x) + t(x)\nfunc f(x) = t(x) + t(x)"},
  }));
  CHECK(checkAlgorithms(before, after).verdict == Verdict::Proved);
}

TEST_CASE("algorithms that differ at one far coordinate are refuted there") {
  StepReport report =
      checkAlgorithms("func g(x) = a(x)\nfunc f(x) = g(x)",
                      "func g(x) = select(x == 100003, a(x) + 1, a(x))\nfunc f(x) = g(x)");
  REQUIRE(report.verdict == Verdict::Refuted);
  CHECK_THAT(report.counterexample.value().message, ContainsSubstring("f(100003)"));
}

TEST_CASE("an algorithm that reads more, rounds otherwise or updates otherwise is refuted") {
  auto [before, after] = GENERATE(table<std::string, std::string>({
      {"func f(x) = a(x)", "func f(x) = a(x) + a(x + 1) * 0"},
      {"func f(x) = f32(a(x)) * 0.1 * 3.0", "func f(x) = f32(a(x)) * (0.1 * 3.0)"},
      {"func f(x) = u8(0)\nupdate f(x) += a(r.x)", "func f(x) = u8(0)\nupdate f(x) = a(r.x)"},
  }));
  CHECK(checkAlgorithms(before, after).verdict == Verdict::Refuted);
}
