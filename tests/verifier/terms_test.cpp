// The operators are written three times: for the interpreter, for terms, and as emitted code.

#include "ir/build.h"
#include "ir/kernel.h"
#include "ir/semantics.h"
#include "ir/text/text.h"
#include "ir/walk.h"
#include "passes/passes.h"
#include "tests/support/catch.h"
#include "tests/support/programs.h"
#include "verifier/symbolic/evaluator.h"

#include <cmath>

using namespace plumb::test;

namespace {

constexpr std::array<Type, 10> types{{u8,
                                      {Type::Int, 8},
                                      {Type::UInt, 16},
                                      {Type::Int, 16},
                                      {Type::UInt, 32},
                                      i32,
                                      u64,
                                      i64,
                                      f32,
                                      f64}};

uint64_t randomScalar(Type type, Random& random) {
  if (type.isFloat())
    return fromFloat(type, random.pick({0.0, -0.0, 1.5, -2.25, 300.75, 1e10, -1e20,
                                        double(INFINITY), double(NAN)}));
  return fromInteger(type, random.oneIn(3) && !type.isExact()
                               ? random.pick({type.min(), type.max(), Wide(random.bits())})
                               : Wide(random.between(-9, 9)));
}

Expr randomExpr(Type type, int depth, const std::vector<Expr>& leaves, Random& random) {
  auto operand = [&](Type t) { return randomExpr(t, depth - 1, leaves, random); };
  if (depth == 0)
    return random.oneIn(3) ? constantBits(type, randomScalar(type, random))
                           : cast(type, random.pick(leaves));
  Type other = random.pick(types);
  int choice = random.between(0, 7);
  if (choice == 0) return cast(type, operand(other));
  Expr a = operand(choice == 1 ? other : type);
  Expr b = operand(a.type());
  if (choice == 1) {
    Expr condition = apply(random.pick({Op::Lt, Op::Le, Op::Eq, Op::Ne}), {a, b});
    Expr chosen = operand(type);
    return select(condition, chosen, operand(type));
  }
  if (choice == 2)
    return cast(type, apply(type.isFloat() ? random.pick({Op::Abs, Op::Neg, Op::Floor, Op::Ceil})
                                           : random.pick({Op::Abs, Op::Not}),
                            {a}));
  if (choice == 3 && !type.isFloat())
    return apply(random.pick({Op::And, Op::Or, Op::Xor, Op::Shl, Op::Shr,
                              type.isSigned() ? Op::TruncDiv : Op::Div,
                              type.isSigned() ? Op::TruncRem : Op::Mod}),
                 {a, b});
  return apply(random.pick({Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Mod, Op::Min, Op::Max}),
               {a, b});
}

/// `out() = value`, of two random arguments.
struct Sample {
  Function function{"f"};
  Expr value;
  Inputs inputs;
  Outcome outcome;

  explicit Sample(uint64_t seed) {
    Random random(seed);
    std::vector<Expr> leaves;
    for (const char* name : {"a", "b"}) {
      leaves.push_back(Expr::variable(name, random.pick(types)));
      function.parameters.push_back({Parameter::Scalar, leaves.back()});
      inputs.arguments.push_back({{}, {{randomScalar(leaves.back().type(), random)}}});
    }
    Type type = random.oneIn(2) ? leaves[0].type() : random.pick(types);
    value = randomExpr(type, random.between(1, 3), leaves, random);
    function.parameters.push_back({Parameter::Output, Expr::buffer("out", type)});
    function.body = {Store{load(type, function.parameters.back().symbol, constant(i64, 0)), value}};
    inputs.arguments.emplace_back();
    outcome = interpret(function, inputs);
  }
};

} // namespace

TEST_CASE("the solver library is the one that was built against") {
  CHECK_THAT(Solver::version(), ContainsSubstring("5."));
}

TEST_CASE("terms and the solver give an operator the interpreter's meaning") {
  int decided = 0;
  for (uint64_t seed : seeds(600)) {
    Sample sample(seed);
    if (sample.outcome.overflowed) continue;
    INFO("seed " << seed << ": " << print(sample.value));
    SolverOptions options;
    Prover prover(sample.function, options);
    Symbolic symbolic = SymbolicEvaluator(prover, sample.function).evaluate(sample.value);
    std::vector<Term> given;
    for (size_t i = 0; i < 2; ++i)
      given.push_back(same(prover.arguments[i].value,
                           prover.terms.scalar(sample.function.parameters[i].symbol.type(),
                                               sample.inputs.arguments[i].elements[0].bits)));
    Value expected = outputsOf(sample.outcome)[0];
    Term agrees =
        expected.flaw != flaw::none
            ? symbolic.flawed
            : !symbolic.flawed &&
                  same(symbolic.value, prover.terms.scalar(sample.value.type(), expected.bits));
    Solver::Result disagreement = prover.solver.check(given, !agrees, Solver::Exact).result;
    CHECK(disagreement != Solver::Satisfiable);
    CHECK(prover.solver.check(given, agrees, Solver::Linear).result != Solver::Unsatisfiable);
    decided += disagreement == Solver::Unsatisfiable ? 1 : 0;
  }
  CHECK(decided * 10 >= int(seeds(600).size()) * 8);
}

TEST_CASE("OpenCL C gives an operator the interpreter's meaning") {
  // One kernel for all, since each takes long to build. Arguments are loaded, so nothing folds.
  Function function{
      "f",
      {{Parameter::Input, Expr::buffer("in", u64)}, {Parameter::Output, Expr::buffer("out", u64)}}};
  Inputs inputs{{{}, {}}};
  Block stores;
  std::vector<Sample> samples;
  for (uint64_t seed : seeds(600)) {
    Sample sample(seed);
    if (sample.outcome.overflowed || outputsOf(sample.outcome)[0].flaw != flaw::none) continue;
    ExprMap<Expr> loads;
    for (size_t i = 0; i < 2; ++i) {
      const Expr& symbol = sample.function.parameters[i].symbol;
      loads[symbol] =
          fromWord(symbol.type(), load(u64, function.parameters[0].symbol,
                                       constant(i64, std::ssize(inputs.arguments[0].elements))));
      inputs.arguments[0].elements.push_back(sample.inputs.arguments[i].elements[0]);
    }
    stores.emplace_back(
        Store{load(u64, function.parameters[1].symbol, constant(i64, std::ssize(samples))),
              toWord(substitute(sample.value, loads))});
    samples.push_back(std::move(sample));
  }
  for (size_t i = 0; i < 2; ++i) {
    int64_t extent = std::ssize(samples) * (i == 0 ? 2 : 1);
    function.parameters[i] =
        Parameter::dense(function.parameters[i].role, function.parameters[i].symbol,
                         std::array{std::optional(extent)});
    inputs.arguments[i].dimensions = {{0, extent, 1}};
  }
  For thread{Expr::variable("t"), integer(0), integer(1), LoopKind::GpuThread, stores};
  function.body = {
      Kernel{"k",
             Device::OpenCl,
             {For{Expr::variable("b"), integer(0), integer(1), LoopKind::GpuBlock, {thread}}}}};
  std::vector<Value> results =
      nativeOutputsOf(insertCopies(function, {ScheduledPipeline{}}), inputs);
  for (size_t i = 0; i < samples.size(); ++i) {
    INFO(print(samples[i].value));
    CHECK(fromRaw(samples[i].value.type(), results[i].bits) ==
          outputsOf(samples[i].outcome)[0].bits);
  }
}

TEST_CASE("emitted code gives an operator the interpreter's meaning") {
  for (uint64_t seed : seeds(600)) {
    Sample sample(seed);
    if (sample.outcome.overflowed || outputsOf(sample.outcome)[0].flaw != flaw::none) continue;
    INFO("seed " << seed << ": " << print(sample.value));
    CHECK(nativeOutputsOf(sample.function, sample.inputs)[0].bits ==
          outputsOf(sample.outcome)[0].bits);
  }
}
