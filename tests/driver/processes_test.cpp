#include "driver/files.h"
#include "driver/processes.h"
#include "tests/support/catch.h"

#include <csignal>

#include <unistd.h>

using namespace plumb::internal;

TEST_CASE("forked work gives its result, and changes nothing here") {
  TemporaryFolder folder;
  int changed = 0;
  ProcessResult run = runForked(
      [&] {
        writeFile(folder.path + "/note", "kept");
        return std::to_string(++changed);
      },
      0);
  CHECK(run.failure.empty());
  CHECK(run.output == "1");
  CHECK(changed == 0);
  CHECK(readFile(folder.path + "/note", 100) == "kept");
}

TEST_CASE("forked work that crashes or hangs ends only its own process") {
  CHECK(runForked([] { return std::to_string(std::raise(SIGKILL)); }, 0).failure ==
        "crashed with signal 9");
  CHECK(runForked([] { return std::to_string(pause()); }, 1).failure.starts_with("hung"));
}
