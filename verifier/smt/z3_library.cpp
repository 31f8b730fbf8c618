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
    // Our own programs load it first of all. Elsewhere its calls to itself need protecting too.
    void* library = dlopen(PLUMB_Z3_SONAME, RTLD_NOW | RTLD_NOLOAD);
    if (library == nullptr)
      library = found(dlopen(PLUMB_Z3_SONAME, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND));
#define PLUMB_Z3_FIND(name)                                                                        \
  Z3_##name = reinterpret_cast<decltype(Z3_##name)>(found(dlsym(library, "Z3_" #name)));
    PLUMB_Z3_FUNCTIONS(PLUMB_Z3_FIND)
  });
}

} // namespace plumb::internal
