#include "ir/semantics.h"
#include "ir/typing.h"
#include "tests/support/catch.h"
#include "tests/support/programs.h"

using namespace plumb::test;

namespace {

Outcome run(const std::string& body) {
  Function function = pirFunction("output out: i32[1]", body);
  return interpret(function, inputsOfSize(function, {4}));
}

std::vector<uint64_t> edgesOf(Type type) {
  std::vector<uint64_t> values;
  if (type.isFloat())
    for (double value : {0.0, -0.0, 0.1, -3.0, 3e38, 1e-44, HUGE_VAL, double(NAN)})
      values.push_back(fromFloat(type, value));
  else
    for (Wide value : {type.min(), type.min() + 1, Wide{-7}, Wide{-1}, Wide{0}, Wide{1}, Wide{3},
                       type.max() / 2 + 1, type.max()})
      values.push_back(fromInteger(type, value));
  return values;
}

/// `text` applies `op` to `a` and `b`.
void checkAtEdges(Op op, Type result, Type type, const std::string& text) {
  // Until something is inexact, the interpreter looks at every float operation for that.
  Function function = pirFunction(concat("param a: ", type.str(), "\nparam b: ", type.str()),
                                  concat("let third: f32 = 1.0 / 3.0\nlet v: ", result.str(), " = ",
                                         text, "\nreturn (v, third)"));
  for (uint64_t a : edgesOf(type))
    for (uint64_t b : edgesOf(type)) {
      INFO(text << " on " << type.str() << ' ' << showScalar(type, a) << ", "
                << showScalar(type, b));
      Outcome outcome = interpret(function, {{{{}, {{a}}}, {{}, {{b}}}}});
      Computed expected = compute(op, result, type, a, b);
      REQUIRE(outcome.results.at(0).bits == expected.bits);
      REQUIRE(outcome.overflowed == expected.overflow);
    }
}

} // namespace

TEST_CASE("operators mean what the manual says") {
  auto [type, expression, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"i32", "-7 / 2", "-4"},
      {"i32", "-7 % 2", "1"},
      {"i32", "7 / -2", "-3"},
      {"i32", "-7 % -2", "1"},
      {"i32", "7 / 0 + 7 % 0", "0"},
      {"i32", "trunc_div(-7, 2)", "-3"},
      {"i32", "trunc_rem(-7, 2)", "-1"},
      {"i32", "-8 >> 1", "-4"},
      {"u8", "u8(200) + 100", "44"},
      {"i8", "i8(127) + 1", "-128"},
      {"u8", "abs(i8(-128))", "128"},
      {"u8", "u8(f32(300.5))", "255"},
      {"i32", "i32(f32(-1.9))", "-1"},
      {"i32", "i32(f32(nan))", "0"},
      {"f32", "16777216.0 + 1.0", "16777216.0"},
      {"f32", "-5.5 % 2.0", "0.5"},
      {"u32", "bitcast(1.0, u32)", "1065353216"},
  }));
  INFO(expression);
  Function function = pirFunction("", concat("let v: ", type, " = ", expression, "\nreturn (v)"));
  CHECK(showScalar(function.resultTypes()[0], interpret(function, {}).results[0].bits) == expected);
}

TEST_CASE("the interpreter's short ways agree with the operators' definitions") {
  const std::vector<Type> types{u8, u16, u32, u64, i8, i16, i32, i64, f32, f64};
  Type type = GENERATE_REF(from_range(types));
  for (Op op : {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Mod})
    checkAtEdges(op, type, type, concat("a ", spelling(op), " b"));
  for (Op op : {Op::Min, Op::Max}) checkAtEdges(op, type, type, concat(spelling(op), "(a, b)"));
  for (Op op : {Op::Eq, Op::Lt, Op::Le})
    checkAtEdges(op, boolType, type, concat("a ", spelling(op), " b"));
  if (type.isInteger())
    for (Op op : {Op::And, Op::Or}) checkAtEdges(op, type, type, concat("a ", spelling(op), " b"));
  for (Type to : types)
    if (to != type) checkAtEdges(Op::Cast, to, type, concat(to.str(), "(a)"));
}

TEST_CASE("the interpreter stops at each kind of fault") {
  auto [kind, body] = GENERATE(table<FaultKind, std::string>({
      {FaultKind::Bounds, "out(4) = 1"},
      {FaultKind::Bounds, "allocate a: i32[2]\na[2] = 1"},
      {FaultKind::Bounds, "allocate a: u8[8] align 4\nview v: i32 = a shift 4\nv[1] = 1"},
      {FaultKind::Uninitialized, "allocate a: i32[2]\nout(a[0]) = 1"},
      {FaultKind::Uninitialized, "allocate a: i32[2]\nif a[0] < 1 {\nout(0) = 1\n}"},
      {FaultKind::Poison, "out(1 << 32) = 1"},
      {FaultKind::Undefined, "assume out.extent.0 < 2, undefined, \"too long\""},
      {FaultKind::Lifetime, "allocate a: i32[2]\nfree a\na[0] = 1"},
      {FaultKind::Lifetime, "allocate a: i32[2]\nfree a\nfree a"},
      {FaultKind::Alignment, "allocate a: i32[8] align 16\na[1 align 16] = 1"},
      {FaultKind::Alignment, "allocate a: i32[8] align 16\na[0 align 32] = 1"},
      {FaultKind::Race, "out(0) = 0\nfor x in [0, 2) parallel {\nout(0) = out(0) + 1\n}"},
      {FaultKind::Race, "out(0) = 0\nfor x in [0, 2) vectorized {\nout(x + 1) = out(x)\n}"},
  }));
  INFO(body);
  Outcome outcome = run(body);
  CHECK(outcome.status == Outcome::Faulted);
  CHECK(outcome.kind == kind);
}

TEST_CASE("junk does no harm until it reaches an output") {
  Outcome outcome = run("allocate a: i32[2]\nout(0) = select(true, 5, a[0] + 1)\nout(1) = a[0] * "
                        "0\nout(2) = 1 << 40");
  REQUIRE(outcome.status == Outcome::Finished);
  CHECK(outputsOf(outcome) ==
        std::vector<Value>{
            {5}, {0, 0, flaw::uninitialized}, {0, 0, flaw::poison}, {0, 0, flaw::uninitialized}});
}

TEST_CASE("racing stores are harmless only if they agree") {
  std::vector<Value> values =
      outputsOf(run("for x in [0, 2) parallel {\nout(0) = 7\nout(1) = x\n}"));
  CHECK(values[0] == Value{7});
  CHECK(values[1].flaw == flaw::race);
}

TEST_CASE("a view sees its source's bytes from the shift on") {
  CHECK(
      outputsOf(run(
          "allocate a: u8[8] align 4\nview v: i32 = a shift 4\nv[0] = 0\na[5] = 1\nout(0) = v[0]"))
          [0] == Value{256});
}

TEST_CASE("a run that overflows says so") {
  CHECK(run("out(0) = 2147483647 + out.extent.0").overflowed);
  CHECK_FALSE(run("out(0) = i32(u32(4294967295) + u32(out.extent.0))").overflowed);
}

TEST_CASE("an algorithm is run on demand, updates and all") {
  Function scan =
      scheduledText("rdom r(1, 4)\nfunc f(x) = x\nupdate f(r.x) += f(r.x - 1)\noutput f").algorithm;
  CHECK(outputsOf(interpret(scan, inputsOfSize(scan, {6}))) ==
        std::vector<Value>{{0}, {1}, {3}, {6}, {10}, {5}});
}
