// The lifter reads some groups of instructions as one operation. It must do so only when they are.

#include "bridges/llvm/lift.h"
#include "ir/abi.h"
#include "passes/codegen/codegen.h"
#include "passes/codegen/jit.h"
#include "tests/support/catch.h"
#include "tests/support/programs.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace plumb::test;

namespace {

constexpr int64_t width = 8, room = 1024;

/// False if the instruction has nothing of the kind to change.
bool mutate(llvm::Instruction& instruction, Random& random) {
  if (auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
    std::vector<int> picks = shuffle->getShuffleMask().vec();
    std::swap(random.pick(picks), random.pick(picks));
    shuffle->setShuffleMask(picks);
    return true;
  }
  if (auto* compare = llvm::dyn_cast<llvm::CmpInst>(&instruction);
      compare != nullptr && random.oneIn(2)) {
    compare->setPredicate(compare->getSwappedPredicate());
    return true;
  }
  if (!llvm::isa<llvm::BinaryOperator, llvm::SelectInst, llvm::CmpInst, llvm::GetElementPtrInst,
                 llvm::ExtractElementInst>(instruction))
    return false;
  llvm::Use& last = instruction.getOperandUse(instruction.getNumOperands() - 1);
  llvm::Use& other = instruction.getOperandUse(instruction.getNumOperands() - 2);
  if (llvm::isa<llvm::Constant>(last))
    last = last->getType()->isFPOrFPVectorTy() ? llvm::ConstantFP::get(last->getType(), 3)
                                               : llvm::ConstantInt::get(last->getType(), 1);
  else if (last->getType() == other->getType())
    last.swap(other);
  else
    return false;
  return true;
}

} // namespace

TEST_CASE("emitted code that is changed at random does what it is lifted to") {
  const char* value = GENERATE("a(3 * x + c + 40) + a(x / 4 + 50) + a(90 - x)", "a(2 * x + c + 40)",
                               "a(clamp(a(x + 100 + c), 0, 255))", "a(i32(u8(a(x + 100 + c))))",
                               "taps(x + c)", "maximum(a(x + c + r.x))",
                               "a(x + c + 40) / (a(x + 80) - 9) + a(x + 70) % (a(x + 90) - 9)",
                               "i32(i8(f32(a(x + c + 40)) * -3.5)) + i32(f32(a(x + 60)) * 1e7)");
  Function function = loweredTo(
      scheduledText(concat("input a: i32[1]\nrdom r(0, 3)\nfunc edge(x) = a(clamp(x, 2, 38) + 50)\n"
                           "func taps(x) = edge(x) + edge(x + 3) + edge(x + 9)\nfunc out(c, x) = ",
                           value, "\noutput out\nschedule s {\n",
                           std::string_view(value).starts_with("taps")
                               ? "taps.compute_root().vectorize(x, 32, RoundUp)\n"
                               : "",
                           "out.dim(0).set_bounds(0, 2).dim(1).set_stride(2)\n"
                           "out.bound(c, 0, 2).unroll(c).vectorize(x, 8)\n}\n")));
  Inputs inputs{{{{{0, room, 1}}}, {{{0, 2, 1}, {0, width, 2}}}}};
  std::vector<int32_t> elements(room);
  for (int64_t i = 0; i < room; ++i) {
    elements[i] = int32_t(i * 37 % 41 + i % 5 * 50) - 20;
    inputs.arguments[0].elements.push_back({uint64_t(int64_t{elements[i]})});
  }

  int compared = 0;
  for (uint64_t seed : seeds(60)) {
    INFO(value << ' ' << seed);
    Random random(seed);
    EmittedModule emitted = generateCode(function);
    std::vector<llvm::Instruction*> candidates;
    for (llvm::BasicBlock& block : *emitted.module->getFunction(abi::entry))
      for (llvm::Instruction& instruction : block)
        if (llvm::any_of(std::array{"body", "inside", "clamped", "loaded"},
                         [&](const char* name) { return block.getName().starts_with(name); }))
          candidates.push_back(&instruction);
    while (!mutate(*random.pick(candidates), random)) {
    }
    Outcome lifted;
    try {
      lifted =
          interpret(liftLlvm(*emitted.module, nullptr, function), inputs, {.maxWork = 1'000'000});
    } catch (const Unsupported&) {
      continue;
    }
    if (lifted.status != Outcome::Finished || lifted.overflowed) continue;
    std::array<int32_t, 2 * width> results{};
    PlumbBuffer in{elements.data(), 4, 1, {{0, room, 1}}};
    PlumbBuffer out{results.data(), 4, 2, {{0, 2, 1}, {0, width, 2}}};
    auto word = [](PlumbBuffer& buffer) { return uint64_t(reinterpret_cast<uintptr_t>(&buffer)); };
    NativeCode code(std::move(emitted));
    REQUIRE(code({}, std::array{word(in), word(out)}) == 0);
    for (size_t i = 0; i < results.size(); ++i)
      if (Value said = lifted.buffers[1][i].value; said.flaw == flaw::none)
        CHECK(results[i] == int32_t(said.bits));
    ++compared;
  }
  CHECK(compared >= 5);
}
