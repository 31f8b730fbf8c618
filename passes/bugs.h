#pragma once

#include "ir/stmt.h"

#include <string_view>

namespace plumb::internal {

/// A mistake that can be switched on in a real pass, to show that the verifier catches it.
struct PlantedBug {
  const char* name;
  const char* pass;
  FaultKind kind;
  /// Where it shows: a path from the project's root, and a schedule.
  const char* pipeline;
  const char* schedule;
  const char* mistake;
  std::optional<Device> device = {};
};

std::span<const PlantedBug> plantedBugs();

/// The planted bugs that are switched on.
class Bugs {
public:
  Bugs() = default;
  /// Throws UserError for a name that is not in `plantedBugs`.
  explicit Bugs(std::vector<std::string> wanted);
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] const std::vector<std::string>& all() const { return names; }

private:
  std::vector<std::string> names;
};

} // namespace plumb::internal
