#include "driver/processes.h"

#include "driver/files.h"
#include "ir/error.h"
#include "ir/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <chrono>
#include <csignal>
#include <thread>

#include <sys/wait.h>

namespace plumb::internal {

ProcessResult runProcess(const std::vector<std::string>& command, const std::string& input,
                         unsigned seconds, const std::atomic<bool>* cancelled) {
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(command[0]);
  if (!program || !llvm::sys::fs::can_execute(*program))
    throw UserError({}, concat("there is no program '", command[0], "'"));
  TemporaryFolder folder;
  std::array streams{folder.path + "/input", folder.path + "/output", folder.path + "/errors"};
  writeFile(streams[0], input);

  std::string problem;
  llvm::sys::ProcessInfo child = llvm::sys::ExecuteNoWait(
      *program, std::vector<llvm::StringRef>(command.begin(), command.end()), std::nullopt,
      {streams[0], streams[1], streams[2]}, 0, &problem);
  if (child.Pid == 0) throw UserError({}, concat("cannot run ", command[0], ": ", problem));
  // LLVM's own time limit is an alarm, which another thread may take.
  auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(seconds);
  int status = 0;
  bool hung = false;
  while (waitpid(child.Pid, &status, hung || seconds == 0 ? 0 : WNOHANG) == 0) {
    hung = std::chrono::steady_clock::now() >= deadline || (cancelled != nullptr && *cancelled);
    if (hung)
      kill(child.Pid, SIGKILL);
    else
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  std::string failure = hung                  ? concat("hung: it was stopped after ", seconds, " s")
                        : WIFSIGNALED(status) ? concat("crashed with signal ", WTERMSIG(status))
                        : status != 0         ? "failed"
                                              : "";
  return {failure, readFile(streams[1], limits::irBytes), readFile(streams[2], limits::irBytes)};
}

std::string shellWord(const std::string& word) {
  bool isPlain = !word.empty() && std::ranges::all_of(word, [](char c) {
    return llvm::isAlnum(c) || llvm::StringRef("_-./=,+").contains(c);
  });
  std::string quoted = "'" + llvm::join(llvm::split(word, '\''), "'\\''") + "'";
  // It may stand in a comment, which a line's end would close.
  std::ranges::replace(quoted, '\n', ' ');
  return isPlain ? word : quoted;
}

} // namespace plumb::internal
