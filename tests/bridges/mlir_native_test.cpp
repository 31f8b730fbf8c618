// Holds the importer to the truth: what the interpreter makes of each op is what MLIR's own
// lowering computes, wherever the op is defined.

#include "bridges/mlir/harness.h"
#include "bridges/mlir/import.h"
#include "driver/mlir/reproducer.h"
#include "ir/semantics.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/programs.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

using namespace plumb::test;

namespace {

constexpr const char* runner = "mlir-runner-22";

uint64_t sample(Random& random, Type type, bool isSmall) {
  if (!type.isFloat()) {
    Wide top = Wide{1} << (type.bits - 1);
    return fromInteger(
        type, isSmall ? random.between(0, 2) + (random.oneIn(4) ? 2 : 0)
                      : random.pick<Wide>({0, 1, -1, top, top - 1, type.bits - 1,
                                           random.between(-9, 9), random.bits(), random.bits()}));
  }
  // Processors that convert to bf16 flush subnormals.
  if (type != bf16 && random.oneIn(8))
    return fromRaw(type, random.pick<uint64_t>({1, random.bits()}));
  return fromFloat(type, random.oneIn(3) ? random.pick<double>({0.0, -0.0, INFINITY, -INFINITY, NAN,
                                                                0.5, -0.5, 2.5, 128, -128, 256})
                                         : random.between(-2000, 2000) / 400.0);
}

/// In a structured program, 64-bit scalars are subscripts and counts, so they stay small.
Inputs inputsFor(const Function& function, Random& random, bool isStructured) {
  Inputs inputs;
  for (const Parameter& parameter : function.parameters) {
    Argument& argument = inputs.arguments.emplace_back();
    for (const Parameter::Dimension& d : parameter.dimensions)
      argument.dimensions.push_back({0, *d.extent.asInt(), argument.elementCount()});
    Type type = parameter.symbol.type();
    for (int64_t i = 0; i < argument.elementCount(); ++i)
      argument.elements.push_back({parameter.symbol.name() == "vscale"
                                       ? 3
                                       : sample(random, type, isStructured && type == u64)});
  }
  return inputs;
}

struct Expected {
  Type type;
  Value value;
};

/// By the names that the harness prints.
std::map<std::string, Expected> expectedOf(const Function& function, const Inputs& inputs,
                                           const Outcome& outcome) {
  std::map<std::string, Expected> expected;
  for (size_t i = 0; i < outcome.results.size(); ++i)
    expected[function.statements().back().as<Return>()->labels[i]] = {function.resultTypes()[i],
                                                                      outcome.results[i]};
  for (size_t i = 0; i < outcome.buffers.size(); ++i)
    for (size_t k = 0; k < outcome.buffers[i].size(); ++k) {
      const Expr& buffer = function.parameters[i].symbol;
      expected[showElement(Spelling::Mlir, buffer.name(),
                           inputs.arguments[i].coordinatesOf(int64_t(k)))] = {
          buffer.type(), outcome.buffers[i][k].value};
    }
  for (const Outcome::Called& shown : outcome.calls) {
    Argument layout;
    for (const auto& size : llvm::reverse(llvm::drop_end(shown.arguments)))
      layout.dimensions.push_back({0, int64_t(size.second[0].bits)});
    const auto& [type, values] = shown.arguments.back();
    for (size_t k = 0; k < values.size(); ++k)
      expected[showElement(Spelling::Mlir, shown.stmt->as<Call>()->labels.back(),
                           layout.coordinatesOf(int64_t(k)))] = {type, values[k]};
  }
  return expected;
}

enum class Accuracy : uint8_t { Exact, EitherZero, Library };

bool agrees(const Expected& expected, const std::string& printed, Accuracy accuracy) {
  if (!expected.type.isFloat())
    return printed == showValue(Spelling::Mlir, expected.type, expected.value.bits);
  double native = std::strtod(printed.c_str(), nullptr);
  double ours = toFloat(expected.type, expected.value.bits);
  return sameScalar(expected.type, fromFloat(expected.type, native), expected.value.bits) ||
         (accuracy != Accuracy::Exact && native == ours) ||
         (accuracy == Accuracy::Library &&
          std::fabs(native - ours) <= 1e-5 * std::fabs(ours) + 1e-6);
}

void compareWithNative(const ImportedFunction& imported, bool isStructured,
                       Accuracy accuracy = Accuracy::Exact) {
  CAPTURE(imported.name);
  REQUIRE(imported.unsupported.empty());
  const Function& function = *imported.function;
  Random random(seeds(1)[0]);
  std::vector<Inputs> runs;
  std::vector<std::map<std::string, Expected>> expected;
  for (int tries = 0; tries < 1000 && runs.size() < (isStructured ? 5 : 24); ++tries) {
    Inputs inputs = inputsFor(function, random, isStructured);
    Outcome outcome = interpret(function, inputs);
    if (outcome.status != Outcome::Finished) continue;
    expected.push_back(expectedOf(function, inputs, outcome));
    runs.push_back(std::move(inputs));
  }
  std::string program = lowerForRunner(mlirHarness(std::array{&function}, imported.name, runs),
                                       {PLUMB_PROGRAM, "mlir-opt"});
  Finished native = runProgram(findProgram(runner),
                               {"--entry-point-result=void",
                                "--shared-libs=" PLUMB_LLVM_LIBRARIES "/libmlir_c_runner_utils.so"},
                               program);
  INFO(native.err);
  REQUIRE(native.status == 0);

  std::map<std::string, size_t> timesPrinted;
  int compared = 0;
  for (llvm::StringRef line : llvm::split(llvm::StringRef(native.out).rtrim(), '\n')) {
    auto [label, printed] = line.split(" = ");
    size_t run = timesPrinted[label.str()]++;
    const Expected& ours = expected.at(run).at(label.str());
    if (ours.value.flaw != flaw::none) continue;
    ++compared;
    if (agrees(ours, printed.str(), accuracy)) continue;
    FAIL_CHECK(
        concat(line.str(), " natively, but ", showValue(Spelling::Mlir, ours.type, ours.value.bits),
               " here, on ",
               join(runs[run].arguments, ", ",
                    [](const Argument& a) { return "0x" + llvm::utohexstr(a.elements[0].bits); }),
               " in\n", imported.text));
  }
  CHECK(compared >= std::ssize(expected.at(0)));
}

/// A function of `%a`, `%b` and `%c` that returns what each op gives. Each is its text and its
/// result's type.
void compareOps(const std::string& type,
                const std::vector<std::pair<std::string, std::string>>& ops,
                Accuracy accuracy = Accuracy::Exact) {
  std::string body;
  std::vector<std::string> results;
  for (const auto& [text, result] : ops) {
    bool hasTwo = text.find("_extended") != std::string::npos || text.starts_with("math.sincos");
    body += concat("%r", results.size(), hasTwo ? ":2 = " : " = ", text, '\n');
    results.push_back(concat("%r", results.size(), hasTwo ? "#1" : ""));
  }
  std::string types = join(ops, ", ", [](const auto& op) { return op.second; });
  std::string text =
      concat("func.func @f(%a: ", type, ", %b: ", type, ", %c: ", type, ") -> (", types, ") {\n",
             body, "return ", join(results, ", "), " : ", types, "\n}");
  compareWithNative(importMlir({"ops.mlir", text}).functions.at(0), false, accuracy);
}

using Ops = std::vector<std::pair<std::string, std::string>>;

void add(Ops& ops, llvm::StringRef names, const std::string& rest, const std::string& result) {
  for (llvm::StringRef name : llvm::split(names, ' ')) ops.emplace_back(name.str() + rest, result);
}

} // namespace

TEST_CASE("integer ops mean what they do natively") {
  SKIP_UNLESS(!findProgram(runner).empty(), runner);
  std::string t = GENERATE("i8", "i32", "i64");
  Ops ops;
  add(ops,
      "arith.addi arith.subi arith.muli arith.andi arith.ori arith.xori arith.shli arith.shrsi "
      "arith.shrui arith.minsi arith.maxsi arith.minui arith.maxui arith.mulsi_extended "
      "arith.mului_extended",
      " %a, %b : " + t, t);
  add(ops, "arith.addui_extended", " %a, %b : " + t + ", i1", "i1");
  add(ops, "math.absi math.ctlz math.cttz math.ctpop", " %a : " + t, t);
  for (const char* predicate : {"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"})
    add(ops, "arith.cmpi", concat(' ', predicate, ", %a, %b : ", t), "i1");
  add(ops, "arith.select", concat(" %r", ops.size() - 1, ", %b, %c : ", t), t);
  add(ops, "arith.trunci", " %a : " + t + " to i5", "i5");
  add(ops, "arith.index_cast arith.index_castui index.casts index.castu",
      " %a : " + t + " to index", "index");
  add(ops, "arith.sitofp arith.uitofp", " %a : " + t + " to f32", "f32");
  if (t != "i64") add(ops, "arith.extsi arith.extui", " %a : " + t + " to i64", "i64");
  compareOps(t, ops);
  Ops partial;
  add(partial,
      "arith.divsi arith.divui arith.remsi arith.remui arith.ceildivsi arith.ceildivui "
      "arith.floordivsi math.ipowi",
      " %a, %b : " + t, t);
  compareOps(t, partial);
}

TEST_CASE("integers of more than 64 bits mean what they do natively") {
  SKIP_UNLESS(!findProgram(runner).empty(), runner);
  std::string t = GENERATE("i65", "i128", "i200");
  Ops ops;
  add(ops,
      "arith.addi arith.subi arith.muli arith.andi arith.ori arith.xori arith.minsi arith.maxui",
      " %a, %b : " + t, t);
  for (const char* predicate : {"eq", "slt", "sge", "ule", "ugt"})
    add(ops, "arith.cmpi", concat(' ', predicate, ", %a, %b : ", t), "i1");
  add(ops, "arith.trunci", " %c : " + t + " to i7", "i7");
  add(ops, "arith.extui arith.extsi", concat(" %r", ops.size() - 1, " : i7 to ", t), t);
  add(ops, "arith.shli arith.shrsi arith.shrui", concat(" %a, %r", ops.size() - 2, " : ", t), t);
  compareOps(t, ops);
}

TEST_CASE("index ops mean what they do natively") {
  SKIP_UNLESS(!findProgram(runner).empty(), runner);
  Ops ops{{"index.sizeof", "index"},
          {"index.constant -3", "index"},
          {"index.bool.constant true", "i1"}};
  add(ops,
      "index.add index.sub index.mul index.and index.or index.xor index.shl index.shrs index.shru "
      "index.mins index.maxs index.minu index.maxu index.divs index.divu index.rems index.remu "
      "index.ceildivu index.floordivs",
      " %a, %b", "index");
  add(ops, "index.cmp", " slt(%a, %b)", "i1");
  add(ops, "index.cmp", " uge(%a, %b)", "i1");
  compareOps("index", ops);
}

TEST_CASE("float ops mean what they do natively") {
  SKIP_UNLESS(!findProgram(runner).empty(), runner);
  std::string t = GENERATE("f16", "bf16", "f32", "f64");
  bool isHalf = t.ends_with("16");
  Ops ops;
  add(ops, "arith.addf arith.subf arith.mulf arith.divf arith.remf arith.maximumf arith.minimumf",
      " %a, %b : " + t, t);
  add(ops,
      "arith.negf math.absf math.sqrt math.floor math.ceil math.trunc math.round math.roundeven",
      " %a : " + t, t);

  add(ops, "math.isnan math.isfinite", " %a : " + t, "i1");
  for (const char* predicate : {"oeq", "one", "olt", "ole", "ogt", "oge", "ord", "ueq", "une",
                                "ult", "ule", "ugt", "uge", "uno", "true", "false"})
    add(ops, "arith.cmpf", concat(' ', predicate, ", %a, %b : ", t), "i1");
  add(ops, "arith.fptosi arith.fptoui", " %a : " + t + " to i8", "i8");
  if (t != "f64") add(ops, "arith.extf", " %a : " + t + " to f64", "f64");
  if (t == "f64") add(ops, "arith.truncf", " %a : f64 to f32", "f32");
  if (t == "f32") add(ops, "arith.truncf", " %a : f32 to f16", "f16");
  if (!isHalf) add(ops, "math.fma", " %a, %b, %c : " + t, t);

  compareOps(t, ops);
  compareOps(t,
             {{"arith.constant -1.5 : " + t, t},
              {"arith.maxnumf %a, %r0 : " + t, t},
              {"arith.minnumf %a, %b : " + t, t},
              {"math.copysign %c, %r1 : " + t, t}},
             Accuracy::EitherZero);
  if (isHalf) return;
  Ops library;
  add(library,
      "math.exp math.exp2 math.log math.log2 math.log10 math.cbrt math.erf math.erfc math.sin "
      "math.cos math.tan math.asin math.acos math.atan math.sinh math.cosh math.tanh math.asinh "
      "math.acosh math.atanh math.rsqrt math.expm1 math.log1p math.sincos",
      " %a : " + t, t);
  add(library, "math.powf math.atan2", " %a, %b : " + t, t);
  compareOps(t, library, Accuracy::Library);
}

TEST_CASE("ops on memory, vectors, tensors and control mean what they do natively") {
  SKIP_UNLESS(!findProgram(runner).empty(), runner);
  for (const std::string& file : filesIn(inProject("tests/bridges/ops")))
    for (const ImportedFunction& function : importMlir({file, contentOf(file)}).functions)
      compareWithNative(function, true,
                        file.ends_with("library.mlir") ? Accuracy::Library : Accuracy::Exact);
}
