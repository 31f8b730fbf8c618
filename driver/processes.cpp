#include "driver/processes.h"

#include "driver/files.h"
#include "driver/terminal.h"
#include "ir/error.h"
#include "ir/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <chrono>
#include <cmath>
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

/// The files that stand for a child's input, output and errors.
struct Streams {
  explicit Streams(const std::string& input) { writeFile(paths[0], input); }
  TemporaryFolder folder;
  std::array<std::string, 3> paths{folder.path + "/input", folder.path + "/output",
                                   folder.path + "/errors"};
};

/// As `fork`, for a child that has `streams` and dies with this thread, which LLVM cannot arrange.
pid_t startChild(pid_t (*fork)(), const Streams& streams) {
  pid_t parent = getpid();
  pid_t child = fork();
  // A group of its own, so that what it starts is stopped with it. Either side may come first.
  if (child >= 0) setpgid(child, child);
  if (child != 0) return child;
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int stream = 0; stream < 3; ++stream)
    dup2(open(streams.paths[stream].c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR),
         stream);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  return 0;
}

pid_t start(const std::string& program, const std::vector<std::string>& command,
            const std::vector<std::string>& settings, const Streams& streams) {
  std::vector<char*> arguments = pointersTo(command);
  arguments.push_back(nullptr);
  std::vector<char*> environment = pointersTo(settings);
  for (char** old = environ; *old != nullptr; ++old)
    if (llvm::none_of(settings, [&](llvm::StringRef setting) {
          return setting.split('=').first == llvm::StringRef(*old).split('=').first;
        }))
      environment.push_back(*old);
  environment.push_back(nullptr);

  if (pid_t child = startChild(_Fork, streams); child != 0) return child;
  execve(program.c_str(), arguments.data(), environment.data());
  _exit(EXIT_FAILURE);
}

ProcessResult waitFor(pid_t child, const Streams& streams, double seconds,
                      const std::atomic<bool>* cancelled) {
  auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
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
  std::string failure =
      hung ? concat("hung: it was stopped after ", std::round(seconds * 10) / 10, " s")
      : WIFSIGNALED(status) ? concat("crashed with signal ", WTERMSIG(status))
      : status != 0         ? "failed"
                            : "";
  return {failure, readFile(streams.paths[1], limits::irBytes),
          readFile(streams.paths[2], limits::irBytes), hung};
}

void killGroup(pid_t child) {
  if (child > 0) kill(-child, SIGKILL);
}

/// Nothing of the parent's, such as its temporary folders, is cleaned up on the way out.
[[noreturn]] void exitAfter(const std::function<std::string()>& work) noexcept {
  llvm::raw_fd_ostream(STDOUT_FILENO, false) << work();
  _exit(EXIT_SUCCESS);
}

} // namespace

ProcessResult runProcess(const std::vector<std::string>& command, const std::string& input,
                         double seconds, const std::atomic<bool>* cancelled,
                         const std::vector<std::string>& settings) {
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(command[0]);
  if (!program || !llvm::sys::fs::can_execute(*program))
    throw UserError({}, concat("there is no program '", command[0], "'"));
  Streams streams(input);
  pid_t child = -1;
  OnInterrupt stopping([&] { child = start(*program, command, settings, streams); },
                       [&] { killGroup(child); });
  if (child < 0)
    throw UserError({}, concat("cannot run ", command[0], ": ", llvm::sys::StrError()));
  return waitFor(child, streams, seconds, cancelled);
}

ProcessResult runForked(const std::function<std::string()>& work, double seconds) {
  Streams streams("");
  pid_t child = -1;
  OnInterrupt stopping([&] { child = startChild(fork, streams); }, [&] { killGroup(child); });
  if (child < 0) throw UserError({}, concat("cannot start a process: ", llvm::sys::StrError()));
  if (child == 0) exitAfter(work);
  return waitFor(child, streams, seconds, nullptr);
}

std::string companionProgram(const std::string& name) {
  return concat(
      llvm::sys::path::parent_path(llvm::sys::fs::getMainExecutable("plumb", nullptr)).str(), '/',
      name);
}

std::string shellWord(const std::string& word) {
  bool isPlain = !word.empty() && std::ranges::all_of(word, [](char c) {
    return llvm::isAlnum(c) || llvm::StringRef("_-./=,+").contains(c);
  });
  if (isPlain) return word;
  if (plainLine(word) == word) return "'" + llvm::join(llvm::split(word, '\''), "'\\''") + "'";
  // It has to survive a terminal, a comment and XML, in any shell.
  std::string format;
  llvm::raw_string_ostream stream(format);
  for (unsigned char c : word)
    if (llvm::isAlnum(char(c)) || c == '.' || c == '/')
      stream << c;
    else
      stream << llvm::format("\\%03o", c);
  return concat("\"$(printf '", format, "')\"");
}

std::string shellPath(const std::string& path) {
  return shellWord(path.starts_with('-') ? "./" + path : path);
}

} // namespace plumb::internal
