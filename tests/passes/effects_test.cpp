// Each pass must really make its saving, which the interpreter counts.

#include "ir/walk.h"
#include "passes/passes.h"
#include "tests/support/catch.h"
#include "tests/support/programs.h"
#include "verifier/verifier.h"

using namespace plumb::test;

namespace {

Outcome::Usage usageAfter(const ScheduledPipeline& pipeline, const std::string& pass,
                          const std::string& buffer) {
  Function function = loweredTo(pipeline, pass);
  Outcome outcome = interpret(function, inputsOfSize(function, {48, 64}));
  REQUIRE(outcome.status == Outcome::Finished);
  return outcome.usage[buffer];
}

int countOf(const Function& function, const std::function<bool(const Stmt&)>& test) {
  int count = 0;
  forEachStmt(function.statements(), [&](const Stmt& stmt) { count += test(stmt) ? 1 : 0; });
  return count;
}

template <class T> int countOf(const Function& function) {
  return countOf(function, [](const Stmt& stmt) { return stmt.as<T>() != nullptr; });
}

/// `levels` nested loops, with a func computed in the innermost and hoisted to each of the others.
std::string nestedHoists(int levels) {
  std::string text = "func g(x) = x\n";
  std::string schedule = "out";
  for (int i = 0; i < levels; ++i)
    schedule += concat(".split(", i == 0 ? "x" : concat('i', i - 1), ", o", i, ", i", i, ", ",
                       1 << (levels - i), ", GuardWithIf)");
  std::string sum = "0";
  for (int i = 0; i + 1 < levels; ++i) {
    text += concat("func f", i, "(x) = g(x) * ", i + 2, '\n');
    sum += concat(" + f", i, "(x)");
    schedule +=
        concat("\nf", i, ".compute_at(out, o", levels - 1, ").hoist_storage(out, o", i, ')');
  }
  return concat(text, "func out(x) = ", sum, "\noutput out\nschedule s {\n", schedule, "\n}\n");
}

} // namespace

TEST_CASE("a window slides although a func inside it reads an input's rows without a clamp") {
  auto [inner, rows] = GENERATE(table<std::string, int64_t>(
      {{"vectorize(x, 8)", 64 + 2}, {"vectorize(x, 8).unroll(y, 2)", 64 * 3}}));
  ScheduledPipeline pipeline = scheduledText(
      concat("input a: u8[2]\nfunc f(x, y) = a(clamp(x, a.min(0), a.max(0)), y / 2 + 1)\n"
             "func g(x, y) = f(x, y) * 3\nfunc out(x, y) = g(x, y) + g(x, y + 2)\noutput out\n"
             "schedule s {\ng.store_root().compute_at(out, y)\nf.compute_at(g, y).",
             inner, "\n}\n"));
  CHECK(usageAfter(pipeline, "sliding_window", "g").stores == 48 * rows);
  CHECK(problemsIn(verify(traceLowering(pipeline))).empty());
}

TEST_CASE("a window slides over an inner tail only if that cannot leave the input") {
  auto [read, slides] = GENERATE(table<std::string, bool>({{"repeat_edge(a)(x)", true},
                                                           {"repeat_image(a)(x)", true},
                                                           {"mirror_image(a)(x)", true},
                                                           {"mirror_interior(a)(x)", true},
                                                           {"constant_exterior(a, 1)(x)", true},
                                                           {"a(x % 3)", true},
                                                           {"a(clamp(x / 2, 0, 100))", false}}));
  ScheduledPipeline pipeline = scheduledText(
      concat("input a: u8[1]\nfunc f(x) = ", read,
             "\nfunc g(x) = f(x) + f(x + 1)\nfunc out(x) = g(x) + g(x + 2)\noutput out\n"
             "schedule s {\ng.store_root().compute_at(out, x)\n"
             "f.compute_at(g, x).vectorize(x, 4, RoundUp)\n}\n"));
  INFO(read);
  CHECK(usageAfter(pipeline, "sliding_window", "g").stores == (slides ? 48 + 2 : 48 * 3));
  CHECK(problemsIn(verify(traceLowering(pipeline))).empty());
}

TEST_CASE("a producer does not shrink if its tail would then leave the input") {
  const char* value = GENERATE("a(clamp(x, 0, 100))", "sum(a(x + r.x))");
  Trace trace = traceLowering(scheduledText(
      concat("input a: u8[1]\nrdom r(0, 3)\nfunc f(x) = ", value,
             "\nfunc g(x) = f(x) + f(x + 1)\nfunc out(x) = g(x) + g(x + 2)\noutput out\n"
             "schedule s {\ng.store_root().compute_at(out, x)\n"
             "f.compute_at(out, x).vectorize(x, 4, RoundUp)\n}\n")));
  CHECK(problemsIn(verify(trace)).empty());
}

TEST_CASE("simplifying the extents of storage with three dimensions is proved") {
  CHECK(
      problemsIn(
          verify(traceLowering(scheduledText(
              "input a: u8[3]\nfunc f(x, y, c) = repeat_edge(a)(x, y, c)\n"
              "func g(x, y, c) = f(x, y, c) + f(x + 1, y, c)\n"
              "func out(x, y, c) = g(x, y, c) + g(x + 2, y + 2, c + 1)\noutput out\nschedule s {\n"
              "g.store_root().compute_at(out, y).vectorize(x, 4, Predicate)\n"
              "f.compute_at(out, y).unroll(y, 2, RoundUp)\n}\n"))))
          .empty());
}

TEST_CASE("a sliding window computes each row once") {
  ScheduledPipeline blur = scheduledExample("blur", "fast");
  CHECK(usageAfter(blur, "loop_nests", "bx").stores == 48 * 64 * 3);
  CHECK(usageAfter(blur, "sliding_window", "bx").stores == 48 * 2 * (32 + 2));
}

TEST_CASE("folding shrinks the allocation to the window") {
  ScheduledPipeline blur = scheduledExample("blur", "fast");
  CHECK(usageAfter(blur, "allocation_bounds", "bx").largestAllocation == 48 * 34);
  CHECK(usageAfter(blur, "storage_folding", "bx").largestAllocation == 48 * 4);
}

TEST_CASE("hoisting takes the allocation out of the loops") {
  ScheduledPipeline blur = scheduledExample("blur", "hoisted");
  CHECK(usageAfter(blur, "flatten_storage", "edge").allocations == 2 * 7);
  CHECK(usageAfter(blur, "hoist_storage", "edge").allocations == 1);
  CHECK(usageAfter(blur, "hoist_storage", "edge").largestAllocation == 26 * 12);
  CHECK(usageAfter(blur, "hoist_storage", "bx").allocations == 7);
}

TEST_CASE("hoisting expands each loop once for each hoist level around it") {
  int levels = GENERATE(3, 6, 12);
  ScheduledPipeline pipeline = scheduledText(nestedHoists(levels));
  std::map<std::string, int> expansions;
  lower({pipeline, {}, &expansions}, "hoist_storage");
  for (int i = 0; i < levels; ++i) CHECK(expansions[concat("out.o", i)] == i);
}

TEST_CASE("packing makes byte-shifted views, and folding them leaves none") {
  ScheduledPipeline chain = scheduledExample("chain", "hoisted");
  Function separate = loweredTo(chain, "simplify");
  Function packed = loweredTo(chain, "pack_allocations");
  CHECK(countOf<Allocate>(packed) < countOf<Allocate>(separate));
  CHECK(countOf(packed, [](const Stmt& s) {
          return s.as<View>() != nullptr && !s.as<View>()->shift.isInt(0);
        }) >= 4);
  CHECK(countOf<View>(loweredTo(chain, "fold_views")) == 0);
}

TEST_CASE("vectorized and unrolled loops are gone at the end, and stores are vectors") {
  Function matmul = loweredTo(scheduledExample("matmul", "fast"));
  CHECK(countOf(matmul, [](const Stmt& s) {
          return s.as<For>() != nullptr && s.as<For>()->kind > LoopKind::Parallel;
        }) == 0);
  CHECK(countOf(matmul, [](const Stmt& s) {
          return s.as<Store>() != nullptr && s.as<Store>()->value.type().lanes == 8;
        }) == countOf<Store>(matmul));
}

TEST_CASE("partitioning adds no overflow, however large a parameter is") {
  ScheduledPipeline pipeline = scheduledText(
      "param k: i32\nfunc f(x) = max(x - 3, k) - min(x + 3, 0 - k) / 1000000000\noutput f");
  Inputs inputs = inputsOfSize(pipeline.algorithm, {9});
  inputs.arguments[0].elements[0].bits = uint64_t(GENERATE(INT32_MAX - 3, -INT32_MAX + 1, 2));
  CHECK(nativeOutputsOf(loweredTo(pipeline), inputs) ==
        outputsOf(interpret(pipeline.algorithm, inputs)));
}

TEST_CASE("storage is freed once its last consumer is done") {
  CHECK(countOf<Free>(loweredTo(scheduledExample("pyramid", "fast"))) > 0);
}
