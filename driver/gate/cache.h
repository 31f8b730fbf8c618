#pragma once

#include <optional>
#include <string>

namespace plumb::internal {

/// Reports on disk. None is given to any other build of the program than the one that made it.
/// If the folder cannot be written, nothing is kept.
class ReportCache {
public:
  /// In the user's cache folder, if `given` is empty.
  explicit ReportCache(std::string given);

  /// `question` is all that the report depends on.
  [[nodiscard]] std::optional<std::string> find(const std::string& question) const;
  void keep(const std::string& question, const std::string& report) const;

private:
  [[nodiscard]] std::string pathOf(const std::string& question) const;
  std::string folder, build;
};

} // namespace plumb::internal
