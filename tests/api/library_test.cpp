// Through the shared library alone, as a user's program meets it.

#include "tests/support/catch.h"

#include <plumb/pass.h>

namespace {

constexpr const char* scaling = R"(input img: u8[1]
param gain: u8
func out(x) = img(x) * gain + 1
output out
schedule plain {}
schedule wide { out.vectorize(x, 4) }
schedule illegal { out.vectorize(y, 4) }
)";

plumb::Lowering wide() { return plumb::ParsedPipeline::fromText(scaling).schedule("wide"); }

plumb::PassFunction rewriting(plumb::internal::Op from, plumb::internal::Op to) {
  using namespace plumb::internal;
  return [=](const Function& function) {
    Block body = function.statements();
    rewriteAll(body, [&](const Expr& e) {
      return e.is(from) && e.type() == u8 ? apply(to, {e[1], e[0]}) : e;
    });
    return function.withBody(std::move(body));
  };
}

} // namespace

TEST_CASE("the library parses, lowers, checks and runs") {
  CHECK(plumb::ParsedPipeline::fromText(scaling).schedules().size() == 3);
  plumb::LoweredPipeline lowered = wide().lower();
  CHECK(lowered.check().verdict == plumb::Verdict::Proved);
  CHECK(lowered.passes().back() == "codegen");
  CHECK_THAT(lowered.text("vectorize_loops"), ContainsSubstring("ramp("));

  const std::vector<uint8_t> image{1, 2, 3, 4, 100};
  std::vector<uint8_t> out(5);
  lowered.run({{"img", plumb::Data::array(image.data(), {5})},
               {"gain", plumb::Data::scalar(uint8_t{3})},
               {"out", plumb::Data::array(out.data(), {5})}});
  CHECK(out == std::vector<uint8_t>{4, 7, 10, 13, 45});
}

TEST_CASE("the library refuses bad input with its own error") {
  CHECK_THROWS_WITH(plumb::ParsedPipeline::fromText("func (", "a.plumb"),
                    ContainsSubstring("a.plumb:1:"));
  CHECK_THROWS_AS(plumb::ParsedPipeline::fromText(scaling).schedule("illegal"), plumb::Error);
  CHECK_THROWS_AS(wide().loadPass("no-such-library.so", "cse"), plumb::Error);

  plumb::LoweredPipeline lowered = wide().lower();
  std::vector<uint8_t> bytes(16);
  auto run = [&](const plumb::Data& image, const plumb::Data& gain) {
    lowered.run({{"img", image}, {"gain", gain}, {"out", plumb::Data::array(&bytes[8], {8})}});
  };
  plumb::Data gain = plumb::Data::scalar(uint8_t{3});
  CHECK_THROWS_WITH(run(plumb::Data::array(bytes.data(), {8}), plumb::Data::scalar(3)),
                    ContainsSubstring("'gain' takes a scalar of type u8"));
  CHECK_THROWS_AS(run(plumb::Data::array(bytes.data(), {7}), gain), plumb::Error);
  CHECK_THROWS_AS(run(plumb::Data::array(bytes.data(), {1, 1, 1, 1, 1, 1, 1, 1, 1}), gain),
                  plumb::Error);
}

TEST_CASE("the library refuses an output that overlaps an input") {
  std::vector<uint8_t> bytes(16);
  auto runInto = [&, lowered = wide().lower()](int start) {
    lowered.run({{"img", plumb::Data::array(bytes.data(), {8})},
                 {"gain", plumb::Data::scalar(uint8_t{3})},
                 {"out", plumb::Data::array(&bytes[start], {8})}});
  };
  CHECK_THROWS_WITH(runInto(7), ContainsSubstring("the output 'out' overlaps 'img'"));
  CHECK(bytes[7] == 0);
  runInto(8);
  CHECK(bytes[15] == 1);
}

TEST_CASE("the library asks for a target in its own words") {
  CHECK_THROWS_WITH(plumb::ParsedPipeline::fromText(std::string(scaling) +
                                                    "schedule gpu { out.gpu_tile(x, xi, 4) }")
                        .schedule("gpu"),
                    ContainsSubstring("plumb::Target::Cuda") && !ContainsSubstring("--target"));
}

TEST_CASE("a pass of the user's is checked like any other") {
  using plumb::internal::Op;
  CHECK(wide().addPass("commute", "licm", rewriting(Op::Mul, Op::Mul)).lower().check().verdict ==
        plumb::Verdict::Proved);

  plumb::CheckResult wrong =
      wide().addPass("mine", "unroll_loops", rewriting(Op::Add, Op::Sub)).lower().check();
  CHECK(wrong.verdict == plumb::Verdict::Refuted);
  CHECK(wrong.steps.back().pass == "mine");
  CHECK(wrong.steps.back().fault.value().kind == "value");

  auto throwing = [](const plumb::internal::Function&) -> plumb::internal::Function {
    throw std::runtime_error("not today");
  };
  plumb::CheckResult failed = wide().addPass("mine", "cse", throwing).lower().check();
  CHECK(failed.verdict == plumb::Verdict::Unknown);
  CHECK(failed.compilerFailure == "mine failed: not today");
  auto forgetful = [](plumb::internal::Function function) {
    function.funcs.clear();
    return function;
  };
  CHECK(wide().addPass("mine", "sliding_window", forgetful).lower().check().verdict ==
        plumb::Verdict::Unknown);
  auto odd = [](const plumb::internal::Function&) -> plumb::internal::Function { throw 1; };
  CHECK(wide().addPass("mine", "cse", odd).lower().check().verdict == plumb::Verdict::Unknown);
}
