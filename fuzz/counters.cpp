#include "fuzz/counters.h"

#include <llvm/Object/ObjectFile.h>

#include <algorithm>
#include <functional>

#include <dlfcn.h>
#include <link.h>

namespace plumb::internal {
namespace {

struct Section {
  uint64_t address = 0, size = 0;
};

/// The linker's names for its ends are hidden, so it is looked up in the file.
Section countersIn(const std::string& library) {
  auto file = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(library));
  if (!file) return {};
  for (const llvm::object::SectionRef& section : file->getBinary()->sections())
    if (llvm::expectedToOptional(section.getName()) == "__sancov_cntrs")
      return {section.getAddress(), section.getSize()};
  return {};
}

} // namespace

bool Counters::areIn(const std::string& library) { return countersIn(library).size > 0; }

Counters Counters::ofLibrary(const std::string& path) {
  auto [address, size] = countersIn(path);
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD);
  link_map* loaded = nullptr;
  if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0)
    return Counters({});
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return Counters({reinterpret_cast<uint8_t*>(loaded->l_addr + address), size});
}

void Counters::read() {
  last.assign(live.begin(), live.end());
  std::ranges::transform(reached, last, reached.begin(), std::bit_or<uint8_t>());
  int64_t before = std::exchange(count, std::ssize(reached) - std::ranges::count(reached, 0));
  isNew = count > before;
}

void Counters::restore(bool isKept) const {
  if (isKept)
    std::ranges::copy(last, live.begin());
  else
    std::ranges::fill(live, 0);
}

} // namespace plumb::internal
