#include "driver/files.h"

#include "ir/error.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <array>

namespace plumb::internal {
namespace fs = llvm::sys::fs;
namespace {

[[noreturn]] void fail(const std::string& path, const char* verb, std::error_code cause) {
  throw UserError({displayName(path)}, concat("cannot ", verb, " it: ", cause.message()));
}

std::error_code writeAll(llvm::raw_fd_ostream& stream, std::string_view content) {
  stream << content;
  stream.flush();
  std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

std::string newTemporaryFolder() {
  llvm::SmallString<128> made;
  if (std::error_code error = fs::createUniqueDirectory("plumb", made))
    throw UserError({}, "cannot make a temporary folder: " + error.message());
  return made.str().str();
}

} // namespace

std::string readFile(const std::string& path, int64_t limit) {
  llvm::Expected<fs::file_t> file =
      path == "-" ? fs::getStdinHandle() : fs::openNativeFileForRead(path);
  if (!file) fail(path, "read", llvm::errorToErrorCode(file.takeError()));
  llvm::scope_exit closer([&] {
    if (path != "-") std::ignore = fs::closeFile(*file);
  });
  fs::file_status status;
  uint64_t size = fs::status(*file, status) ? 0 : status.getSize();
  std::string content;
  if (size <= uint64_t(limit)) content.reserve(size);
  std::array<char, 1 << 16> chunk{};
  while (std::max(size, content.size()) <= uint64_t(limit)) {
    llvm::Expected<size_t> count = fs::readNativeFile(*file, chunk);
    if (!count) fail(path, "read", llvm::errorToErrorCode(count.takeError()));
    if (*count == 0) return content;
    content.append(chunk.data(), *count);
  }
  throw UserError({displayName(path)},
                  concat("it is larger than the limit of ", limit >> 20, " MiB"));
}

void writeFile(const std::string& path, std::string_view content) {
  fs::file_status status;
  bool exists = path != "-" && !fs::status(path, status);
  if (path == "-" || (exists && !fs::is_regular_file(status))) {
    std::error_code error;
    llvm::raw_fd_ostream stream(path, error);
    if (!error) error = writeAll(stream, content);
    if (error) fail(path, "write", error);
    return;
  }
  // Through a link, the file that it points to is the one replaced.
  llvm::SmallString<128> target;
  if (fs::real_path(path, target)) target = path;
  // LLVM's own TempFile would take over the signals of a program that has only linked the library.
  llvm::SmallString<128> temporary;
  int descriptor = -1;
  OnInterrupt removal(
      [&] {
        if (std::error_code error =
                fs::createUniqueFile(target + ".%%%%%%.tmp", descriptor, temporary, fs::OF_None,
                                     exists ? status.permissions() : fs::all_read | fs::all_write))
          fail(path, "write", error);
      },
      [&] { std::ignore = fs::remove(temporary); });
  llvm::raw_fd_ostream stream(descriptor, true);
  std::error_code error = writeAll(stream, content);
  if (!error) error = fs::rename(temporary, target);
  if (!error) return;
  std::ignore = fs::remove(temporary);
  fail(path, "write", error);
}

bool fileExists(const std::string& path) { return llvm::sys::fs::exists(path); }

std::vector<std::string> filesUnder(const std::string& path) {
  if (!fileExists(path)) throw UserError({path}, "there is no such file or folder");
  if (!llvm::sys::fs::is_directory(path)) return {path};
  std::vector<std::string> files;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry(path, error, false), end;
       entry != end && !error; entry.increment(error)) {
    if (llvm::sys::path::filename(entry->path()).starts_with("."))
      entry.no_push();
    else if (llvm::sys::fs::is_regular_file(entry->path()))
      files.push_back(entry->path());
  }
  if (error) throw UserError({path}, "cannot list it: " + error.message());
  llvm::sort(files);
  return files;
}

TemporaryFolder::TemporaryFolder()
    : removal([&] { path = newTemporaryFolder(); },
              [&] { std::ignore = fs::remove_directories(path); }) {}

TemporaryFolder::~TemporaryFolder() { std::ignore = llvm::sys::fs::remove_directories(path); }

void makeDirectory(const std::string& path) {
  if (std::error_code error = fs::create_directories(path)) fail(path, "create", error);
}

} // namespace plumb::internal
