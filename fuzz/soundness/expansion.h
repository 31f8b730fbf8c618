#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace plumb::internal {

/// Stands in a program that has a value which MLIR leaves open.
inline constexpr const char* openValueMark = "// MLIR leaves a value open here.";

struct TypedValue {
  std::string name, type;
};

/// What the two sides of a pair share.
struct PairContext {
  /// The function's arguments, and its constants by their names. Idioms add to both.
  std::vector<TypedValue> arguments;
  std::map<std::string, std::string> constants;
  std::map<std::string, std::string> variables;
};

/// Where one of an idiom's alternatives was taken.
struct Choice {
  uint64_t place = 0;
  int taken = 0, alternatives = 0;
  /// How much it is worth changing.
  int weight = 0;
};

/// An idiom with its choices made.
struct Statement {
  std::string text;
  /// What it needs in the module, outside the function.
  std::set<std::string> declarations;
  std::vector<TypedValue> results;
  /// Pipelines that may have something to do with it.
  std::vector<std::string> passes;
  /// Those that a mutation may change.
  std::vector<Choice> choices;
  std::map<std::string, std::string> variables;
};

struct ExpansionRequest {
  /// Starts each of its names.
  std::string prefix;
  /// Each choice follows from this and its own place, so that changing one disturbs no other.
  uint64_t seed = 0;
  /// Earlier statements' results.
  std::vector<TypedValue> available = {};
  /// Alternatives by place, which may be those that only AFTER can take.
  std::map<uint64_t, int> forced = {};
};

Statement expandIdiom(const std::string& idiom, const ExpansionRequest& request,
                      PairContext& context);

} // namespace plumb::internal
