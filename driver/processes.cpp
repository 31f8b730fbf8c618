#include "driver/processes.h"

#include "driver/files.h"
#include "ir/error.h"
#include "ir/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <chrono>
#include <csignal>
#include <thread>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace plumb::internal {

namespace {

std::vector<char*> pointersTo(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  return pointers;
}

/// LLVM's own way cannot make a child die with its parent.
pid_t start(const std::string& program, const std::vector<std::string>& command,
            const std::vector<std::string>& settings, const std::array<std::string, 3>& streams) {
  std::vector<char*> arguments = pointersTo(command);
  arguments.push_back(nullptr);
  std::vector<char*> environment = pointersTo(settings);
  for (char** old = environ; *old != nullptr; ++old)
    if (llvm::none_of(settings, [&](llvm::StringRef setting) {
          return setting.split('=').first == llvm::StringRef(*old).split('=').first;
        }))
      environment.push_back(*old);
  environment.push_back(nullptr);

  pid_t parent = getpid();
  pid_t child = _Fork();
  // A group of its own, so that what it starts is stopped with it. Either side may come first.
  if (child >= 0) setpgid(child, child);
  if (child != 0) return child;
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int stream = 0; stream < 3; ++stream)
    dup2(open(streams[stream].c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR), stream);
  if (getppid() == parent) execve(program.c_str(), arguments.data(), environment.data());
  _exit(EXIT_FAILURE);
}

} // namespace

ProcessResult runProcess(const std::vector<std::string>& command, const std::string& input,
                         unsigned seconds, const std::atomic<bool>* cancelled,
                         const std::vector<std::string>& settings) {
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(command[0]);
  if (!program || !llvm::sys::fs::can_execute(*program))
    throw UserError({}, concat("there is no program '", command[0], "'"));
  TemporaryFolder folder;
  std::array streams{folder.path + "/input", folder.path + "/output", folder.path + "/errors"};
  writeFile(streams[0], input);

  pid_t child = -1;
  OnInterrupt stopping([&] { child = start(*program, command, settings, streams); },
                       [&] {
                         if (child > 0) kill(-child, SIGKILL);
                       });
  if (child < 0)
    throw UserError({}, concat("cannot run ", command[0], ": ", llvm::sys::StrError()));
  auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(seconds);
  // Waking often would slow a long-running child on the same core.
  constexpr std::chrono::microseconds longestPause(30'000);
  std::chrono::microseconds pause(500);
  int status = 0;
  bool hung = false;
  while (waitpid(child, &status, hung || seconds == 0 ? 0 : WNOHANG) == 0) {
    hung = std::chrono::steady_clock::now() >= deadline || (cancelled != nullptr && *cancelled);
    if (hung)
      kill(-child, SIGKILL);
    else
      std::this_thread::sleep_for(pause = std::min(pause * 17 / 16, longestPause));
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
