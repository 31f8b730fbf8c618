#pragma once

#include "ir/function.h"

#include <set>

namespace plumb::internal {

// Freedoms in float arithmetic. The low bits are MLIR's fastmath flags.
inline constexpr unsigned fastMathFlags = 0xFF;
inline constexpr unsigned unorderedReduction = 1U << 16U;
inline constexpr unsigned eitherZero = 1U << 17U;
/// That, and `nsz`.
inline constexpr unsigned looseZeros = eitherZero | 1U << 3U;

/// Starts the callee of each Call that stands for returning a tensor or a memref.
inline constexpr const char* theCaller = "the caller, with ";

struct MlirText {
  std::string file, text;
  /// Whether it may name functions and globals that it does not declare.
  bool isFragment = false;
  /// If it is what passes made of the user's file, with their locations printed: that file.
  const MlirText* ancestor = nullptr;
};

struct ImportedFunction {
  std::string name;
  bool isPrivate = false;
  /// As MLIR prints it.
  std::string text;
  /// Of that, and of all that it refers to: other symbols, and resources.
  uint64_t fingerprint = 0;
  std::string signature;
  /// Whether it is private, and checked as part of those that call it, on the arguments they give.
  bool isOnlyCalled = false;
  /// As in MlirText.
  bool isFragment = false;
  /// The functions that it calls and that have no body here; and those that have a body here.
  std::set<std::string> opaqueCallees, defined;
  /// A hash of the initial value of each of the module's globals that can change.
  std::map<std::string, uint64_t> initialValues;
  /// What it does that may be wrong, though the IR does not show it.
  std::multiset<std::string> liberties;
  /// Empty if the function uses something that is not supported, which `unsupported` names.
  std::optional<Function> function;
  std::string unsupported;
  /// How many of its parameters are its own. The rest are the module's globals, by name.
  size_t ownParameters = 0;
  /// The freedoms in float arithmetic, such as fastmath flags, that any op has and that every op
  /// has.
  unsigned looseAnywhere = 0, looseEverywhere = 0;
  /// The fastmath flags of each op that can have them, by a hash of what the op computes.
  std::multimap<uint64_t, unsigned> flagged;
};

/// The functions that the module defines, each op by its documented meaning: none of MLIR's own
/// folders or lowerings runs. Throws UserError if the text is not valid MLIR.
std::vector<ImportedFunction> importMlir(const MlirText& source);

/// By the line of the op that defines a value, or whose block takes it, and by its name.
using ValueTypes = std::map<std::pair<int, std::string>, std::string>;
/// Empty if the text is not valid MLIR.
ValueTypes typesInMlir(const std::string& text);

/// Rewrites the forms that older releases print, and that this one rejects.
std::string upgradeMlir(const std::string& text);

/// Is `mlir-opt`, with every dialect and pass of the MLIR that is linked in.
int runMlirOpt(int argc, char** argv);

} // namespace plumb::internal
