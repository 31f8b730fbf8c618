#include "verifier/bounded/pointer_samples.h"

#include "ir/graph.h"
#include "ir/interp/observer.h"
#include "ir/semantics.h"
#include "ir/walk.h"
#include "verifier/bounded/samples.h"

#include <llvm/ADT/STLExtras.h>

#include <random>

namespace plumb::internal {
namespace {

constexpr int64_t shortRunWork = 2'000'000, longRunWork = 80'000'000;
constexpr int64_t shortSearchWork = 30'000'000, longSearchWork = 250'000'000;
constexpr int64_t shrinkingWork = 100'000'000;
constexpr int64_t longestCount = 200'000;

/// Sees whether a run breaks what its graph's alias classes claim. The interpreter does not.
class ClaimWatcher final : public Observer {
public:
  explicit ClaimWatcher(const Graph& graph) : graph(graph) {
    for (const Graph::Node& node : graph.nodes)
      for (const Graph::Instruction& instruction : node.code)
        if (instruction.isAccess()) classes[instruction.line] = instruction.aliasClass;
  }

  void reach(const Stmt& stmt) override { line = stmt.line; }
  void attempt(const Touch& touch) override {
    if (touch.storage == nullptr ||
        (!touch.storage->isArgument && !arrays.contains(touch.storage)) || !touch.byte)
      return;
    size_t own = classes[line];
    for (int i = 0; i < touch.type.bytes(); ++i) {
      auto& earlier = touches[{touch.storage, int64_t(*touch.byte) + i}];
      earlier.emplace(own, touch.isStore);
      for (auto [other, isStore] : earlier)
        isBroken |= (isStore || touch.isStore) && graph.areApart(own, other);
    }
  }
  void reach(const Stage& /*stage*/, bool /*isResumed*/) override {}
  void switchThread() override {}
  void declare(const Expr& /*variable*/, uint32_t /*first*/) override {}
  void assign(uint32_t /*place*/, Value /*value*/) override {}
  void create(const std::string& /*name*/, const Storage& storage,
              std::span<const int64_t> extents) override {
    if (!extents.empty()) arrays.insert(&storage);
  }
  void release(const Storage& /*storage*/) override {}
  void complete(Value /*value*/) override {}

  bool isBroken = false;

private:
  const Graph& graph;
  std::map<int, size_t> classes;
  int line = 0;
  /// The other allocations are variables.
  std::set<const Storage*> arrays;
  std::map<std::pair<const Storage*, int64_t>, std::set<std::pair<size_t, bool>>> touches;
};

class PointerSampler {
public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): verdicts must repeat
  PointerSampler(Prover& prover, const Step& step)
      : prover(prover), step(step), before(*step.before()), graph(*step.graphs[0]),
        shapes(prover, before, *step.after()), comparison(prover, shapes, step) {
    for (auto [i, parameter] : llvm::enumerate(before.parameters)) {
      if (parameter.isBuffer())
        buffers.push_back(i);
      else if (!parameter.symbol.type().isFloat() && (buffers.empty() || buffers.back() + 1 != i))
        scalars.push_back(i);
    }
  }

  std::optional<Failure> search(bool isLong) {
    runWork = isLong ? longRunWork : shortRunWork;
    workLimit = isLong ? longSearchWork : shortSearchWork;
    if (isLong) {
      sampleLongRuns();
    } else {
      sampleShortRuns();
      workLimit += shortSearchWork;
      sampleOverlaps();
    }
    if (failure) shrink();
    return std::move(failure);
  }

private:
  struct Recipe {
    /// Of the integer and bool arguments.
    std::vector<Wide> scalars;
    Samples data = Samples::Small;
    /// Integers in memory are large, and of alternating sign. Their running sum stays small, but
    /// not that of every second one.
    bool alternates = false;
    std::optional<Shape::Overlap> overlap = {};
    uint64_t seed = 0;
  };

  [[nodiscard]] bool isDone() const { return failure || comparison.work > workLimit; }

  Recipe recipeWith(const std::function<Wide(size_t)>& count, Samples data = Samples::Small) {
    Recipe recipe{.data = data, .seed = ++turn};
    for (auto [k, parameter] : llvm::enumerate(scalars))
      recipe.scalars.push_back(typeOf(parameter).isBool() ? Wide(turn >> k & 1U) : count(k));
    return recipe;
  }
  [[nodiscard]] Type typeOf(size_t parameter) const {
    return before.parameters[parameter].symbol.type();
  }

  [[nodiscard]] bool isGlobal(size_t parameter) const {
    return step.memory[parameter].kind == ArgumentMemory::Global;
  }

  [[nodiscard]] std::vector<Wide> constants() const {
    std::set<Wide> found;
    for (const Function* side : {&before, step.after().get()})
      forEachStmt(side->statements(), [&](const Stmt& stmt) {
        for (const Expr& root : expressionsOf(stmt))
          walk(root, [&](const Expr& e) {
            if (e.is(Op::Const) && e.type().isInteger())
              for (int nudge : {-1, 0, 1}) found.insert(toInteger(e.type(), e.bits()) + nudge);
            return true;
          });
      });
    return {found.begin(), found.end()};
  }

  void sampleShortRuns() {
    constexpr int mixtures = 300;
    std::vector kinds{Samples::Whole, Samples::Small, Samples::Wild};
    for (Wide count : {0, 1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 31, 32, 33, 47, 64, 70, 130, 300})
      for (Samples data : kinds) {
        sample(recipeWith([&](size_t) { return count; }, data));
        for (size_t own = 0; scalars.size() > 1 && own < scalars.size(); ++own)
          sample(recipeWith([&](size_t k) { return k == own ? count : Wide(random() % 5); }, data));
      }
    std::vector<Wide> special = constants();
    kinds.insert(kinds.end(),
                 {Samples::Sparse, Samples::Greatest, Samples::Least, Samples::AllOnes});
    workLimit = comparison.work + shortSearchWork;
    for (int i = 0; i < mixtures; ++i) {
      Recipe recipe = recipeWith(
          [&](size_t) {
            return random() % 3 == 0   ? special[random() % special.size()]
                   : random() % 4 == 0 ? Wide(int64_t(random()) >> random() % 64)
                                       : Wide(random() % 140) - 4;
          },
          kinds[i % kinds.size()]);
      recipe.alternates = i % 5 == 0;
      sample(recipe);
    }
  }

  [[nodiscard]] bool mayOverlap(size_t a, size_t b) const {
    if (a == b || isGlobal(a) || isGlobal(b) || typeOf(a).bits != typeOf(b).bits) return false;
    // One that is never accessed, such as the end of a range, is of no concern to `noalias`.
    auto isAccessed = [&](size_t parameter) {
      return llvm::any_of(graph.nodes, [&](const Graph::Node& node) {
        return llvm::any_of(node.code, [&](const Graph::Instruction& each) {
          return each.object || each.buffer == before.parameters[parameter].symbol;
        });
      });
    };
    return prover.overlap.between(a, b) || !isAccessed(a) || !isAccessed(b);
  }

  void sampleOverlaps() {
    for (Wide count : {40, 150})
      for (int64_t distance :
           {0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 12, 15, 16, 17, 24, 31, 32, 39, 63, 127, 149})
        for (size_t host : buffers)
          for (size_t guest : buffers)
            for (int i = 0; distance < count && mayOverlap(host, guest) && i < 2; ++i) {
              Recipe recipe = recipeWith([&](size_t) { return count; }, Samples::Whole);
              recipe.overlap = {host, guest, distance};
              sample(recipe);
            }
  }

  /// Narrow counters and sums wrap only here.
  void sampleLongRuns() {
    for (Wide count : {1'100, 9'000, 70'000, 140'000})
      for (Samples data : {Samples::Small, Samples::Greatest})
        for (size_t own = 0; own < std::max<size_t>(scalars.size(), 1); ++own)
          sample(recipeWith([&](size_t k) { return k == own ? count : 3; }, data));
  }

  /// Each pointer is `lead` elements into its buffer.
  [[nodiscard]] Inputs inputsOf(const Recipe& recipe, int64_t lead,
                                const std::function<int64_t(size_t)>& extentOf) const {
    Inputs inputs{std::vector(before.parameters.size(), Argument{{}, {Value()}}),
                  comparison.sharedAddresses()};
    for (size_t buffer : buffers) {
      int64_t extent = isGlobal(buffer)
                           ? before.parameters[buffer].dimensions[0].extent.asInt().value()
                           : extentOf(buffer);
      inputs.arguments[buffer] = {{{0, extent, 1}}, std::vector<Value>(extent)};
    }
    fillWithSamples(inputs, before.parameters, shapes, recipe.data, recipe.seed);
    for (auto [parameter, value] : llvm::zip(scalars, recipe.scalars))
      inputs.arguments[parameter].elements = {{fromInteger(typeOf(parameter), value)}};
    for (size_t buffer : buffers) {
      Type type = typeOf(buffer);
      if (!isGlobal(buffer))
        inputs.arguments[buffer + 1].elements = {{uint64_t(lead * type.bytes())}};
      if (recipe.alternates && type.isInteger())
        for (auto [k, element] : llvm::enumerate(inputs.arguments[buffer].elements))
          element = {fromInteger(type, type.max() / 3 * (k % 2 == 0 ? 1 : -1))};
    }
    if (recipe.overlap) {
      auto [host, guest, distance] = *recipe.overlap;
      inputs.arguments[guest].overlap = {host, distance};
      std::ranges::copy(std::span(inputs.arguments[host].elements).subspan(distance),
                        inputs.arguments[guest].elements.begin());
    }
    return inputs;
  }

  /// Empty unless BEFORE is defined.
  std::optional<Outcome> runBefore(const Inputs& inputs, Observer* observer = nullptr) {
    RunOptions running{.maxWork = runWork, .observer = observer};
    running.poll = [&] { prover.options.checkDeadline(); };
    try {
      Outcome outcome = interpret(before, inputs, running);
      comparison.work += outcome.work;
      if (outcome.status == Outcome::Finished && !outcome.overflowed) return outcome;
    } catch (const Unsupported&) {
      comparison.work += runWork;
    }
    return std::nullopt;
  }

  /// Returns whether BEFORE was defined.
  bool compare(Inputs inputs) {
    Trial trial{{}, std::move(inputs)};
    Comparison::Result result = comparison.run(trial, runWork);
    // The interpreter lets poison through a `freeze`.
    if (!result.difference || (step.graphs[1]->has(Graph::Instruction::Freeze) &&
                               (result.difference->kind == FaultKind::Poison ||
                                result.difference->kind == FaultKind::Uninitialized)))
      return result.applies;
    if (ClaimWatcher watcher(graph);
        graph.apart.empty() || (runBefore(trial.inputs, &watcher) && !watcher.isBroken))
      failure = {std::move(trial), std::move(*result.difference)};
    return true;
  }

  void sample(const Recipe& recipe) {
    if (isDone()) return;
    constexpr int64_t spare = 320, longestSide = 130;
    int64_t count = 0;
    for (Wide scalar : recipe.scalars)
      if (scalar <= longestCount) count = std::max(count, int64_t(std::max<Wide>(scalar, 0)));
    int64_t row = 4 * count + spare;
    std::vector<std::pair<int64_t, int64_t>> layouts{{0, row}, {count + 8, 2 * row}};
    if (count <= longestSide)
      layouts.emplace_back(count + 8, (count + 2) * (count + 2) + 16 * spare);
    for (auto [lead, extent] : layouts) {
      Inputs roomy = inputsOf(recipe, lead, [&](size_t) { return extent; });
      // Filling the buffers may take longer than a run that soon ends.
      comparison.work += extent * int64_t(buffers.size());
      std::optional<Outcome> outcome = runBefore(roomy);
      if (!outcome) continue;
      if (recipe.overlap || !compare(inputsOf(recipe, lead, [&](size_t buffer) {
            return std::max(lead, outcome->reach[buffer].possible[0]);
          })))
        compare(std::move(roomy));
      if (failure) culprit = recipe;
      return;
    }
  }

  /// Halves what it can of each count, while the fault keeps its kind.
  void shrink() {
    workLimit = comparison.work + shrinkingWork;
    Failure best = std::exchange(failure, {}).value();
    Recipe simplest = culprit;
    try {
      for (size_t k = 0; k < scalars.size(); ++k)
        for (Wide cut = simplest.scalars[k]; cut != 0 && !isDone();) {
          Recipe recipe = simplest;
          recipe.scalars[k] -= cut;
          if (recipe.scalars[k] * cut >= 0) sample(recipe);
          std::optional<Failure> smaller = std::exchange(failure, {});
          if (!smaller || smaller->difference.kind != best.difference.kind) {
            cut /= 2;
            continue;
          }
          best = std::move(*smaller);
          simplest = recipe;
        }
    } catch (const OutOfTime&) {
      failure.reset();
    }
    failure = std::move(best);
  }

  Prover& prover;
  const Step& step;
  const Function& before;
  const Graph& graph;
  Shapes shapes;
  Comparison comparison;
  /// The numbers of parameters. A buffer's offset follows it, but for the globals, which come last.
  std::vector<size_t> buffers, scalars;
  std::mt19937_64 random;
  uint64_t turn = 0;
  int64_t runWork = 0, workLimit = 0;
  std::optional<Failure> failure;
  Recipe culprit;
};

} // namespace

std::optional<Failure> samplePointerFunctions(Prover& prover, const Step& step, bool isLong) {
  return PointerSampler(prover, step).search(isLong);
}

} // namespace plumb::internal
