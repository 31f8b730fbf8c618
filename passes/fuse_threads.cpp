// A block may hold several nests of thread loops, each with bounds of its own, but a GPU runs one
// group of threads. So each kernel becomes one nest, as large as the largest, in which each of the
// old ones is guarded and followed by a barrier. What stood outside thread loops is left to thread
// 0, and its storage becomes shared. Every size is bounded over the whole grid, for the launch.

#include "ir/bindings.h"
#include "ir/build.h"
#include "ir/limits.h"
#include "ir/walk.h"
#include "passes/analysis/bounds.h"
#include "passes/analysis/simplify.h"
#include "passes/passes.h"
#include "runtime/device.h"

#include <algorithm>
#include <ranges>

namespace plumb::internal {
namespace {

bool isLoop(const Stmt& stmt, LoopKind kind) {
  return stmt.as<For>() != nullptr && stmt.as<For>()->kind == kind;
}

/// How deep loops of that kind are nested in the statement, counting itself.
size_t depthOf(const Stmt& stmt, LoopKind kind) {
  size_t deepest = 0;
  for (const Block* nested : blocksOf(stmt))
    for (const Stmt& inner : *nested) deepest = std::max(deepest, depthOf(inner, kind));
  return deepest + (isLoop(stmt, kind) ? 1 : 0);
}

/// The blocks of a grid, or the threads of a block.
struct Axes {
  LoopKind kind;
  std::vector<Expr> variables, extents;

  Axes(LoopKind kind, size_t count) : kind(kind), extents(count) {
    for (size_t axis = 0; axis < count; ++axis)
      variables.push_back(
          Expr::variable(concat(kind == LoopKind::GpuBlock ? "block." : "thread.", "xyz"[axis])));
  }

  void widen(size_t axis, const Expr& extent) {
    extents[axis] = extents[axis] ? simplify(maximum(extents[axis], extent)) : extent;
  }

  [[nodiscard]] Block around(Block body) const {
    for (size_t axis = 0; axis < variables.size(); ++axis)
      body = {For{variables[axis], integer(0), extents[axis], kind, std::move(body)}};
    return body;
  }
};

class KernelFuser {
public:
  KernelFuser(const Stmt& root, const Surroundings& surroundings, const std::string& func,
              const PassContext& context)
      : root(root), surroundings(surroundings), func(func), context(context),
        blocks(LoopKind::GpuBlock, axesOf(LoopKind::GpuBlock)),
        threads(LoopKind::GpuThread, std::max<size_t>(axesOf(LoopKind::GpuThread), 1)) {}

  Stmt fuse() {
    if (!isLoop(root, LoopKind::GpuBlock))
      refuse("a gpu_threads loop must be inside a gpu_blocks loop");
    // The first walk finds the extents, so that the second can leave out guards that always hold.
    onAxes(root, blocks);
    shared.clear();
    Block body = onAxes(root, blocks);
    // A kernel that has nothing left to do asked for no threads.
    if (!threads.extents[0]) threads.extents[0] = integer(1);
    Wide count = 1;
    for (const Expr& extent : threads.extents) count *= extent.asInt().value_or(1);
    if (count > limits::threadsPerBlock)
      refuse(concat("a block would have ", toString(count), " threads, and the limit is ",
                    limits::threadsPerBlock));
    if (int64_t deep = threads.extents.size() == 3 ? threads.extents[2].asInt().value_or(1) : 1;
        deep > PlumbCudaThreadsInZ && context.pipeline.device == Device::Cuda)
      refuse(concat("a block would have ", deep, " threads along z, and CUDA's limit is ",
                    int(PlumbCudaThreadsInZ), "; make that loop one of the inner two"));
    append(shared, threads.around(std::move(body)));
    return blocks.around(std::move(shared))[0];
  }

private:
  [[noreturn]] void refuse(const std::string& rule) const {
    throw UserError(context.placeOf(func), concat("in the kernel of '", func, "': ", rule));
  }

  [[nodiscard]] size_t axesOf(LoopKind kind) const {
    size_t depth = depthOf(root, kind);
    if (depth > limits::gpuAxes)
      refuse(concat("more than ", limits::gpuAxes, ' ', nameOf(kind), " loops are nested"));
    return depth;
  }

  /// The largest that `e` is anywhere in the kernel, in names that the host knows.
  Expr largest(Expr e, bool preferConstant) {
    std::optional<Wide> always = surroundings.upperBound(e);
    if (always && i32.holds(*always) && (preferConstant || surroundings.constantValue(e)))
      return constant(e.type(), std::max<Wide>(*always, 0));
    for (const Stmt* binding : std::views::reverse(inside)) {
      if (const auto* let = binding->as<Let>())
        e = simplify(substitute(e, let->var, let->value));
      else
        e = boundsOf(e, {{boundBy(*binding),
                          {binding->as<For>()->begin, simplify(binding->as<For>()->end - 1)}}})
                .max;
      if (!e || e.readsMemory())
        refuse("a number of threads, or the size of shared storage, has no bound that the host can "
               "work out");
    }
    return e;
  }

  void bind(const Stmt& stmt) {
    if (const auto* let = stmt.as<Let>())
      surroundings.bind(*let);
    else
      surroundings.enter(*stmt.as<For>());
    inside.push_back(&stmt);
  }

  void unbindTo(size_t count) {
    for (; inside.size() > count; inside.pop_back())
      if (inside.back()->as<For>() != nullptr) surroundings.leave();
  }

  /// What one block or thread does of a loop of its kind.
  Block onAxes(const Stmt& stmt, Axes& axes) {
    const For& loop = *stmt.as<For>();
    size_t axis = depthOf(stmt, axes.kind) - 1;
    Expr extent = simplify(loop.end - loop.begin);
    Expr bound = largest(extent, &axes == &threads);
    axes.widen(axis, bound);
    bool fills = surroundings.constantValue(extent - axes.extents[axis]) == 0;

    size_t outer = inside.size();
    bind(stmt);
    Block body{Let{loop.var, simplify(axes.variables[axis] + loop.begin)}};
    append(body, axis > 0           ? towardsLoop(loop.body, axes)
                 : &axes == &blocks ? inBlock(loop.body)
                                    : inThread(loop.body));
    unbindTo(outer);
    return fills ? body : guarded(less(axes.variables[axis], extent), std::move(body), axes);
  }

  Block guarded(const Expr& condition, Block body, const Axes& axes) {
    if (&axes == &blocks) meet(body);
    return {If{condition, std::move(body)}};
  }

  /// Between two loops of one nest.
  Block towardsLoop(const Block& block, Axes& axes) {
    Block out;
    size_t outer = inside.size();
    for (const Stmt& stmt : block) {
      const auto* branch = stmt.as<If>();
      if (stmt.as<Let>() != nullptr) {
        bind(stmt);
        out.push_back(stmt);
      } else if (&stmt == &block.back() && isLoop(stmt, axes.kind)) {
        append(out, onAxes(stmt, axes));
      } else if (&stmt == &block.back() && branch != nullptr && branch->otherwise.empty()) {
        append(out, guarded(branch->condition, towardsLoop(branch->then, axes), axes));
      } else {
        refuse(
            concat("its ", nameOf(axes.kind),
                   " loops must be nested directly, with no other loop and no func between them"));
      }
    }
    unbindTo(outer);
    return out;
  }

  /// Adds a barrier, unless threads have done nothing since the last.
  void meet(Block& out) const {
    auto last = std::find_if(out.rbegin(), out.rend(),
                             [](const Stmt& stmt) { return stmt.as<Let>() == nullptr; });
    bool met =
        last == out.rend() || last->as<Barrier>() != nullptr ||
        std::ranges::any_of(blocksOf(*last), [](const Block* b) { return contains<Barrier>(*b); });
    if (!met && !context.bugs.has("barrier-dropped")) out.emplace_back(Barrier{});
  }

  /// `body` for the threads that are 0 along every axis from `first` on.
  Block onlyAtZero(size_t first, Block body) {
    Expr condition = boolean(true);
    for (size_t axis = first; axis < threads.variables.size(); ++axis) {
      threads.widen(axis, integer(1));
      condition = both(condition, equal(threads.variables[axis], integer(0)));
    }
    return condition.isInt(1) ? body : Block{If{condition, std::move(body)}};
  }

  Block inBlock(const Block& block) {
    Block out;
    Block alone;
    size_t outer = inside.size();
    auto addPhase = [&](Block phase) {
      meet(out);
      append(out, std::move(phase));
    };
    auto flush = [&] {
      if (!alone.empty()) addPhase(onlyAtZero(0, std::exchange(alone, {})));
    };
    std::function<void(const Block&)> visit = [&](const Block& statements) {
      for (const Stmt& stmt : statements) {
        bool hasThreads = depthOf(stmt, LoopKind::GpuThread) > 0;
        if (stmt.as<Let>() != nullptr) {
          bind(stmt);
          out.push_back(stmt);
        } else if (stmt.as<Allocate>() != nullptr && depthOf(root, LoopKind::GpuThread) > 0) {
          share(*stmt.as<Allocate>());
        } else if (!hasThreads) {
          append(alone, inThread({stmt}));
        } else if (const auto* produce = stmt.as<Produce>()) {
          visit(produce->body);
        } else {
          flush();
          addPhase(isLoop(stmt, LoopKind::GpuThread)
                       ? onlyAtZero(depthOf(stmt, LoopKind::GpuThread), onAxes(stmt, threads))
                       : Block{together(stmt)});
        }
      }
    };
    visit(block);
    flush();
    unbindTo(outer);
    return out;
  }

  /// A loop or a branch around thread loops, which all threads go through together.
  Stmt together(const Stmt& stmt) {
    Stmt result = stmt;
    size_t outer = inside.size();
    if (auto* loop = result.as<For>()) {
      if (isConcurrent(loop->kind))
        refuse(concat("thread loops cannot be inside the ", nameOf(loop->kind), " loop ",
                      loop->var.name()));
      bind(stmt);
    }
    for (size_t i = 0; i < blocksOf(stmt).size(); ++i)
      meet(*blocksOf(result)[i] = inBlock(*blocksOf(stmt)[i]));
    unbindTo(outer);
    return result;
  }

  void share(Allocate allocate) {
    if (allocate.memory != Memory::Auto && allocate.memory != Memory::Shared)
      refuse(concat("'", allocate.buffer.name(),
                    "' is stored outside the thread loops, so it must be in GPUShared"));
    for (Expr& extent : allocate.extents) extent = largest(extent, true);
    allocate.memory = Memory::Shared;
    shared.emplace_back(std::move(allocate));
  }

  /// A thread has no vectors, and no heap.
  Block inThread(Block block) {
    for (Stmt& stmt : block) {
      auto* loop = stmt.as<For>();
      if (const auto* let = stmt.as<Let>()) surroundings.bind(*let);
      if (auto* allocate = stmt.as<Allocate>()) keepPrivately(*allocate);
      if (loop != nullptr && loop->kind == LoopKind::Vectorized) loop->kind = LoopKind::Unrolled;
      if (loop != nullptr && isConcurrent(loop->kind))
        refuse(concat("the ", nameOf(loop->kind), " loop ", loop->var.name(),
                      " cannot be inside a thread"));
      if (loop != nullptr) surroundings.enter(*loop);
      for (Block* nested : blocksOf(stmt)) *nested = inThread(std::move(*nested));
      if (loop != nullptr) surroundings.leave();
    }
    return block;
  }

  void keepPrivately(Allocate& allocate) {
    std::string name = concat("'", allocate.buffer.name(), "' is stored inside a thread, so ");
    if (allocate.memory != Memory::Auto && allocate.memory != Memory::Stack)
      refuse(name + "it must be in Stack or Register");
    Wide bytes = allocate.buffer.type().bytes();
    for (Expr& extent : allocate.extents) {
      Wide bound =
          std::clamp<Wide>(surroundings.upperBound(extent).value_or(INT32_MAX), 0, INT32_MAX);
      bytes *= bound;
      if (bytes > limits::privateBytes)
        refuse(
            concat(name, "it needs a constant size of at most ", limits::privateBytes, " bytes"));
      extent = constant(extent.type(), bound);
    }
    allocate.memory = Memory::Stack;
  }

  const Stmt& root;
  Surroundings surroundings;
  const std::string& func;
  const PassContext& context;
  Axes blocks, threads;
  /// The lets and loops of the kernel that stand around the statement at hand.
  std::vector<const Stmt*> inside;
  Block shared;
};

void fuseIn(Block& block, Surroundings& surroundings, const std::string& func, bool inParallel,
            const PassContext& context) {
  for (Stmt& stmt : block) {
    const auto* loop = stmt.as<For>();
    if (const auto* let = stmt.as<Let>()) surroundings.bind(*let);
    if (const auto* allocate = stmt.as<Allocate>();
        allocate != nullptr && allocate->memory == Memory::Shared)
      throw UserError(context.placeOf(allocate->buffer.name()),
                      concat("'", allocate->buffer.name(),
                             "' is in GPUShared, so it must be stored inside a gpu_blocks loop"));
    if (loop != nullptr && isGpu(loop->kind)) {
      if (inParallel)
        throw UserError(
            context.placeOf(func),
            concat("the kernel of '", func, "' cannot be inside a parallel or vectorized loop"));
      stmt = KernelFuser(stmt, surroundings, func, context).fuse();
      continue;
    }
    const std::string& inner = stmt.as<Produce>() != nullptr ? stmt.as<Produce>()->func : func;
    for (Block* nested : blocksOf(stmt))
      fuseIn(*nested, surroundings, inner,
             inParallel || (loop != nullptr && isConcurrent(loop->kind)), context);
  }
}

} // namespace

Function fuseThreads(const Function& function, const PassContext& context) {
  Block body = function.statements();
  Surroundings surroundings;
  fuseIn(body, surroundings, function.name, false, context);
  removeDeadLets(body);
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
