#include "passes/bugs.h"

#include "ir/error.h"

#include <algorithm>
#include <array>

namespace plumb::internal {
namespace {

constexpr const char* accumulate = "corpora/pipelines/accumulate.plumb";
constexpr const char* blur = "corpora/pipelines/blur.plumb";
constexpr const char* chain = "corpora/pipelines/chain.plumb";
constexpr const char* pyramid = "corpora/pipelines/pyramid.plumb";
constexpr const char* thumbnail = "corpora/pipelines/thumbnail.plumb";

constexpr auto bugs = std::to_array<PlantedBug>({
    {"refuses-large-extents", "loop_nests", FaultKind::Value, blur, "fast",
     "an output wider than 5,000 is refused"},
    {"sliding-warmup-short", "sliding_window", FaultKind::Uninitialized, blur, "fast",
     "the first iteration computes one row too few"},
    {"fold-too-small", "storage_folding", FaultKind::Value, blur, "fast",
     "a live row is overwritten"},
    {"hoist-expands-outer-lets", "hoist_storage", FaultKind::Expansion, blur, "hoisted",
     "the size is written in the values of bindings outside the hoist level"},
    {"hoist-keeps-inner-name", "hoist_storage", FaultKind::Scope, blur, "hoisted",
     "the hoisted size still names a binding inside the hoist level"},
    {"hoist-sizes-from-last-iteration", "hoist_storage", FaultKind::Bounds, blur, "hoisted",
     "the size is the last iteration's, not the largest"},
    {"simplify-misreads-stride", "simplify", FaultKind::Uninitialized, thumbnail, "fast",
     "a stride that is constrained to 3 is taken to be 2"},
    {"view-fold-drops-byte-shift", "fold_views", FaultKind::Value, chain, "hoisted",
     "a view's pointer is folded to its source's"},
    {"partition-skips-far-iteration", "partition_loops", FaultKind::Uninitialized, blur, "fast",
     "past an extent of 5,000, the epilogue starts one iteration late"},
    {"partition-ignores-inner-loop", "partition_loops", FaultKind::Bounds, thumbnail, "fast",
     "a clamp is dropped although only the first trip of an inner loop stays inside it"},
    {"vectorize-shares-storage", "vectorize_loops", FaultKind::Value, thumbnail, "fast",
     "all lanes use one accumulator"},
    {"barrier-dropped", "fuse_threads", FaultKind::Race, blur, "gpu",
     "threads read shared memory before it is written", Device::OpenCl},
    {"alignment-above-allocator", "alignment", FaultKind::Alignment,
     "corpora/pipelines/matmul.plumb", "fast",
     "code assumes more alignment than it asked the allocator for"},
    {"copy-skipped-after-empty-loop", "host_device_copies", FaultKind::StaleCopy, accumulate, "gpu",
     "a buffer is taken as clean after a loop that may not run", Device::OpenCl},
    {"device-write-not-marked", "host_device_copies", FaultKind::StaleCopy, blur, "gpu",
     "a kernel's write never marks the buffer dirty", Device::OpenCl},
    {"free-before-last-use", "early_free", FaultKind::Lifetime, pyramid, "fast",
     "a buffer is freed before the statement that last uses it"},
    {"codegen-truncating-division", "codegen", FaultKind::Bounds, pyramid, "fast",
     "emitted code rounds a negative quotient toward zero"},
    {"codegen-window-overruns", "codegen", FaultKind::Bounds, thumbnail, "fast",
     "the dense loads that stand for a strided one go past its last element"},
    {"codegen-clamp-tested-at-one-end", "codegen", FaultKind::Bounds, thumbnail, "fast",
     "a clamped load is dense as soon as its first lane is inside the image"},
    {"codegen-channels-swapped", "codegen", FaultKind::Value, thumbnail, "fast",
     "one dense store for three channels has them in the wrong order"},
    {"codegen-quotient-rounded", "codegen", FaultKind::Value, thumbnail, "fast",
     "a quotient that is worked out in floats is rounded to the nearest integer"},
    {"codegen-saturates-too-high", "codegen", FaultKind::Value, thumbnail, "fast",
     "a float is limited to 256 before it becomes a byte"},
    {"codegen-saturates-as-signed", "codegen", FaultKind::Value, thumbnail, "fast",
     "an unsigned saturating sum becomes the signed instruction"},
    {"opencl-truncating-division", "codegen", FaultKind::Value, pyramid, "gpu",
     "the OpenCL C rounds a negative quotient toward zero", Device::OpenCl},
});

} // namespace

std::span<const PlantedBug> plantedBugs() { return bugs; }

Bugs::Bugs(std::vector<std::string> wanted) : names(std::move(wanted)) {
  for (const std::string& name : names)
    if (std::ranges::find(bugs, name, &PlantedBug::name) == bugs.end())
      throw UserError({}, concat("no planted bug is named '", name, "'; 'plumb bugs' lists them"));
}

bool Bugs::has(std::string_view name) const {
  return std::ranges::find(names, name) != names.end();
}

} // namespace plumb::internal
