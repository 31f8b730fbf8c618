#pragma once

#include <optional>
#include <string>

/// Runs LLVM IR on this machine, through LLVM's code generator and none of its passes. Nothing here
/// shares a line with the importer.
namespace plumb::internal {

struct NativeComparison {
  /// How many inputs BEFORE was seen to be defined on.
  int runs = 0;
  /// What differs on the first on which anything does, and that input. Empty if nothing does.
  std::string difference = {}, inputs = {};
};

/// Calls each side's `@f`, in a forked process. Its first `i32` is a count of up to 300, and any
/// other one of up to 20. A pointer has 1,000 `i64`s before it and 24,000 after, and overlaps
/// others unless that is ruled out. The sides may call `i64 @note(i64)`.
///
/// A flag that is broken, such as `nsw`, gives a wrong value in AFTER, and rules the input out in
/// BEFORE. Throws Unsupported if the sides cannot be run.
NativeComparison compareLlvmNatively(const std::string& before, const std::string& after);

/// What a module's `main` prints. Throws Unsupported.
std::string outputOfLlvmProgram(const std::string& text);

} // namespace plumb::internal
