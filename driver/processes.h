#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <vector>

namespace plumb::internal {

struct ProcessResult {
  /// Empty if it exited with 0; otherwise like "crashed".
  std::string failure;
  std::string output, errors;
  /// Whether its time ran out, or it was cancelled.
  bool wasStopped = false;
};

/// Runs a program, with no shell, and kills it after `seconds` unless that is 0; or, before then,
/// once `cancelled` is set. `settings`, like `NAME=value`, are added to its environment. It dies
/// with the thread that started it. Throws UserError if there is no such program.
ProcessResult runProcess(const std::vector<std::string>& command, const std::string& input,
                         double seconds, const std::atomic<bool>* cancelled = nullptr,
                         const std::vector<std::string>& settings = {});

/// Runs `work` in a copy of this process, so that its crash or hang ends only the copy. What it
/// returns is the output. The copy has only this thread, so no other may hold a lock that it needs.
ProcessResult runForked(const std::function<std::string()>& work, double seconds);

/// The path of a program that is installed beside this one.
std::string companionProgram(const std::string& name);

/// For a shell: the word itself, or in quotes if it needs them.
std::string shellWord(const std::string& word);
/// The same for a file, which is not to be taken for a flag.
std::string shellPath(const std::string& path);

} // namespace plumb::internal
