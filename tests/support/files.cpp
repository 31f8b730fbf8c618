#include "tests/support/files.h"

#include "driver/files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <algorithm>
#include <filesystem>

namespace plumb::test {

std::string inProject(const std::string& path) { return PLUMB_ROOT "/" + path; }
std::string inShared(const std::string& path) { return inProject("../shared/" + path); }
bool exists(const std::string& path) { return std::filesystem::exists(path); }
std::string contentOf(const std::string& path) { return internal::readFile(path, INT32_MAX); }

std::vector<std::string> filesIn(const std::string& folder) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    paths.push_back(entry.path());
  std::ranges::sort(paths);
  return paths;
}

Scratch::Scratch() {
  llvm::SmallString<128> made;
  if (std::error_code error = llvm::sys::fs::createUniqueDirectory("plumb-test", made))
    throw std::system_error(error);
  folder = made.str();
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& content) {
  internal::writeFile(path(name), content);
  return path(name);
}

std::string findProgram(const std::string& name) {
  llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(name);
  return found ? *found : "";
}

Finished runProgram(const std::string& program, const std::vector<std::string>& arguments,
                    const std::string& input) {
  Scratch scratch;
  std::array streams{scratch.write("in", input), scratch.path("out"), scratch.path("err")};
  std::vector<llvm::StringRef> words{program};
  words.insert(words.end(), arguments.begin(), arguments.end());
  int status =
      llvm::sys::ExecuteAndWait(program, words, std::nullopt, {streams[0], streams[1], streams[2]});
  return {status, contentOf(streams[1]), contentOf(streams[2])};
}

Finished runPlumb(const std::vector<std::string>& arguments, const std::string& input) {
  return runProgram(PLUMB_PROGRAM, arguments, input);
}

} // namespace plumb::test
