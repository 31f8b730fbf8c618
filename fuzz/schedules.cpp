// The parser is the judge of each func's chains, and says what loops they leave for its producers.
// It leans toward sliding windows, tails and hoists, where real compilers' bugs cluster.

#include "fuzz/generators.h"
#include "ir/lang/pipeline.h"
#include "ir/lang/rfactor.h"
#include "ir/lang/sugar.h"
#include "ir/walk.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

namespace plumb::internal {
namespace {

constexpr int triesPerFunc = 3;

struct Level {
  std::string func, var;
  LoopKind kind;
  bool operator==(const Level&) const = default;
};
/// Outermost first.
using Path = std::vector<Level>;

class ScheduleWriter {
public:
  ScheduleWriter(PipelineText& text, Random& random, bool mayUseGpu)
      : text(text), random(random), pipeline(read()) {
    onGpu = text.schedule.empty() ? mayUseGpu && random.oneIn(3)
                                  : text.str().find(".gpu_") != std::string::npos;
    for (const std::string& chain : text.schedule) done.insert(linksOf(chain)[0]);
  }

  void write() {
    while (const Func* next = nextFunc()) {
      // Its wrapper is a consumer, and so comes first.
      if (random.oneIn(16) && attempt([&] { wrap(next->buffer); })) continue;
      done.insert(next->name());
      for (int tries = 0; tries < triesPerFunc && !attempt([&] { schedule(*next); }); ++tries) {
      }
    }
    if (!onGpu && random.oneIn(4)) attempt([&] { prefetch(random.pick(algorithm().funcs)); });
    const Parameter& parameter = random.pick(algorithm().parameters);
    if (parameter.dimensions.size() > 1 && random.oneIn(5)) attempt([&] { constrain(parameter); });
  }

private:
  /// Keeps the chains that `add` writes only if they can be read.
  bool attempt(const std::function<void()>& add) {
    size_t kept = text.schedule.size();
    add();
    try {
      if (text.schedule.size() > kept) pipeline = read();
      return true;
    } catch (const UserError&) {
      text.schedule.resize(kept);
      return false;
    }
  }

  void wrap(const Expr& buffer) {
    const Func& consumer = random.pick(algorithm().funcs);
    bool isForAll = random.oneIn(2) || !mentions(consumer.stages.back().value, buffer);
    // A proof needs partial results to be merged directly.
    if (algorithm().parameter(buffer) == nullptr &&
        !pipeline.schedule.absorbed.contains(buffer.name()))
      text.schedule.push_back(concat(buffer.name(), ".in(", isForAll ? "" : consumer.name(), ')'));
  }

  /// Most samples meet these.
  void constrain(const Parameter& parameter) {
    const std::string& name = parameter.symbol.name();
    std::string chain = random.pick(
        {concat(".dim(0).set_stride(1).dim(1).set_stride(", name, ".extent(0))"),
         concat(".dim(0).set_extent(", name, ".extent(0) / 2 * 2)"),
         concat(".dim(1).set_min(", name, ".min(0))"),
         concat(".dim(1).set_bounds(", name, ".min(0), max(", name, ".extent(1), 2))"),
         concat(".dim(0).set_extent(8).dim(1).set_stride(8)"), concat(".set_host_alignment(32)"),
         concat(parameter.isWritten() ? ".align_bounds(x, 2)" : ".in().compute_root()")});
    text.schedule.push_back(name + chain);
  }

  /// It comes last, when it is known what has storage.
  void prefetch(const Func& func) {
    size_t stage = random.between(0, int(func.stages.size()) - 1);
    std::vector<ScheduledLoop> loops = scheduleOf(func).stages[stage].loops;
    // Halide has no name for the loop that `vectorize(x, 8)` makes.
    std::erase_if(loops, [](const ScheduledLoop& loop) {
      return isHidden(loop.var) || loop.var.find(".i") != std::string::npos;
    });
    if (!scheduleOf(func).compute || loops.size() < 2) return;
    Expr buffer;
    for (const Func* reader = &func; reader != nullptr;) {
      std::vector<Expr> reads = accessesIn(reader->stages[reader == &func ? stage : 0].value);
      if (reads.empty()) return;
      buffer = random.pick(reads).accessed();
      reader = algorithm().func(buffer);
      if (reader != nullptr && scheduleOf(*reader).compute && scheduleOf(*reader).compute->isRoot())
        break;
      if (reader == &func) return;
    }
    int at = random.between(1, int(loops.size()) - 1);
    int from = random.between(at, int(loops.size()) - 1);
    text.schedule.push_back(concat(stageName(func, stage), ".prefetch(", buffer.name(), ", ",
                                   loops[at].var, ", ", loops[from].var, ", ", random.between(1, 3),
                                   ')'));
  }

  static std::string stageName(const Func& func, size_t stage) {
    return stage == 0 ? func.name() : concat(func.name(), ".update(", stage - 1, ')');
  }

  /// Its reduction may then be vectorized, or parallel.
  std::string atomic(const Func& func, size_t stage) {
    const Stage& update = func.stages[stage];
    if (update.domain.empty() || !combinerOf(func, update) || !random.oneIn(4)) return "";
    return concat(".atomic().parallel(", update.domain.back().var.name(), ')');
  }

  [[nodiscard]] ScheduledPipeline read() const {
    return parsePipeline(text.str(), "").scheduled("", Device::OpenCl);
  }
  [[nodiscard]] const Function& algorithm() const {
    return pipeline.factored ? *pipeline.factored : pipeline.algorithm;
  }
  [[nodiscard]] const FuncSchedule& scheduleOf(const Func& func) const {
    return pipeline.schedule.funcs.at(func.name());
  }

  [[nodiscard]] const Func* nextFunc() const {
    for (const Func& func : std::views::reverse(algorithm().funcs))
      if (!done.contains(func.name()) && !isHidden(func.name())) return &func;
    return nullptr;
  }

  /// The loops that stand around every use of the func.
  const Path& loopsAround(const Func& func) {
    if (auto found = around.find(func.name()); found != around.end()) return found->second;
    std::optional<Path> common;
    for (const Func& user : algorithm().funcs)
      for (size_t s = 0; &user != &func && s < user.stages.size(); ++s) {
        if (std::ranges::none_of(expressionsOf(user.stages[s]),
                                 [&](const Expr& e) { return mentions(e, func.buffer); }))
          continue;
        Path path = loopsAround(user);
        const FuncSchedule& own = scheduleOf(user);
        if (own.compute) {
          auto at = std::ranges::find_if(path, [&](const Level& l) {
            return l.func == own.compute->func && l.var == own.compute->var;
          });
          path.erase(at == path.end() ? path.begin() : at + 1, path.end());
        }
        for (const ScheduledLoop& loop : std::views::reverse(own.stages[s].loops))
          if (own.compute && !isHidden(loop.var))
            path.push_back({user.name(), loop.var, loop.kind});
        if (common) path.erase(std::ranges::mismatch(path, *common).in1, path.end());
        common = path;
      }
    return around[func.name()] = common.value_or(Path());
  }

  /// Halide's own loops are `v1`, `v2` and so on.
  std::string freshName() {
    std::string all = text.str();
    while (all.find(concat('w', ++names)) != std::string::npos) {
    }
    return concat('w', names);
  }

  const char* tail(bool isUpdate) {
    return random.oneIn(2) ? ""
                           : random.pick({", GuardWithIf", ", GuardWithIf", ", RoundUp",
                                          ", Predicate", ", PredicateLoads", ", PredicateStores",
                                          isUpdate ? ", Auto" : ", ShiftInwards"});
  }

  /// `loops` is innermost first.
  std::string rearrange(std::vector<std::string>& loops, bool isUpdate) {
    int at = random.between(0, int(loops.size()) - 1);
    int next = std::min(at + 1, int(loops.size()) - 1);
    int choice = at == next ? 0 : random.between(0, 6);
    std::string inner = loops[at];
    std::string outer = loops[next];
    if (choice == 4) {
      std::swap(loops[at], loops[next]);
      return concat(".reorder(", outer, ", ", inner, ')');
    }
    if (choice == 5) {
      loops.erase(loops.begin() + next);
      return concat(".fuse(", inner, ", ", outer, ", ", loops[at] = freshName(), ')');
    }
    int factor = random.pick({2, 2, 3, 4, 4, 8});
    if (choice == 6) {
      std::array parts{freshName(), freshName()};
      loops.insert(loops.begin() + at, parts.begin(), parts.end());
      return concat(".tile(", inner, ", ", outer, ", ", parts[0], ", ", parts[1], ", ", factor,
                    ", 2", tail(isUpdate), ')');
    }
    loops.insert(loops.begin() + at, freshName());
    return concat(".split(", inner, ", ", inner, ", ", loops[at], ", ", factor, tail(isUpdate),
                  ')');
  }

  std::string cpuLoops(std::vector<std::string>& loops, bool isUpdate, bool mayRunInParallel) {
    std::string chain;
    if (loops.empty()) return chain;
    for (int count = random.pick({0, 0, 1, 1, 2, 3}); count > 0; --count)
      chain += rearrange(loops, isUpdate);
    if (random.oneIn(3)) {
      const char* directive = random.pick({".vectorize(", ".vectorize(", ".unroll("});
      int factor = random.pick({2, 4, 8, 16});
      chain += concat(directive, random.oneIn(4) ? random.pick(loops) : loops[0], ", ", factor,
                      tail(isUpdate), ')');
      // Each copy then stores to every second or fourth element.
      if (directive == std::string_view(".unroll(") && factor <= 4 && random.oneIn(2))
        chain += concat(".vectorize(", loops[0], ", 4)");
    }
    if (mayRunInParallel && random.oneIn(6)) chain += concat(".parallel(", loops.back(), ')');
    return chain;
  }

  std::string gpuLoops(const Func& func, size_t stage, bool isInBlock) {
    std::vector<std::string> pure;
    for (size_t d = 0; d < func.rank() && pure.size() < 2; ++d)
      if (func.isPure(stage, d) && !isHidden(func.variables[d].name()))
        pure.push_back(func.variables[d].name());
    if (pure.empty()) return "";
    if (random.oneIn(4)) pure.resize(1);
    if (isInBlock) return concat(".gpu_threads(", join(pure, ", "), ')');
    if (random.oneIn(6)) return concat(".gpu_blocks(", join(pure, ", "), ')');
    std::string inner = join(pure, ", ", [&](const std::string&) { return freshName(); });
    std::string factors =
        join(pure, ", ", [&](const std::string&) { return random.pick({2, 3, 4}); });
    std::string chain =
        concat(".gpu_tile(", join(pure, ", "), ", ", inner, ", ", factors, tail(stage > 0), ')');
    // A kernel for each step of the reduction.
    if (!func.stages[stage].domain.empty() && !random.oneIn(3))
      chain += concat(
          ".reorder(", inner, ", ", join(pure, ", "), ", ",
          join(func.stages[stage].domain, ", ", [](const ReductionVar& r) { return r.var.name(); }),
          ')');
    return chain;
  }

  /// Leaves in `path` the loops around the place that it chooses.
  std::string place(const Func& func, Path& path) {
    auto at = [&](size_t depth, const char* inside, const char* root) {
      return depth == 0
                 ? concat('.', root, "()")
                 : concat('.', inside, '(', path[depth - 1].func, ", ", path[depth - 1].var, ')');
    };
    auto isLegal = [&](size_t depth) {
      return depth == 0 || (path[depth - 1].kind != LoopKind::Vectorized &&
                            !(isGpu(path[depth - 1].kind) && depth < path.size() &&
                              path[depth].kind == path[depth - 1].kind));
    };
    size_t depth = random.between(0, int(path.size()));
    while (!isLegal(depth)) --depth;
    path.resize(depth);
    std::string chain = at(depth, "compute_at", "compute_root");
    int outermost = int(depth);
    while (outermost > 0 && !isConcurrent(path[outermost - 1].kind)) --outermost;
    if (int(depth) > outermost && random.oneIn(2))
      chain += at(depth = random.between(outermost, int(depth) - 1), "store_at", "store_root");
    if (int(depth) > outermost && random.oneIn(2))
      chain += at(random.between(outermost, int(depth) - 1), "hoist_storage", "hoist_storage_root");
    if (func.rank() == 0 || isHidden(func.variables[0].name()) || !random.oneIn(3)) return chain;
    const std::string& first = func.variables.front().name();
    const std::string& last =
        func.variables[func.rank() - (isHidden(func.variables.back().name()) ? 2 : 1)].name();
    return chain +
           random.pick(
               {concat(".reorder_storage(", last, ", ", first, ')'),
                concat(".align_storage(", first, ", 8)"), concat(".align_storage(", first, ", 16)"),
                concat(".fold_storage(", last, ", ", random.between(3, 12), ')'),
                concat(".bound(", first, ", -8, 32)"),
                concat(".align_bounds(", random.oneIn(2) ? first : last,
                       random.pick({", 2)", ", 4)", ", 3, 1)"})),
                concat(".store_in(", random.pick({"Heap", "Stack", "GPUShared", "Auto"}), ')')});
  }

  std::string condition() {
    const Parameter& parameter = random.pick(algorithm().parameters);
    if (!parameter.isBuffer() && !parameter.symbol.type().isBool())
      return concat(parameter.symbol.name(), random.pick({" == ", " < ", " >= "}),
                    random.between(0, 2));
    if (parameter.role == Parameter::Input && !parameter.dimensions.empty())
      return concat(parameter.symbol.name(), ".extent(0) > ", random.between(1, 6));
    return parameter.isBuffer() ? "true" : parameter.symbol.name();
  }

  /// Empty if no func that is scheduled already stands in the same place.
  std::string computeWith(const Func& func, std::string& placement) {
    const Func& other = random.pick(algorithm().funcs);
    const FuncSchedule& own = scheduleOf(other);
    size_t stage = random.between(0, int(other.stages.size()) - 1);
    bool needsIt = std::ranges::any_of(
        other.stages, [&](const Stage& s) { return mentions(s.value, func.buffer); });
    if (&other == &func || needsIt || !own.compute || own.stages[stage].loops.empty() ||
        algorithm().parameter(other.buffer) != nullptr)
      return "";
    placement = own.compute->isRoot()
                    ? ".compute_root()"
                    : concat(".compute_at(", own.compute->func, ", ", own.compute->var, ')');
    const std::vector<ScheduledLoop>& loops = own.stages[stage].loops;
    return concat(".compute_with(", other.name(),
                  stage > 0 ? concat(".update(", stage - 1, ')') : "", ", ",
                  random.oneIn(2) ? loops.back().var : random.pick(loops).var, ')');
  }

  void schedule(const Func& func) {
    around.clear();
    bool isOutput = algorithm().parameter(func.buffer) != nullptr;
    if (!isOutput && random.oneIn(5)) return;
    Path path = isOutput ? Path() : loopsAround(func);
    std::string placement = isOutput ? "" : place(func, path);
    std::string fusion = isOutput || onGpu ? "" : computeWith(func, placement);
    size_t fusedStage = random.between(0, int(func.stages.size()) - 1);
    auto isAround = [&](LoopKind kind) { return std::ranges::count(path, kind, &Level::kind) > 0; };
    for (size_t stage = 0; stage < func.stages.size(); ++stage) {
      std::vector<std::string> loops;
      for (const ScheduledLoop& loop : scheduleOf(func).stages[stage].loops)
        if (!isHidden(loop.var)) loops.push_back(loop.var);
      std::string chain = stage == 0 ? placement : "";
      if (!fusion.empty() && stage == fusedStage)
        chain += fusion;
      else if (onGpu && !isAround(LoopKind::GpuThread) &&
               !random.oneIn(stage + 1 < func.stages.size() ? 2 : 5))
        chain += gpuLoops(func, stage, isAround(LoopKind::GpuBlock));
      else
        chain += finish(func, stage, loops);
      if (!chain.empty()) text.schedule.push_back(stageName(func, stage) + chain);
    }
  }

  std::string finish(const Func& func, size_t stage, std::vector<std::string>& loops) {
    std::string chain = onGpu ? "" : atomic(func, stage);
    chain += cpuLoops(loops, stage > 0, !onGpu);
    // These end a chain, since what follows them is about something else.
    if (!func.stages[stage].domain.empty() && random.oneIn(3)) {
      std::string factored =
          random.oneIn(2) ? random.pick(func.stages[stage].domain).var.name() : random.pick(loops);
      return concat(chain, ".rfactor(", factored, ", ", freshName(), ')');
    }
    if (!random.oneIn(10)) return chain;
    std::string when = condition();
    return concat(chain, ".specialize(", when, ')', cpuLoops(loops, stage > 0, !onGpu));
  }

  PipelineText& text;
  Random& random;
  ScheduledPipeline pipeline;
  bool onGpu = false;
  std::set<std::string> done;
  std::map<std::string, Path> around;
  int names = 0;
};

} // namespace

void completeSchedule(PipelineText& pipeline, Random& random, bool mayUseGpu) {
  ScheduleWriter(pipeline, random, mayUseGpu).write();
}

} // namespace plumb::internal
