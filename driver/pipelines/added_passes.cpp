#include "driver/pipelines/added_passes.h"

#include "driver/files.h"
#include "plumb/pass.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <mutex>

#include <dlfcn.h>
#include <sys/mman.h>

namespace plumb::internal {
namespace {

/// The loader knows a library by its name, so each content gets a name that stays taken.
std::string copyOf(const std::string& path) {
  static std::mutex mutex;
  static std::map<uint64_t, std::string> copies;
  std::string bytes = readFile(path, INT32_MAX);
  std::scoped_lock lock(mutex);
  std::string& copy = copies[llvm::xxh3_64bits(bytes)];
  if (!copy.empty()) return copy;
  int descriptor = memfd_create("plugin", MFD_CLOEXEC);
  if (descriptor < 0) throw UserError({path}, "cannot load it: no copy can be made");
  llvm::raw_fd_ostream(descriptor, false) << bytes;
  return copy = concat("/proc/self/fd/", descriptor);
}

void* openLibrary(const std::string& path, bool mayChange) {
  constexpr int mode = RTLD_NOW | RTLD_LOCAL;
  if (!mayChange && dlopen(path.c_str(), mode | RTLD_NOLOAD) == nullptr)
    return dlopen(path.c_str(), mode);
  std::string copy = copyOf(path);
  if (void* handle = dlopen(copy.c_str(), mode)) return handle;
  // Only the original finds the libraries that stand beside it.
  return dlopen(path.c_str(), mode) != nullptr ? dlopen(copy.c_str(), mode) : nullptr;
}

} // namespace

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

AddedPass loadPass(const std::string& library, const std::string& before, bool mayChange) {
  // A bare name would be looked for among the system's libraries.
  std::string path = library.find('/') == std::string::npos ? "./" + library : library;
  void* handle = openLibrary(path, mayChange);
  if (handle == nullptr) throw UserError({library}, concat("cannot load it: ", dlerror()));
  const auto* plugin = static_cast<const PassPlugin*>(dlsym(handle, "plumbPass"));
  if (plugin == nullptr)
    throw UserError({library}, "it holds no pass; declare one with PLUMB_PASS");
  if (std::string_view(plugin->builtAgainst) != PLUMB_VERSION)
    throw UserError({library}, concat("it was built against Plumb ", plugin->builtAgainst,
                                      ", and this is " PLUMB_VERSION "; build it again"));
  return {plugin->name, before, plugin->run};
}

AddedPasses loadPasses(std::span<const Plugin> plugins, bool mayChange) {
  AddedPasses loaded;
  for (const auto& [library, before] : plugins)
    addPass(loaded, loadPass(library, before, mayChange));
  return loaded;
}

} // namespace plumb::internal
