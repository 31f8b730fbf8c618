// From text to a lowered pipeline.

#include "api/lowered.h"
#include "driver/files.h"
#include "driver/pipelines/added_passes.h"
#include "driver/pipelines/traces.h"
#include "driver/source_text.h"
#include "ir/limits.h"

namespace plumb {
namespace {

/// The program's own message for this names one of its flags.
void refuseGpuSchedule(const internal::Pipeline& pipeline, const std::string& name) {
  for (const auto& each : pipeline.schedules) {
    if (!name.empty() && each.name != name) continue;
    const auto* schedule = std::get_if<internal::Schedule>(&each.schedule);
    if (const auto* loop = schedule != nullptr ? schedule->firstGpuLoop() : nullptr)
      throw internal::UserError(loop->where, "this schedule is for a GPU; give "
                                             "plumb::Target::OpenCl or plumb::Target::Cuda");
    return;
  }
}

} // namespace

struct ParsedPipeline::State {
  internal::Pipeline pipeline;
};

struct Lowering::State {
  internal::ScheduledPipeline pipeline;
  internal::AddedPasses added = {};
};

std::string version() { return PLUMB_VERSION; }

ParsedPipeline ParsedPipeline::fromText(const std::string& text, const std::string& name) {
  ParsedPipeline parsed;
  internal::onBehalfOfUser([&] {
    // The table of front ends would link MLIR into the library.
    std::string decoded = internal::asUtf8(name, text);
    internal::requireAtMost(internal::limits::pipelineBytes, name, decoded);
    parsed.state = std::make_shared<State>(
        State{internal::parsePipeline(decoded, internal::displayName(name))});
  });
  return parsed;
}

ParsedPipeline ParsedPipeline::fromFile(const std::string& path) {
  std::string text;
  internal::onBehalfOfUser([&] { text = internal::readFile(path, internal::limits::irBytes); });
  return fromText(text, path);
}

std::vector<std::string> ParsedPipeline::schedules() const {
  std::vector<std::string> names;
  names.reserve(state->pipeline.schedules.size());
  for (const auto& each : state->pipeline.schedules) names.push_back(each.name);
  return names;
}

Lowering ParsedPipeline::schedule(const std::string& name, Target target) const {
  std::optional<internal::Device> device;
  if (target != Target::Cpu)
    device = target == Target::Cuda ? internal::Device::Cuda : internal::Device::OpenCl;
  Lowering lowering;
  internal::onBehalfOfUser([&] {
    if (!device) refuseGpuSchedule(state->pipeline, name);
    lowering.state =
        std::make_shared<Lowering::State>(Lowering::State{state->pipeline.scheduled(name, device)});
  });
  return lowering;
}

Lowering& Lowering::addPass(const std::string& name, const std::string& before, PassFunction pass) {
  auto changed = std::make_shared<State>(*state);
  internal::onBehalfOfUser(
      [&] { internal::addPass(changed->added, {name, before, std::move(pass)}); });
  state = changed;
  return *this;
}

Lowering& Lowering::loadPass(const std::string& library, const std::string& before) {
  internal::AddedPass loaded;
  internal::onBehalfOfUser([&] { loaded = internal::loadPass(library, before); });
  return addPass(loaded.name, before, loaded.run);
}

LoweredPipeline Lowering::lower() const {
  LoweredPipeline lowered;
  lowered.state = std::make_shared<LoweredPipeline::State>();
  internal::onBehalfOfUser([&] {
    lowered.state->trace = internal::traceLowering(state->pipeline, {}, "", state->added);
  });
  return lowered;
}

} // namespace plumb
