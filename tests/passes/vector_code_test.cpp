// Each way in which vector code is made quicker: that it is used, is proved, and runs right.

#include "ir/semantics.h"
#include "ir/text/text.h"
#include "passes/codegen/codegen.h"
#include "tests/support/catch.h"
#include "tests/support/programs.h"
#include "verifier/verifier.h"

#include <llvm/IR/Module.h>

#include <cmath>

using namespace plumb::test;

namespace {

std::string emittedFor(const Function& function) {
  std::string text;
  llvm::raw_string_ostream(text) << *generateCode(function).module;
  return text;
}

void expectRunsRight(const Trace& trace, const Inputs& inputs) {
  CHECK((nativeOutputsOf(*trace.steps.back().before(), inputs) ==
         outputsOf(interpret(*trace.steps.front().before(), inputs))));
}

Trace provedTrace(const std::string& text) {
  INFO(text);
  Trace trace = traceLowering(scheduledText(text));
  CHECK(problemsIn(verify(trace)).empty());
  return trace;
}

/// The body of the first loop that starts where a steady state does.
std::string steadyStateOf(const Trace& trace) {
  std::string text = print(*trace.steps.back().before());
  size_t start = text.find(".steady.begin, ", text.find(" in ["));
  REQUIRE(start != std::string::npos);
  start = text.rfind('\n', start);
  std::string indent = text.substr(start, text.find("for", start) - start);
  return text.substr(start, text.find(indent + '}', start) - start);
}

/// Every pair of the values, as the elements of the first two arguments.
Inputs pairsOf(const Function& function, const std::vector<uint64_t>& values) {
  Inputs inputs = inputsOfSize(function, {int64_t(values.size() * values.size())});
  for (size_t i = 0; i < values.size() * values.size(); ++i) {
    inputs.arguments[0].elements[i].bits = values[i / values.size()];
    inputs.arguments[1].elements[i].bits = values[i % values.size()];
  }
  return inputs;
}

std::string onPairs(Type type, const std::string& value) {
  return concat("input a: ", type.str(), "[1]\ninput b: ", type.str(), "[1]\nfunc out(x) = ", value,
                "\noutput out\nschedule s {\nout.vectorize(x, 8)\n}\n");
}

} // namespace

TEST_CASE("a strided, reversed or upsampled vector load is dense, and right at any origin") {
  const char* coordinate = GENERATE("x * 2", "x * 3 + 1", "x * 4 - 5", "9 - x", "1 - 2 * x",
                                    "x / 2", "(x + 1) / 2", "x / 4 - 1", "x % 2");
  const char* type = GENERATE("u8", "f32");
  Trace trace = provedTrace(concat("func f(x) = ", type, "(x * x)\nfunc out(x) = f(", coordinate,
                                   ")\noutput out\nschedule s {\nout.vectorize(x, 8)\n"
                                   "f.compute_root()\n}\n"));
  CHECK_THAT(emittedFor(*trace.steps.back().before()),
             !ContainsSubstring("extractelement") && !ContainsSubstring("gather"));
  for (int64_t origin : {-7, 0, 3})
    expectRunsRight(trace, inputsOfSize(*trace.steps.front().before(), {19}, origin));
}

TEST_CASE("a lookup and a transposition are loaded lane by lane") {
  const char* value = GENERATE("table(i32(a(x, y)))", "a(y, x)");
  Trace trace =
      provedTrace(concat("input a: u8[2]\nfunc table(i) = u8(i * i)\nfunc out(x, y) = ", value,
                         " + table(0)\noutput out\nschedule s {\nout.vectorize(x, 8)\n"
                         "table.compute_root()\n}\n"));
  CHECK_THAT(emittedFor(*trace.steps.back().before()),
             ContainsSubstring("extractelement") && !ContainsSubstring("gather"));
  expectRunsRight(trace, inputsOfSize(*trace.steps.front().before(), {11, 11}, -2));
}

TEST_CASE("a table's index of 8 or 16 bits keeps its sign, or its lack of one") {
  Type type = GENERATE(values<Type>({u8, i8, u16, i16}));
  Trace trace = provedTrace(
      concat("input a: ", type.str(), "[1]\ninput b: ", type.str(),
             "[1]\nfunc table(i) = i * 3\nfunc out(x) = table(i32(a(x))) - table(i32(b(x) / 2))\n"
             "output out\nschedule s {\nout.vectorize(x, 8)\ntable.compute_root()\n}\n"));
  std::vector<uint64_t> edges;
  for (Wide value : {type.min(), Wide{1}, type.max() / 2 + 1, type.max()})
    edges.push_back(fromInteger(type, value));
  expectRunsRight(trace, pairsOf(*trace.steps.front().before(), edges));
}

TEST_CASE("at an edge, a clamped vector is dense when it is wholly inside") {
  const char* coordinate =
      GENERATE("x - 2", "x + 3", "5 - x", "2 * x + 1", "x / 2 + 1", "2 * clamp(x, -1, 40) - 3");
  const char* type = GENERATE("u8", "f32");
  Trace trace = provedTrace(concat("input a: ", type, "[1]\nfunc out(x) = a(clamp(", coordinate,
                                   ", a.min(0), a.max(0)))\noutput out\nschedule s {\n"
                                   "out.vectorize(x, 32)\n}\n"));
  CHECK_THAT(emittedFor(*trace.steps.back().before()), ContainsSubstring("label %inside"));
  for (int64_t width : {32, 33, 99})
    for (int64_t origin : {-17, -1, 0, 4})
      expectRunsRight(trace, inputsOfSize(*trace.steps.front().before(), {width}, origin));
}

TEST_CASE("lanes that turn back are not judged by the first and the last") {
  Trace trace = provedTrace("input a: u8[1]\nfunc out(x) = a(clamp(x % 31 * 2, a.min(0), a.max(0)))"
                            "\noutput out\nschedule s {\nout.vectorize(x, 32)\n}\n");
  CHECK_THAT(emittedFor(*trace.steps.back().before()), !ContainsSubstring("label %inside"));
  expectRunsRight(trace, inputsOfSize(*trace.steps.front().before(), {33}));
}

TEST_CASE("a test for the edge leaves the steady state with its clamp, and no other test does") {
  auto [value, hasSelect] = GENERATE(
      table<std::string, bool>({{"constant_exterior(a, 7)(x - 1)", false},
                                {"select(x < a.min(0), u8(7), repeat_edge(a)(x))", false},
                                {"select(x < a.min(0) + 9, u8(7), repeat_edge(a)(x))", true}}));
  Trace trace = provedTrace(concat("input a: u8[1]\nfunc out(x) = ", value,
                                   "\noutput out\nschedule s {\nout.vectorize(x, 8)\n}\n"));
  CHECK((steadyStateOf(trace).find("select(") != std::string::npos) == hasSelect);
  for (int64_t width : {8, 43})
    expectRunsRight(trace, inputsOfSize(*trace.steps.front().before(), {width}, -3));
}

TEST_CASE("rows of a multiple of 1,024 bytes are stored a cache line further apart") {
  auto [width, stored] = GENERATE(table<int64_t, int64_t>({{255, 255}, {256, 272}, {512, 528}}));
  Trace trace = provedTrace("func f(x, y) = x * 3 + y\nfunc out(x, y) = f(x, y)\noutput out\n"
                            "schedule s {\nf.compute_root()\n}\n");
  Inputs inputs = inputsOfSize(*trace.steps.front().before(), {width, 3});
  CHECK(interpret(*trace.steps.back().before(), inputs).usage["f"].largestAllocation == stored * 3);
  expectRunsRight(trace, inputs);
}

TEST_CASE("interleaved channels are stored at once") {
  int channels = GENERATE(2, 3, 4);
  Trace trace =
      provedTrace(concat("input a: u16[2]\nfunc out(c, x) = a(c, x) * u16(c + 2)\noutput out\n"
                         "schedule s {\nout.dim(0).set_bounds(0, ",
                         channels, ").dim(1).set_stride(", channels, ")\nout.bound(c, 0, ",
                         channels, ").unroll(c).vectorize(x, 8)\n}\n"));
  CHECK_THAT(emittedFor(*trace.steps.back().before()),
             ContainsSubstring(concat("store <", 8 * channels, " x i16>")) &&
                 !ContainsSubstring("scatter"));
  expectRunsRight(trace, inputsOfSize(*trace.steps.front().before(), {channels, 21}));
}

TEST_CASE("interleaved channels are loaded at once") {
  int channels = GENERATE(2, 3, 4);
  // What is used twice gets a name, before the first store.
  const char* value = GENERATE("a(c, x) * a(0, x) + u16(c)", "a(c, x) * a(c, x)");
  std::string constraints =
      concat(".dim(0).set_bounds(0, ", channels, ").dim(1).set_stride(", channels, ")\n");
  Trace trace = provedTrace(concat("input a: u16[2]\nfunc out(c, x) = ", value,
                                   "\noutput out\n"
                                   "schedule s {\na",
                                   constraints, "out", constraints, "out.bound(c, 0, ", channels,
                                   ").unroll(c).vectorize(x, 8)\n}\n"));
  CHECK_THAT(emittedFor(*trace.steps.back().before()),
             ContainsSubstring(concat("load <", 8 * channels, " x i16>")));
  expectRunsRight(trace, inputsOfSize(*trace.steps.front().before(), {channels, 21}));
}

TEST_CASE("a channel that is stored by itself goes lane by lane") {
  const char* type = GENERATE("u8", "i16", "f32");
  Trace trace = provedTrace(
      concat("input a: ", type,
             "[2]\nparam n: i32\nrdom r(0, n)\n"
             "func out(c, x) = maximum(a(c, clamp(x + r.x, a.min(1), a.max(1))))\noutput out\n"
             "schedule s {\nout.dim(0).set_bounds(0, 3).dim(1).set_stride(3)\n"
             "out.bound(c, 0, 3).unroll(c).vectorize(x, 8)\n}\n"));
  CHECK_THAT(emittedFor(*trace.steps.back().before()), !ContainsSubstring("scatter"));
  expectRunsRight(trace, inputsOfSize(*trace.steps.front().before(), {3, 21}));
}

TEST_CASE("storage that each trip makes, and that is never large, is on the stack") {
  Trace trace =
      provedTrace("func f(x) = x * x\nfunc out(x) = f(x) + f(x + 1)\noutput out\nschedule s {\n"
                  "out.split(x, xo, xi, 8, GuardWithIf)\nf.compute_at(out, xo)\n}\n");
  CHECK_THAT(emittedFor(*trace.steps.back().before()), !ContainsSubstring("plumbAllocate"));
  expectRunsRight(trace, inputsOfSize(*trace.steps.front().before(), {21}, -3));
}

TEST_CASE("the even and the odd elements of a row are stored at once") {
  Trace trace = provedTrace("func out(x) = u16(x * x)\noutput out\nschedule s {\n"
                            "out.unroll(x, 2, RoundUp).vectorize(x, 8)\n}\n");
  CHECK_THAT(emittedFor(*trace.steps.back().before()), !ContainsSubstring("scatter"));
  expectRunsRight(trace, inputsOfSize(*trace.steps.front().before(), {38}, -5));
}

TEST_CASE("a loop is partitioned around a reduction, and each lane has an accumulator") {
  const char* edge = GENERATE("repeat_edge", "mirror_image", "mirror_interior", "repeat_image");
  const char* placed =
      GENERATE("", "total.compute_root().vectorize(x, 8).update(0).vectorize(x, 8)");
  Trace trace =
      provedTrace(concat("input a: u8[2]\nparam n: i32\nrdom r(-n, 2 * n + 1, -n, 2 * n + 1)\n"
                         "func total(x, y) = u16(0)\nupdate total(x, y) += u16(",
                         edge,
                         "(a)(x + r.x, y + r.y))\nfunc out(x, y) = total(x, y)\noutput out\n"
                         "schedule s {\nout.vectorize(x, 8)\n",
                         placed, "\n}\n"));
  CHECK_THAT(steadyStateOf(trace),
             ContainsSubstring("u16x8(a[ramp(") && !ContainsSubstring("max("));
  if (std::string_view(edge) == "repeat_edge")
    CHECK_THAT(emittedFor(*trace.steps.back().before()), ContainsSubstring("label %inside"));
  for (int64_t width : {8, 9, 43})
    expectRunsRight(trace, inputsOfSize(*trace.steps.front().before(), {width, 7}, -3));
}

TEST_CASE("lanes that do not each have their own storage are refuted") {
  auto with = [](const std::string& body) {
    return pirFunction("input in: i32 dense(4)\noutput out: i32 dense(4)", body);
  };
  auto vectors = [&](int size, const std::string& stored, const std::string& loaded) {
    return with(concat("allocate t: i32[", size, "]\nt[", stored, "] = in[ramp(i64(0), 1, 4)]\n",
                       "out[ramp(i64(0), 1, 4)] = t[", loaded, ']'));
  };
  Function before = with("for x in [0, 4) vectorized {\nallocate t: i32[2]\nt[1] = in[i64(x)]\n"
                         "out[i64(x)] = t[1]\n}");
  std::string own = "ramp(i64(4), 1, 4)";
  CHECK(checkPair(before, vectors(8, own, own)).verdict == Verdict::Proved);
  CHECK(checkPair(before, vectors(7, own, own)).verdict == Verdict::Refuted);
  CHECK(checkPair(before, vectors(8, own, "ramp(i64(7), -1, 4)")).verdict == Verdict::Refuted);
  CHECK(checkPair(before, vectors(8, "ramp(i64(4), 0, 4)", "ramp(i64(4), 0, 4)")).verdict ==
        Verdict::Refuted);
}

TEST_CASE("vectors are divided, and summed with saturation, exactly") {
  Type type = GENERATE(
      values<Type>({u8, {Type::Int, 8}, {Type::UInt, 16}, {Type::Int, 16}, {Type::UInt, 32}, i32}));
  auto [value, instruction] =
      GENERATE(table<std::string, std::string>({{"a(x) / b(x)", "fdiv"},
                                                {"saturating_add(a(x), b(x))", "add.sat"},
                                                {"saturating_sub(a(x), b(x))", "sub.sat"}}));
  if (type.bits == 32 && instruction != "fdiv") return;
  Trace trace = provedTrace(onPairs(type, value));
  CHECK_THAT(emittedFor(*trace.steps.back().before()), ContainsSubstring(instruction));
  std::vector<uint64_t> edges;
  for (Wide near :
       {Wide{0}, Wide{7}, Wide{49}, type.max() / 3, type.max() / 2, type.max(), type.min()})
    for (int step = -2; step <= 2; ++step)
      // Its quotient by -1 overflows.
      if (uint64_t bits = fromInteger(type, near + step);
          type != i32 || bits != fromInteger(i32, i32.min()))
        edges.push_back(bits);
  expectRunsRight(trace, pairsOf(*trace.steps.front().before(), edges));
}

TEST_CASE("a vector of floats saturates as it becomes integers") {
  Type from = GENERATE(values<Type>({f32, f64}));
  const char* to = GENERATE("u8", "i8", "u16", "i16", "i32");
  Trace trace = provedTrace(onPairs(from, concat(to, "(a(x) + b(x))")));
  CHECK_THAT(emittedFor(*trace.steps.back().before()), !ContainsSubstring(".sat."));
  std::vector<uint64_t> edges;
  for (double size : {0.0, 0.5, 1.0, 127.0, 255.0, 32767.0, 65535.0, 0x1p31 - 128, 0x1p31, 1e30,
                      double(INFINITY), double(NAN)})
    edges.insert(edges.end(), {fromFloat(from, size), fromFloat(from, -size)});
  expectRunsRight(trace, pairsOf(*trace.steps.front().before(), edges));
}

TEST_CASE("several divisions in one guarded store are proved") {
  const char* schedule =
      GENERATE("vectorize(x, 8, GuardWithIf)", "gpu_tile(x, xi, 8, GuardWithIf)");
  Trace trace =
      provedTrace(concat("input a: i32[1]\nparam k: i32\nfunc out(x) = (a(x) / (x - 3)) ^ (x / k) "
                         "^ (a(x) / -7) ^ (x % k) ^ "
                         "i32(u16(a(x)) / u16(x)) ^ i32(u8(a(x)) % u8(k)) ^ i32(i8(a(x)) / i8(x))\n"
                         "output out\nschedule s {\nout.",
                         schedule, "\n}\n"));
  expectRunsRight(trace, inputsOfSize(*trace.steps.front().before(), {21}, -5));
}
