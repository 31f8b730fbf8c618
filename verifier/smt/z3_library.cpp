#include "verifier/smt/z3_library.h"

#include "ir/error.h"

#include <mutex>

#include <dlfcn.h>

namespace plumb::internal {
namespace {

void* found(void* answer) {
  if (answer == nullptr) throw std::runtime_error(concat("cannot load Z3: ", dlerror()));
  return answer;
}

} // namespace

void loadZ3() {
  static std::once_flag loaded;
  std::call_once(loaded, [] {
    void* library = dlopen(PLUMB_Z3_SONAME, RTLD_NOW | RTLD_NOLOAD);
    // If the host has a Z3 of its own, the calls that ours makes to itself need protecting.
    bool hasOther = dlsym(RTLD_DEFAULT, "Z3_mk_context") != nullptr;
    if (library == nullptr)
      library =
          found(dlopen(PLUMB_Z3_SONAME, RTLD_NOW | RTLD_LOCAL | (hasOther ? RTLD_DEEPBIND : 0)));
#define PLUMB_Z3_FIND(name)                                                                        \
  Z3_##name = reinterpret_cast<decltype(Z3_##name)>(found(dlsym(library, "Z3_" #name)));
    PLUMB_Z3_FUNCTIONS(PLUMB_Z3_FIND)
  });
}

} // namespace plumb::internal
