// No processor here computes with floats of 8 bits, so LLVM's APFloat stands in for one.

#include "bridges/mlir/import.h"
#include "ir/interp/interpreter.h"
#include "ir/semantics.h"
#include "tests/support/catch.h"
#include "tests/support/programs.h"

#include <llvm/ADT/APFloat.h>

#include <bit>

using namespace plumb::test;
using llvm::APFloat;

namespace {

Function functionOf(const std::string& from, const std::string& to, const std::string& body) {
  std::string text =
      concat("func.func @f(%a: ", from, ") -> ", to, " {\n", body, "\nreturn %r : ", to, "\n}");
  return importMlir({"small.mlir", text}).functions.at(0).function.value_or(Function());
}

uint64_t resultOf(const Function& function, uint64_t argument) {
  return interpret(function, {{{.elements = {{argument}}}}}).results.at(0).bits;
}

APFloat converted(APFloat value, const llvm::fltSemantics& format) {
  bool isInexact = false;
  value.convert(format, APFloat::rmNearestTiesToEven, &isInexact);
  return value;
}

} // namespace

TEST_CASE("floats of 8 bits widen and round as APFloat does") {
  auto [name, format] = GENERATE(table<std::string, const llvm::fltSemantics*>({
      {"f8E5M2", &APFloat::Float8E5M2()},
      {"f8E4M3", &APFloat::Float8E4M3()},
      {"f8E3M4", &APFloat::Float8E3M4()},
      {"f8E4M3FN", &APFloat::Float8E4M3FN()},
      {"f8E5M2FNUZ", &APFloat::Float8E5M2FNUZ()},
      {"f8E4M3FNUZ", &APFloat::Float8E4M3FNUZ()},
      {"f8E4M3B11FNUZ", &APFloat::Float8E4M3B11FNUZ()},
  }));
  CAPTURE(name);
  Function widen = functionOf(name, "f32", "%r = arith.extf %a : " + name + " to f32");
  Function narrow = functionOf("f32", name, "%r = arith.truncf %a : f32 to " + name);
  auto small = [&](uint64_t bits) { return APFloat(*format, llvm::APInt(8, bits)); };
  for (uint64_t bits = 0; bits < 256; ++bits) {
    CAPTURE(bits);
    float value = converted(small(bits), APFloat::IEEEsingle()).convertToFloat();
    REQUIRE(sameScalar(f32, resultOf(widen, bits), fromFloat(f32, value)));
    // Each value, each tie between two, and their neighbours.
    uint32_t half = 1U << (f32.precision() - APFloat::semanticsPrecision(*format) - 1);
    for (uint32_t offset : {0U, 1U, half - 1, half, half + 1, 3 * half, 4 * half, 0 - half}) {
      uint32_t near = std::bit_cast<uint32_t>(value) + offset;
      APFloat expected = converted(APFloat(std::bit_cast<float>(near)), *format);
      APFloat actual = small(resultOf(narrow, fromRaw(f32, near)));
      CAPTURE(near);
      REQUIRE((expected.isNaN() ? actual.isNaN() : expected.bitwiseIsEqual(actual)));
    }
  }
}
