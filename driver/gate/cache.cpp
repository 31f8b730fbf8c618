#include "driver/gate/cache.h"

#include "driver/files.h"
#include "ir/error.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <span>

#include <link.h>

namespace plumb::internal {
namespace {

std::string digestOf(llvm::StringRef text) {
  return llvm::toHex(llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(text)), true);
}

/// The sizes and build IDs of the program and its libraries.
std::string identityOfBuild() {
  std::string identity;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* text) {
        uint64_t size = 0;
        std::string path = library->dlpi_name;
        if (path.empty()) path = llvm::sys::fs::getMainExecutable("plumb", nullptr);
        if (!llvm::sys::fs::file_size(path, size))
          *static_cast<std::string*>(text) += concat(' ', size);
        for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum))
          if (segment.p_type == PT_NOTE && size > 0)
            static_cast<std::string*>(text)->append(
                // NOLINTNEXTLINE(performance-no-int-to-ptr)
                reinterpret_cast<const char*>(library->dlpi_addr + segment.p_vaddr),
                segment.p_memsz);
        return 0;
      },
      &identity);
  return identity;
}

} // namespace

ReportCache::ReportCache(std::string given) : folder(std::move(given)), build(identityOfBuild()) {
  if (llvm::SmallString<128> home; folder.empty() && llvm::sys::path::cache_directory(home))
    folder = home.str().str() + "/plumb";
  if (folder.empty() || llvm::sys::fs::create_directories(folder))
    folder.clear();
  else
    llvm::pruneCache(folder, {});
}

/// LLVM prunes only the files that have its prefix.
std::string ReportCache::pathOf(const std::string& question) const {
  return concat(folder, "/llvmcache-", digestOf(build + question));
}

std::optional<std::string> ReportCache::find(const std::string& question) const {
  try {
    if (folder.empty()) return std::nullopt;
    std::string entry = readFile(pathOf(question), INT32_MAX);
    auto [digest, report] = llvm::StringRef(entry).split('\n');
    return digest == digestOf(report) ? std::optional(report.str()) : std::nullopt;
  } catch (const UserError&) {
    return std::nullopt;
  }
}

void ReportCache::keep(const std::string& question, const std::string& report) const {
  try {
    if (!folder.empty()) writeFile(pathOf(question), concat(digestOf(report), '\n', report));
  } catch (const UserError&) {
    return;
  }
}

} // namespace plumb::internal
