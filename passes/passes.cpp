#include "passes/passes.h"

#include "ir/walk.h"
#include "ir/well_formed.h"

#include <algorithm>
#include <array>

namespace plumb::internal {
namespace {

template <class Kind> bool has(const Function& function, const PassContext& /*context*/) {
  return contains<Kind>(function.statements());
}

template <LoopKind... Kinds>
bool hasLoop(const Function& function, const PassContext& /*context*/) {
  bool found = false;
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    const auto* loop = stmt.as<For>();
    found |= loop != nullptr && ((loop->kind == Kinds) || ...);
  });
  return found;
}

bool factors(const Function& /*function*/, const PassContext& context) {
  return context.pipeline.factored.has_value();
}

bool prefetches(const Function& /*function*/, const PassContext& context) {
  return !context.pipeline.schedule.prefetches.empty();
}

bool storesApart(const Function& /*function*/, const PassContext& context) {
  return std::ranges::any_of(context.pipeline.schedule.funcs,
                             [](const auto& func) { return func.second.store.has_value(); });
}

bool hoists(const Function& /*function*/, const PassContext& context) {
  return std::ranges::any_of(context.pipeline.schedule.funcs,
                             [](const auto& func) { return func.second.hoist.has_value(); });
}

bool sharesLoops(const Function& /*function*/, const PassContext& context) {
  return !context.pipeline.schedule.fusions.empty();
}

bool usesGpu(const Function& function, const PassContext& context) {
  return hasLoop<LoopKind::GpuBlock, LoopKind::GpuThread>(function, context) ||
         std::ranges::any_of(context.pipeline.schedule.funcs,
                             [](const auto& func) { return func.second.memory == Memory::Shared; });
}

} // namespace

std::span<const Pass> passes() {
  static constexpr auto table = std::to_array<Pass>({
      {"rfactor",
       factorReductions,
       "splits a reduction into partial results and their merge, and adds the wrappers of in()",
       factors,
       {.factorsReductions = true}},
      {"inline_functions", inlineFunctions, "writes each inlined func into its consumers"},
      {"loop_nests", buildLoopNests,
       "builds the loops, infers each func's region and what the arguments must cover"},
      {"sliding_window", slideWindows, "computes only what the previous iteration did not",
       storesApart},
      {"allocation_bounds", boundAllocations, "sizes storage to the coordinates touched",
       has<Realize>},
      {"storage_folding", foldStorage, "keeps a moving window in a ring", has<Realize>},
      {"inject_prefetch", injectPrefetches, "asks the cache for what a later iteration will read",
       prefetches},
      {"flatten_storage", flattenStorage, "turns coordinates into flat indices"},
      {"hoist_storage",
       hoistStorage,
       "moves allocations out of loops",
       hoists,
       {.outerBindingsStayNamed = true}},
      {"bound_loops", boundLoops, "gives vectorized and unrolled loops constant extents",
       hasLoop<LoopKind::Vectorized, LoopKind::Unrolled>},
      {"compute_with", shareLoops, "runs independent stages in the same loops", sharesLoops},
      {"simplify", simplifyStatements,
       "folds constants, and removes guards, loops and lets that do nothing"},
      {"fuse_threads", fuseThreads,
       "makes each GPU block one group of threads, with barriers and shared storage", usesGpu},
      {"pack_allocations", packAllocations,
       "puts neighbouring allocations in one arena, as byte-shifted views", has<Allocate>},
      {"fold_views", foldViews, "addresses the arena directly", has<View>},
      {"partition_loops", partitionLoops, "splits off the iterations that need clamps and guards"},
      {"unroll_loops", unrollLoops, "writes out unrolled loops", hasLoop<LoopKind::Unrolled>},
      {"vectorize_loops", vectorizeLoops, "turns vectorized loops into vector statements",
       hasLoop<LoopKind::Vectorized>},
      {"cse", eliminateCommonSubexpressions, "names what a statement computes twice"},
      {"licm", hoistLoopInvariants, "moves invariant arithmetic out of loops"},
      {"alignment", inferAlignment, "aligns allocations and marks aligned vector accesses",
       has<Allocate>},
      {"early_free", freeEarly, "frees each allocation after its last use", has<Allocate>},
      {"extract_kernels", extractKernels,
       "makes each nest of GPU loops a kernel for the target's device",
       hasLoop<LoopKind::GpuBlock>},
      {"host_device_copies", insertCopies,
       "separates the memories, and copies between them where it must", has<Kernel>},
  });
  return table;
}

Trace lower(const PassContext& context, std::string_view last, const AddedPasses& added) {
  Trace trace;
  trace.steps.reserve(passes().size() + added.size() + 1);
  auto current = std::make_shared<const Function>(context.pipeline.algorithm);
  bool isForeign = false;
  // Each of these two says whether to go on.
  auto take = [&](const std::string& name, const PassContract& contract, bool applies,
                  const auto& run) {
    std::shared_ptr<const Function> next = current;
    try {
      if (applies) next = std::make_shared<const Function>(run(*current));
    } catch (const LimitError& error) {
      throw UserError(context.placeOf(current->name), concat("in ", name, ": ", error.what()));
    } catch (const std::exception& error) {
      if (!isForeign) throw;
      trace.compilerFailure = concat(name, " failed: ", error.what());
      return false;
    } catch (...) {
      if (!isForeign) throw;
      trace.compilerFailure = name + " failed: it threw what is no std::exception";
      return false;
    }
    if (applies && *next == *current) next = current;
    trace.steps.push_back({name, current->name, Sides::of(current, next), contract});
    if (contract.factorsReductions)
      trace.steps.back().absorbed = context.pipeline.schedule.absorbed;
    if (name == last || (next != current && findMalformation(*next))) return false;
    if (auto mismatch = isForeign ? signatureMismatch(*current, *next) : std::nullopt)
      trace.compilerFailure = concat(name, " changed the arguments: ", *mismatch);

    current = next;
    return trace.compilerFailure.empty();
  };
  auto takeAddedBefore = [&](std::string_view name) {
    return std::ranges::all_of(added, [&](const AddedPass& pass) {
      isForeign |= pass.before == name;
      return pass.before != name || take(pass.name, {}, true, [&](const Function& f) {
               Function result = pass.run(f);
               if (auto fault = result.body && !findMalformedFunc(f) ? findMalformedFunc(result)
                                                                     : std::nullopt)
                 throw std::runtime_error("later passes need the funcs, and now " + fault->message);
               return result;
             });
    });
  };
  for (const Pass& pass : passes())
    if (!takeAddedBefore(pass.name) ||
        !take(pass.name, pass.contract, pass.applies == nullptr || pass.applies(*current, context),
              [&](const Function& f) { return pass.run(f, context); }))
      return trace;
  takeAddedBefore(codegenPass);
  return trace;
}

} // namespace plumb::internal
