#include "driver/llvm/stages.h"

#include "ir/error.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal {

void LlvmStages::start(const std::shared_ptr<const LlvmModule>& module) {
  functions.clear();
  whole = module;
  for (const std::string& name : module->functions())
    functions[name] = {module, module->fingerprintOf(name)};
}

std::shared_ptr<const LlvmModule> LlvmStages::withInlinedCallees(const std::string& name,
                                                                 const LlvmModule& after) const {
  std::set<std::string> seen = after.calleesOf(name);
  seen.insert(name);
  std::vector<std::string> names{name};
  for (size_t i = 0; i < names.size(); ++i)
    for (const std::string& callee : functions.at(names[i]).module->calleesOf(names[i]))
      if (functions.contains(callee) && !callee.empty() && seen.insert(callee).second)
        names.push_back(callee);
  const std::shared_ptr<const LlvmModule>& own = functions.at(name).module;
  if (llvm::all_of(names,
                   [&](const std::string& each) { return functions.at(each).module == own; }))
    return own;
  std::vector<std::string> texts;
  for (const std::string& each : names) texts.push_back(functions.at(each).module->textOf(each));
  return std::make_shared<LlvmModule>(name, linkedLlvm(texts));
}

void LlvmStages::add(const std::string& pass, const std::shared_ptr<const LlvmModule>& module,
                     bool isWhole, bool keepsUnchanged) {
  std::vector<std::string> names = module->functions();
  // A caller is compared with the bodies that its callees had before.
  std::map<std::string, Stage> changed;
  for (const std::string& name : names) {
    std::string fingerprint = module->fingerprintOf(name);
    auto [found, isNew] = functions.try_emplace(name, Stage{module, fingerprint, true});
    if (isNew || (found->second.fingerprint == fingerprint && !keepsUnchanged)) continue;
    // A step keeps its sides' texts, so in a long run each has only its own function.
    auto own = keepsUnchanged || names.size() == 1
                   ? module
                   : std::make_shared<LlvmModule>(pass, module->textOf(name));
    trace.steps.push_back(withInlinedCallees(name, *own)->stepTo(*own, name));
    Step& step = trace.steps.back();
    step.pass = pass;
    std::span<const Parameter> parameters;
    if (isWhole && step.before()) parameters = step.before()->parameters;
    for (const Parameter& parameter : parameters)
      if (const std::string& global = parameter.symbol.name();
          global.starts_with('@') && whole->isInternal(global.substr(1)))
        step.unmodelledFreedom =
            concat("the pass may have known all that the module does with ", global);
    changed[name] = {own, fingerprint, true};
  }
  for (auto& [name, stage] : changed) functions[name] = std::move(stage);
  if (!isWhole) return;
  std::erase_if(functions, [&](const auto& entry) {
    const auto& [name, stage] = entry;
    if (llvm::is_contained(names, name)) return false;
    if (!stage.module->mayDrop(name))
      trace.steps.push_back({pass, name, Sides::unreadable("the function is gone after the step")});
    return true;
  });
  if (!module->keepsGlobalsOf(*std::exchange(whole, module)))
    trace.steps.push_back(
        {pass, "the module",
         Sides::unreadable("its global variables, aliases or assembly changed, or where a function "
                           "is defined; those are not compared")});
}

void LlvmStages::finish(const std::string& pass) {
  for (const auto& [name, stage] : functions)
    if (!stage.hasStep) {
      std::string text = stage.module->textOf(name);
      trace.steps.push_back({pass, name, Sides::unchanged(), {}, text, text});
    }
}

} // namespace plumb::internal
