#include "driver/run.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/programs.h"

#include <iostream>

using namespace plumb::test;

namespace {

void expectScenario(const std::string& name) {
  Finished run = runProgram(PLUMB_SCENARIOS, {name});
  std::cout << run.out << run.err;
  CHECK(run.err.empty());
  CHECK(run.status == 0);
}

} // namespace

TEST_CASE("when any one allocation or device call fails, there is an error, no leak, and the "
          "caller's CUDA context") {
  expectScenario("failing");
}
TEST_CASE("when any one allocation is misaligned, there is an error and no leak") {
  expectScenario("misaligned");
}
TEST_CASE("a pipeline that stays on the device copies each argument once, and only if it changed") {
  expectScenario("copies");
}
TEST_CASE("a buffer moves between two devices by way of the host") {
  expectScenario("two-devices");
}
TEST_CASE("a CUDA launch has the kernel's grid and arguments, and gaps between rows are spared") {
  expectScenario("launch");
}
TEST_CASE("a compiled pipeline refuses buffers that it cannot take") {
  expectScenario("bad-arguments");
}
TEST_CASE("a CUDA block of 1,024 threads launches, however many registers it could use") {
  expectScenario("large-blocks");
}
TEST_CASE("a CUDA launch past the limits on blocks or threads is refused with the limit") {
  expectScenario("launch-limits");
}
TEST_CASE("an OpenCL device with inexact floats runs only the kernels that do not need them") {
  expectScenario("weak-floats");
}

TEST_CASE("the allocator can be replaced under the JIT") {
  Function function = loweredTo(scheduledExample("pyramid", "streamed"));
  std::vector<RunArgument> arguments{{{u8, {20, 20}, std::string(400, 'x')}, {0, 0}},
                                     {{{Type::Int, 16}, {20, 20}, std::string(800, '\0')}, {0, 0}}};
  PlumbAllocator exhausted{[](void*, size_t, size_t) -> void* { return nullptr; },
                           [](void*, void*) {}, nullptr};
  CHECK_THROWS_WITH(runNative(function, arguments, 1, {}, exhausted),
                    ContainsSubstring("cannot allocate"));
}

TEST_CASE("sizes that overflow are refused, and do not crash") {
  auto [text, message] = GENERATE(table<std::string, std::string>({
      {"input a: u8[1]\nparam k: i32\nfunc f(x) = a(x + k)\noutput f", "overflow 32 bits"},
      {"param k: i32\nfunc g(a, b, c, d) = u8(a)\nfunc f(x) = g(x, 0, 0, 0) + g(65535, 65535, "
       "65535, 65535)\noutput f\nschedule s {\ng.compute_root()\n}",
       "cannot allocate"},
  }));
  Function function = loweredTo(scheduledText(text));
  Inputs inputs = inputsOfSize(function, {4});
  inputs.arguments[inputs.arguments.size() - 2].elements[0].bits = INT32_MAX;
  CHECK_THROWS_WITH(nativeOutputsOf(function, inputs), ContainsSubstring(message));
}
