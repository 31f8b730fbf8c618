#include "passes/bugs.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/programs.h"
#include "verifier/verifier.h"

#include <algorithm>
#include <iostream>
#include <regex>

using namespace plumb::test;

namespace {

Report checkWith(const PlantedBug& bug) {
  return verify(traceLowering(scheduledText(contentOf(inProject(bug.pipeline)), bug.schedule),
                              Bugs({bug.name})));
}

} // namespace

TEST_CASE("every pass is proved on every example") {
  for (const std::string& path : filesIn(inProject("corpora/pipelines"))) {
    if (!path.ends_with(".plumb")) continue;
    for (const std::string& schedule : schedulesOf(path)) {
      INFO(path << ' ' << schedule);
      for (Device device : std::span(devices).first(schedule == "gpu" ? 2 : 1)) {
        Report report =
            verify(traceLowering(parsePipeline(contentOf(path), path).scheduled(schedule, device)),
                   {.jobs = 2});
        CHECK(problemsIn(report).empty());
        CHECK(report.steps.back().pass == codegenPass);
      }
    }
  }
}

TEST_CASE("each planted bug is refuted at its own pass, and at no earlier one") {
  for (const PlantedBug& bug : plantedBugs()) {
    INFO(bug.name);
    Report report = checkWith(bug);
    const StepReport& last = report.steps.back();
    CHECK(last.pass == bug.pass);
    CHECK(std::ranges::count(report.steps, Verdict::Proved, &StepReport::verdict) + 1 ==
          std::ssize(report.steps));
    REQUIRE(last.counterexample);
    const Counterexample& example = last.counterexample.value();
    CHECK(example.kind == bug.kind);
    CHECK(example.replayed == (bug.kind != FaultKind::Scope && bug.kind != FaultKind::Expansion));
    CHECK(example.expected != example.actual);
    CHECK(example.before.text != example.after.text);
  }
}

TEST_CASE("a counterexample has the least size at which the fault shows") {
  auto [name, extents] = GENERATE(
      table<std::string, std::vector<int64_t>>({{"refuses-large-extents", {5001, 32}},
                                                {"partition-skips-far-iteration", {5001, 32}},
                                                {"hoist-sizes-from-last-iteration", {1, 11}}}));
  Counterexample example = checkWith(*std::ranges::find(plantedBugs(), name, &PlantedBug::name))
                               .steps.back()
                               .counterexample.value();
  const Argument& out = example.inputs.arguments.back();
  CHECK(std::vector{out.dimensions[0].extent, out.dimensions[1].extent} == extents);
}

TEST_CASE("a second solver agrees on the queries for the blur") {
  std::string cvc5 = findProgram("cvc5");
  SKIP_UNLESS(!cvc5.empty(), "cvc5");
  std::vector<std::string> queries;
  for (const char* schedule : {"fast", "tiled", "hoisted"})
    verify(traceLowering(scheduledExample("blur", schedule)),
           {.dumpQuery = [&](const std::string&, const std::string& text) {
             queries.push_back(text);
           }});
  size_t answered = 0;
  for (const std::string& query : queries) {
    // Given Z3's answer, cvc5 would abort on a contradiction rather than show it.
    std::string answer =
        runProgram(cvc5, {"--lang=smt2", "--rlimit=300000", "--quiet"},
                   std::regex_replace(query, std::regex(R"(\(set-info :status \w+\))"), ""))
            .out;
    bool unsatisfiable = query.find("(set-info :status unsat)") != std::string::npos;
    if (answer != "sat\n" && answer != "unsat\n") continue;
    ++answered;
    CHECK(answer == (unsatisfiable ? "unsat\n" : "sat\n"));
  }
  std::cout << "cvc5 answered " << answered << " of " << queries.size() << " queries\n";
  CHECK(queries.size() > 50);
  CHECK(answered * 10 >= queries.size() * 9);
}

TEST_CASE("steps that the time limit cuts off are unknown") {
  Report report = verify(traceLowering(scheduledExample("blur", "fast")), {.timeoutSeconds = 1e-9});
  CHECK(report.verdict() == Verdict::Unknown);
  for (const StepReport& step : report.steps)
    if (step.changed) CHECK_THAT(step.reason, ContainsSubstring("time limit"));
}

TEST_CASE("nothing is claimed of buffers that may overlap") {
  Report report =
      verify(traceLowering(scheduledExample("blur", "fast")), {.aliasing = Aliasing::Always});
  CHECK(report.verdict() == Verdict::Unknown);
  CHECK(std::ranges::count(report.assumptions, "buffer arguments do not overlap") == 0);
}
