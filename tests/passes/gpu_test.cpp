#include "ir/semantics.h"
#include "passes/codegen/codegen.h"
#include "passes/codegen/jit.h"
#include "passes/codegen/nvptx.h"
#include "tests/support/catch.h"
#include "tests/support/programs.h"
#include "verifier/verifier.h"

#include <cmath>
#include <regex>

using namespace plumb::test;

namespace {

std::string scheduled(const std::string& schedule) {
  return "input a: u8[2]\nrdom r(0, 3)\nfunc f(x, y) = u16(a(clamp(x, a.min(0), a.max(0)), "
         "clamp(y, a.min(1), a.max(1))))\n"
         "func g(x, y) = u16(1)\nupdate g(x, y) += f(x + r.x, y) * f(x, y - r.x)\nfunc h(x, y) = "
         "g(x, y) - g(x + 1, y + 2)\noutput h\nschedule gpu {\n" +
         schedule + "\n}";
}

StepReport checkThreads(const std::string& before, const std::string& after) {
  auto inBlock = [](const std::string& body) {
    return pirFunction("input in: i32 dense(4)\noutput out: i32 dense(4)",
                       "allocate s: i32[4]\nfor t in [0, 4) gpu_thread {\n" + body + "\n}");
  };
  return checkPair(inBlock(before), inBlock(after));
}

} // namespace

TEST_CASE("GPU schedules are proved for both targets, and run right") {
  std::string tile = "h.gpu_tile(x, y, xo, yo, xi, yi, 4, 4";
  std::string schedule = GENERATE_COPY(values<std::string>({
      tile + ", GuardWithIf)\ng.compute_at(h, xo).gpu_threads(x, y).update(0).gpu_threads(x, "
             "y)\nf.compute_at(h, xo).gpu_threads(x, y)",
      tile + ")\ng.compute_at(h, xo).gpu_threads(x).update(0).reorder(x, y, r.x).gpu_threads(x, y)",
      tile + ")\ng.compute_at(h, xo).store_in(GPUShared)",
      tile + ").vectorize(xi, 2)\ng.compute_at(h, xi).store_in(Register)",
      "h.split(x, xo, xi, 4).reorder(xi, y, xo).gpu_blocks(xo).gpu_threads(xi)\ng.compute_at(h, "
      "y).store_at(h, xo).gpu_threads(x).update(0).gpu_threads(x)",
      "h.gpu_blocks(x, y)\ng.compute_at(h, x)",
      "h.split(y, yo, yi, 4).gpu_tile(x, xo, xi, 4)\ng.compute_at(h, "
      "yo)\nf.compute_root().gpu_tile(x, y, xi, yi, 2, 2)",
  }));
  INFO(schedule);
  for (Device device : devices) {
    Trace trace =
        traceLowering(parsePipeline(scheduled(schedule), "test.plumb").scheduled("", device));
    CHECK(problemsIn(verify(trace)).empty());
    const Function& lowered = *trace.steps.back().before();
    Inputs inputs = inputsOfSize(lowered, {13, 10}, -3);
    std::vector<Value> expected = outputsOf(interpret(*trace.steps[0].before(), inputs));
    CHECK((outputsOf(interpret(*trace.steps.back().after(), inputs)) == expected));
    if (device == Device::OpenCl) CHECK((nativeOutputsOf(lowered, inputs) == expected));
  }
}

TEST_CASE("a kernel's loop runs right when it is long enough for the driver to vectorize") {
  // The blocks fill from 4 to 272 columns each.
  Function function = loweredTo(scheduledText(
      "input a: u8[2]\nfunc f(x, y) = a(clamp(x, a.min(0), a.max(0)), clamp(y, a.min(1), "
      "a.max(1)))\nfunc g(x, y) = f(-1 - x, y + 1) + f(x, y) * 3\noutput g\nschedule gpu {\n"
      "g.gpu_tile(x, y, xi, yi, 2, 2)\nf.compute_at(g, x)\n}"));
  Inputs inputs = inputsOfSize(function, {136, 2});
  CHECK((nativeOutputsOf(function, inputs) == outputsOf(interpret(function, inputs))));
}

TEST_CASE("an illegal GPU schedule is refused with its rule") {
  auto [schedule, message] = GENERATE(table<std::string, std::string>({
      {"h.gpu_threads(x)", "inside a gpu_blocks loop"},
      {"h.gpu_tile(x, y, xo, yo, xi, yi, 64, 64)", "4096 threads"},
      {"h.gpu_tile(x, xo, xi, 8).parallel(y)", "inside a parallel"},
      {"h.gpu_tile(x, y, xo, yo, xi, yi, 4, 4)\ng.compute_at(h, yo)", "nested directly"},
      {"h.gpu_tile(x, y, xo, yo, xi, yi, 4, 4)\ng.compute_at(h, xo).store_root()", "race"},
      {"h.gpu_blocks(y)\ng.compute_at(h, y)", "constant size"},
      {"g.compute_root().store_in(GPUShared)", "inside a gpu_blocks loop"},
      {"g.compute_root().update(0).gpu_blocks(r.x)", "race"},
  }));
  CHECK_THROWS_WITH(loweredTo(scheduledText(scheduled(schedule))), ContainsSubstring(message));
}

TEST_CASE("more than 64 threads along z are refused for CUDA alone") {
  Pipeline pipeline = parsePipeline("func f(x, y, z) = x + y + z\noutput f\nschedule gpu {\n"
                                    "f.gpu_tile(x, y, z, xi, yi, zi, 2, 2, 128)\n}",
                                    "test.plumb");
  CHECK_THROWS_WITH(loweredTo(pipeline.scheduled("", Device::Cuda)),
                    ContainsSubstring("128 threads along z, and CUDA's limit is 64"));
  CHECK_NOTHROW(loweredTo(pipeline.scheduled("", Device::OpenCl)));
}

TEST_CASE("the OpenCL C of each operator is proved") {
  std::string type = GENERATE("u8", "i8", "u16", "i32", "u32", "i64", "f32", "f64");
  std::vector<std::string> values{"p * q - p",
                                  "p / q",
                                  "p % q",
                                  "p / 3 + p % 3",
                                  "p / 4 + p % 4",
                                  "min(p, q) - max(p, 3)",
                                  "select(p < q || p == 7 && q != 1, p, q)",
                                  "@(abs(p))",
                                  "@(f32(p) * 0.5)",
                                  "@(u8(p)) + @(p > q)"};
  if (type[0] == 'f')
    values.insert(values.end(), {"floor(p) + ceil(q)", "sqrt(p) - exp(q)", "pow(p, q) + sin(-p)"});
  else
    values.insert(values.end(), {"(p & q) ^ (p | 5)", "(p << 2) + (q >> 1)"});
  std::string text = "input a: @[1]\nfunc g(x) = a(x)\nfunc f(x, c) = mux(c";
  for (const std::string& value : values) text += ", " + value;
  text += ")\noutput f\nschedule gpu {\ng.compute_root()\nf.gpu_tile(x, xi, 4, GuardWithIf)\n}";
  text = std::regex_replace(text, std::regex("@"), type);
  text = std::regex_replace(text, std::regex(R"(\bp\b)"), "g(x)");
  text = std::regex_replace(text, std::regex(R"(\bq\b)"), "g(x + 1)");
  INFO(text);
  Trace trace = traceLowering(scheduledText(text));
  CHECK(problemsIn(verify({{trace.steps.back()}})).empty());
}

TEST_CASE("races between threads, and barriers that some miss, are refuted") {
  std::string store = "s[i64(t)] = in(t)\n";
  std::string load = "out(t) = s[i64(3 - t)]";
  auto [after, message] = GENERATE_COPY(table<std::string, std::string>({
      {store + load, "store to s[2] by thread (2) races with a load by thread (1)"},
      {store + "if t < 3 {\nbarrier\n}\n",
       "thread (0) waits at a barrier that thread (3) does not reach"},
      {store + "for i in [0, t + 1) {\nbarrier\n}\n" + load, "waits at a barrier"},
      {store + "for i in [0, 0) {\nbarrier\n}\n" + load, "races"},
      {store + "barrier\n" + load + "\nout(0) = t", "by thread"},
  }));
  INFO(after);
  StepReport report = checkThreads(store + "barrier\n" + load, after);
  REQUIRE(report.verdict == Verdict::Refuted);
  CHECK_THAT(report.counterexample.value().message, ContainsSubstring(message));
}

TEST_CASE("blocks that come to share an element are refuted") {
  auto grid = [](const std::string& kind) {
    return pirFunction("inout sum: i32 dense(1)",
                       "for b in [0, 2) " + kind + " {\nsum(0) = sum(0) + b\n}");
  };
  CHECK_THAT(checkPair(grid("serial"), grid("gpu_block")).counterexample.value().message,
             ContainsSubstring("by block b = 1 races with a store by block b = 0"));
}

TEST_CASE("exp and log, as they are written out for NVPTX, agree with the C library") {
  bool isExp = GENERATE(true, false);
  Function function = loweredTo(
      scheduledText(concat("param x: f64\nfunc f() = ", isExp ? "exp" : "log", "(x)\noutput f")));
  EmittedModule emitted = generateCode(function);
  expandMathFunctions(*emitted.module);
  NativeCode code(std::move(emitted));
  Random random(1);
  std::vector<double> arguments{0,    -0.0,   1,     -1,       709.7,     710, -745,
                                -800, 5e-324, 1e308, INFINITY, -INFINITY, NAN};
  for (int i = 0; i < 2000; ++i)
    arguments.push_back(std::ldexp(random.between(-1000000, 1000000), random.between(-30, -11)));
  for (double x : arguments) {
    double result = 0;
    PlumbBuffer out{&result, 8, 0};
    REQUIRE(code({}, std::array{std::bit_cast<uint64_t>(x),
                                uint64_t(reinterpret_cast<uintptr_t>(&out))}) == 0);
    INFO(x);
    CHECK(std::abs(int64_t(fromFloat(f64, result) -
                           fromFloat(f64, isExp ? std::exp(x) : std::log(x)))) <= 4);
  }
}
