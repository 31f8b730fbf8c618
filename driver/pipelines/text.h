#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace plumb::internal {

/// A `.plumb` file with one schedule, a statement to a line and without comments.
struct PipelineText {
  std::vector<std::string> algorithm, schedule;
  std::string scheduleName = "fuzzed";

  /// Keeps the schedule with that name, or if it is empty, the first. Takes any text.
  static PipelineText of(std::string_view text, const std::string& scheduleName = "");
  [[nodiscard]] std::string str() const;
};

/// A chain's func, and then each of its directives with the `.` in front.
std::vector<std::string> linksOf(const std::string& chain);

} // namespace plumb::internal
