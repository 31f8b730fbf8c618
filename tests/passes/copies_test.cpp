// The copy pass on `.pir`, which can say things that a pipeline cannot.

#include "ir/walk.h"
#include "passes/passes.h"
#include "tests/support/catch.h"
#include "tests/support/programs.h"

#include <algorithm>

using namespace plumb::test;

namespace {

std::string kernel(const std::string& statement, const std::string& device = "opencl") {
  return concat("kernel \"k\" on ", device,
                " {\nfor b in [0, 4) gpu_block {\nfor t in [0, 1) gpu_thread {\n", statement,
                "\n}\n}\n}\n");
}

Function unified(const std::string& body) {
  return pirFunction("param n: i32\ninput in: i32 dense(4)\ninout acc: i32 dense(4)", body);
}

/// With its copies, which are proved right.
Function separated(const std::string& body) {
  Function before = unified(body);
  Function after = insertCopies(before, {ScheduledPipeline{}});
  StepReport report = checkPair(before, after);
  CHECK(report.verdict == Verdict::Proved);
  CHECK(report.method == "coherence");
  return after;
}

int64_t transfersOf(const Function& function, const std::string& buffer, int n,
                    Residence arrival = {}, Residence afterCalls = {}) {
  Inputs inputs = inputsOfSize(function, {4});
  inputs.arguments[0].elements[0].bits = n;
  inputs.arguments[1].residence = inputs.arguments[2].residence = arrival;
  inputs.afterCalls = afterCalls;
  Outcome outcome = interpret(function, inputs);
  REQUIRE(outcome.status == Outcome::Finished);
  return outcome.usage[buffer].transfers;
}

/// No transfer is idle: without any one, some run is wrong.
void expectEachTransferNeeded(const std::string& body) {
  Function whole = separated(body);
  for (int dropped = 0;; ++dropped) {
    Function mutant = whole;
    int seen = 0;
    forEachBlock(*mutant.body, [&](Block& block) {
      std::erase_if(block, [&](const Stmt& stmt) {
        return stmt.as<Transfer>() != nullptr && seen++ == dropped;
      });
    });
    if (dropped == seen) break;
    INFO("without transfer " << dropped);
    StepReport report = checkPair(unified(body), mutant);
    REQUIRE(report.verdict == Verdict::Refuted);
    CHECK(report.counterexample.value().kind == FaultKind::StaleCopy);
  }
}

} // namespace

TEST_CASE("an argument is copied only if it arrives dirty on the other side") {
  Function function =
      separated(kernel("acc(b) = acc(b) + in(b)") + kernel("acc(b) = acc(b) * in(b)"));
  CHECK(transfersOf(function, "in", 0) == 1);
  CHECK(transfersOf(function, "in", 0, {Residence::OnHost, Device::OpenCl}) == 1);
  CHECK(transfersOf(function, "in", 0, {Residence::Clean, Device::OpenCl}) == 0);
  CHECK(transfersOf(function, "acc", 0, {Residence::OnDevice, Device::OpenCl}) == 0);
  CHECK(transfersOf(function, "acc", 0, {Residence::OnDevice, Device::Cuda}) == 2);
}

TEST_CASE("a buffer that is dirtied in one arm of a branch is copied only after that arm") {
  std::string body = kernel("acc(b) = acc(b) - in(b)") + "if n > 0 {\nacc(0) = 5\n} else {\n" +
                     kernel("acc(b) = acc(b) * 3") + "}\n" + kernel("acc(b) = acc(b) + 1");
  Function function = separated(body);
  CHECK(transfersOf(function, "acc", 0) == 1);
  CHECK(transfersOf(function, "acc", 1) == 3);
  expectEachTransferNeeded(body);
}

TEST_CASE("after an opaque call nothing is known of its buffers") {
  std::string body =
      kernel("acc(b) = in(b)") + "call \"mystery\" (acc, n)\n" + kernel("acc(b) = acc(b) + in(b)");
  Function function = separated(body);
  CHECK(transfersOf(function, "acc", 0, {}, {Residence::OnDevice, Device::OpenCl}) == 1);
  CHECK(transfersOf(function, "acc", 0, {}, {Residence::OnHost, Device::OpenCl}) == 2);
  CHECK(transfersOf(function, "in", 0) == 1);
  expectEachTransferNeeded(body);
}

TEST_CASE("storage moves from one device to another by way of the host") {
  std::string body = "allocate tmp: i32[4]\n" + kernel("tmp[i64(b)] = in(b)") +
                     kernel("acc(b) = tmp[i64(b)]", "cuda");
  CHECK(transfersOf(separated(body), "tmp", 0) == 2);
  expectEachTransferNeeded(body);
}

TEST_CASE("copies in a loop are right from its first trip to its last") {
  std::string body = "for i in [0, n) {\n" + kernel("acc(b) = acc(b) + in(b)") +
                     "acc(1) = acc(0)\n}\n" + kernel("acc(b) = acc(b) - in(b)");
  CHECK(transfersOf(separated(body), "in", 3) == 1);
  expectEachTransferNeeded(body);
}

TEST_CASE("what only a device uses has no host storage, and is never copied") {
  Function function =
      separated("allocate tmp: i32[4]\nfor i in [0, n) {\n" + kernel("tmp[i64(b)] = in(b)") +
                kernel("acc(b) = tmp[i64(b)]") + "}");
  CHECK(function.statements()[0].as<Allocate>()->memory == Memory::Device);
  CHECK(transfersOf(function, "tmp", 3) == 0);
}

TEST_CASE("device storage is freed after its last use there") {
  Function function =
      separated("allocate tmp: i32[4]\n" + kernel("tmp[i64(b)] = in(b)") + "acc(0) = tmp[0]");
  CHECK(std::ranges::count(
            function.statements(),
            Stmt(Transfer{TransferKind::DeviceFree, boundBy(function.statements()[0])})) == 1);
}

TEST_CASE("the examples make no needless copy") {
  auto [name, copies] = GENERATE(table<std::string, int64_t>(
      {{"blur", 1}, {"pyramid", 1}, {"matmul", 2}, {"conv", 2}, {"accumulate", 1}, {"edges", 5}}));
  Function function = loweredTo(scheduledExample(name, "gpu"));
  Inputs inputs = inputsOfSize(function, {16, 16, 16, 16});
  if (name == "conv") inputs.arguments[2].dimensions = {{0, 4, 1}, {0, 4, 4}, {0, 2, 16}};
  Outcome outcome = interpret(function, inputs);
  REQUIRE(outcome.status == Outcome::Finished);
  int64_t total = 0;
  for (const auto& [buffer, usage] : outcome.usage) total += usage.transfers;
  // The caller fetches the output.
  CHECK(total == copies);
}
