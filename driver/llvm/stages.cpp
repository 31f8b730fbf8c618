#include "driver/llvm/stages.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal {

void LlvmStages::start(const std::shared_ptr<const LlvmModule>& module) {
  functions.clear();
  outline = module->outline();
  for (const std::string& name : module->functions())
    functions[name] = {module, module->textOf(name)};
}

void LlvmStages::add(const std::string& pass, const std::shared_ptr<const LlvmModule>& module,
                     bool isWhole, bool keepsUnchanged) {
  std::vector<std::string> names = module->functions();
  for (const std::string& name : names) {
    std::string text = module->textOf(name);
    auto [found, isNew] = functions.try_emplace(name, Stage{module, text, true});
    Stage& stage = found->second;
    if (isNew || (stage.text == text && !keepsUnchanged)) continue;
    // A step keeps its sides' texts, so in a long run each has only its own function.
    auto own =
        keepsUnchanged || names.size() == 1 ? module : std::make_shared<LlvmModule>(pass, text);
    trace.steps.push_back(stage.module->stepTo(*own, name));
    trace.steps.back().pass = pass;
    stage = {own, text, true};
  }
  if (!isWhole) return;
  std::erase_if(functions, [&](const auto& entry) {
    const auto& [name, stage] = entry;
    if (llvm::is_contained(names, name)) return false;
    if (!stage.module->mayDrop(name))
      trace.steps.push_back({pass, name, Sides::unreadable("the function is gone after the step")});
    return true;
  });
  if (std::string now = module->outline(); std::exchange(outline, now) != now)
    trace.steps.push_back(
        {pass, "the module",
         Sides::unreadable(
             "its global variables, aliases or assembly changed, and are not compared")});
}

void LlvmStages::finish(const std::string& pass) {
  for (const auto& [name, stage] : functions)
    if (!stage.hasStep)
      trace.steps.push_back({pass, name, Sides::unchanged(), {}, stage.text, stage.text});
}

} // namespace plumb::internal
