#pragma once

#include <string>
#include <vector>

namespace plumb::test {

/// A path from the project's root.
std::string inProject(const std::string& path);
/// A path in the folder of material that is not ours to ship, which stands beside the project.
std::string inShared(const std::string& path);
bool exists(const std::string& path);
std::string contentOf(const std::string& path);
/// Sorted.
std::vector<std::string> filesIn(const std::string& folder);

/// A folder that is removed with all that is in it.
class Scratch {
public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(const std::string& name) const { return folder + "/" + name; }
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& content);

private:
  std::string folder;
};

struct Finished {
  int status = -1;
  std::string out, err;
};

/// Empty if it is not on the PATH.
std::string findProgram(const std::string& name);
Finished runProgram(const std::string& program, const std::vector<std::string>& arguments,
                    const std::string& input = "");
Finished runPlumb(const std::vector<std::string>& arguments, const std::string& input = "");

} // namespace plumb::test
