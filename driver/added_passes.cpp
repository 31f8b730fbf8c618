#include "driver/added_passes.h"

#include "plumb/pass.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include <dlfcn.h>

namespace plumb::internal {

void addPass(AddedPasses& added, AddedPass pass) {
  auto isBuiltIn = [](const std::string& name) {
    return name == codegenPass || std::ranges::count(passes(), name, &Pass::name) > 0;
  };
  if (pass.name.empty() || !llvm::all_of(pass.name, llvm::isPrint) || !pass.run)
    throw UserError({}, "a pass needs a name that can be printed, and a function");
  if (isBuiltIn(pass.name) || std::ranges::count(added, pass.name, &AddedPass::name) > 0)
    throw UserError({}, concat("there is a pass named '", pass.name, "' already"));
  if (!isBuiltIn(pass.before))
    throw UserError({}, concat("no pass is named '", pass.before, "'; 'plumb passes' lists them"));
  added.push_back(std::move(pass));
}

AddedPass loadPass(const std::string& library, const std::string& before) {
  // A bare name would be looked for among the system's libraries.
  std::string path = library.find('/') == std::string::npos ? "./" + library : library;
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw UserError({library}, concat("cannot load it: ", dlerror()));
  const auto* plugin = static_cast<const PassPlugin*>(dlsym(handle, "plumbPass"));
  if (plugin == nullptr)
    throw UserError({library}, "it holds no pass; declare one with PLUMB_PASS");
  if (std::string_view(plugin->builtAgainst) != PLUMB_VERSION)
    throw UserError({library}, concat("it was built against Plumb ", plugin->builtAgainst,
                                      ", and this is " PLUMB_VERSION "; build it again"));
  return {plugin->name, before, plugin->run};
}

} // namespace plumb::internal
