// specialize, rfactor and compute_with.

#include "ir/build.h"
#include "ir/walk.h"
#include "tests/support/catch.h"
#include "tests/support/programs.h"
#include "verifier/verifier.h"

using namespace plumb::test;

namespace {

ScheduledPipeline scheduled(const std::string& schedule) {
  return scheduledText(concat(R"(input img: u8[2]
param k: i32
rdom r(0, 5, 0, 3)
func in(x, y) = u16(img(clamp(x, img.min(0), img.max(0)), clamp(y, img.min(1), img.max(1))))
func a(x, y) = in(x, y) + 1
func b(x, y) = in(x, y - 1) * 2
func sum(x, y) = u16(7)
update sum(x, y) += in(x + r.x, y + r.y)
func real(x, y) = 0.0
update real(x, y) += f32(in(x + r.x, y + r.y))
func out(x, y) = a(x + 1, y) + b(x, y + 2) + sum(x, y) + u16(real(x, y) > 300.0)
output out
schedule s {
)",
                              schedule, "\n}"));
}

/// Checks that compiled code gives the algorithm's values.
void checkValues(const ScheduledPipeline& pipeline) {
  Inputs inputs = inputsOfSize(pipeline.algorithm, {13, 6}, -2);
  CHECK((nativeOutputsOf(loweredTo(pipeline), inputs) ==
         outputsOf(interpret(pipeline.algorithm, inputs))));
}

int outermostLoopsIn(const Block& block) {
  int count = 0;
  for (const Stmt& stmt : block)
    for (const Block* inner : blocksOf(stmt))
      count += stmt.as<For>() != nullptr ? 1 : outermostLoopsIn(*inner);
  return count;
}

} // namespace

TEST_CASE("a specialization has loops of its own, and is proved") {
  ScheduledPipeline pipeline =
      scheduled(concat("out.specialize(k ", GENERATE("==", "!="), " 2).vectorize(x, 4)"));
  CHECK(outermostLoopsIn(loweredTo(pipeline, "loop_nests").statements()) == 2);
  CHECK(verify(traceLowering(pipeline)).verdict() == Verdict::Proved);
  checkValues(pipeline);
}

TEST_CASE("stages that are computed together share their loops, and are proved") {
  ScheduledPipeline pipeline = scheduled("a.compute_root()\nb.compute_root().compute_with(a, y)");
  CHECK(outermostLoopsIn(loweredTo(pipeline, "bound_loops").statements()) == 3);
  CHECK(outermostLoopsIn(loweredTo(pipeline, "compute_with").statements()) == 2);
  CHECK(verify(traceLowering(pipeline)).verdict() == Verdict::Proved);
  checkValues(pipeline);
}

TEST_CASE("rfactor makes partial results, and is proved against the algorithm") {
  std::string chain = GENERATE("rfactor(r.y, v).compute_root().update(0).parallel(v)",
                               "split(r.x, ro, ri, 2).rfactor(ri, v)",
                               "fuse(r.x, r.y, t).split(t, ro, ri, 4).rfactor(ro, v)");
  ScheduledPipeline pipeline = scheduled("sum.compute_root().update(0)." + chain);
  Trace trace = traceLowering(pipeline);
  Step& factoring = trace.steps.at(0);
  CHECK(factoring.after()->func("sum_intm") != nullptr);
  Report report = verify(trace);
  INFO(problemsIn(report));
  CHECK(report.steps.at(0).verdict == Verdict::Proved);
  CHECK(report.verdict() <= Verdict::Bounded);
  checkValues(pipeline);

  auto verdictWith = [&](const std::function<void(Func & partial, Stage & merge)>& change) {
    Function wrong = *factoring.after();
    change(*std::ranges::find(wrong.funcs, "sum_intm", &Func::name),
           std::ranges::find(wrong.funcs, "sum", &Func::name)->stages[1]);
    Step step = factoring;
    step.sides = Sides::of(*factoring.before(), wrong);
    return verify({{step}}).verdict();
  };
  CHECK(verdictWith([](Func& partial, Stage&) {
          partial.stages[0].value = constant(partial.buffer.type(), 7);
        }) == Verdict::Refuted);
  CHECK(verdictWith([](Func&, Stage& merge) {
          merge.domain[0].extent = merge.domain[0].extent - 1;
        }) == Verdict::Refuted);
  CHECK(verdictWith([](Func& partial, Stage&) {
          ReductionVar& r = partial.stages[1].domain[0];
          r.min = r.min - 1;
          r.extent = r.extent + 1;
        }) == Verdict::Refuted);
  CHECK(verdictWith([](Func&, Stage& merge) { merge.value = merge.value[0] - merge.value[1]; }) ==
        Verdict::Refuted);
  CHECK(verdictWith([](Func& partial, Stage&) {
          partial.stages[1].value = partial.stages[1].value + 1;
        }) == Verdict::Refuted);

  for (Split& split : factoring.absorbed.at("sum_intm")) ++split.factor;
  CHECK(verify({{factoring}}).verdict() != Verdict::Refuted);
}

TEST_CASE("an illegal use of these directives is refused with its rule") {
  auto [schedule, message] = GENERATE(table<std::string, std::string>({
      {"real.update(0).rfactor(r.x, v)", "float arithmetic never is"},
      {"sum.rfactor(r.x, v)", "applies to an update"},
      {"sum.update(0).rfactor(x, v)", "not a loop of the reduction"},
      {"sum.update(0).rfactor(r.x, y)", "already in use"},
      {"out.specialize(img(0, 0) > 1)", "not on data"},
      {"b.compute_root().compute_with(a, y)", "'a' is inlined"},
      {"a.compute_at(out, y)\nb.compute_root().compute_with(a, y)", "and the other at"},
      {"in.compute_root()\na.compute_root().compute_with(in, y)", "needs the other's values"},
      {"a.compute_root().parallel(y)\nb.compute_root().compute_with(a, y)", "same names and kinds"},
  }));
  CHECK_THROWS_WITH(loweredTo(scheduled(schedule)), ContainsSubstring(message));
}
