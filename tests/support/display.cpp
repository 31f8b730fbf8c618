#include "tests/support/display.h"

#include <array>
#include <csignal>
#include <stdexcept>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace plumb::test {

Background::Background(std::vector<std::string> command) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  std::array<int, 2> ends{};
  pid = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (pid < 0) throw std::runtime_error("cannot start " + command[0]);
  if (pid == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(ends[1], STDOUT_FILENO);
    execvp(words[0], words.data());
    _exit(127);
  }
  close(ends[1]);
  output = ends[0];
}

Background::~Background() {
  if (isRunning() && kill(pid, SIGTERM) == 0) waitpid(pid, nullptr, 0);
  close(output);
}

bool Background::isRunning() {
  if (pid != 0 && waitpid(pid, nullptr, WNOHANG) != 0) pid = 0;
  return pid != 0;
}

std::string Background::firstLine() const {
  std::string line;
  for (char c = 0; read(output, &c, 1) == 1 && c != '\n';) line += c;
  return line;
}

VirtualDisplay::VirtualDisplay(const std::string& size)
    : server({"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0",
              size + "x24"}) {
  std::string number = server.firstLine();
  if (number.empty()) throw std::runtime_error("Xvfb did not start");
  setenv("DISPLAY", (":" + number).c_str(), 1);
  unsetenv("WAYLAND_DISPLAY");
}

VirtualDisplay::~VirtualDisplay() { unsetenv("DISPLAY"); }

} // namespace plumb::test
