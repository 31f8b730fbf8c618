#define CATCH_CONFIG_RUNNER
#define CATCH_CONFIG_CONSOLE_WIDTH 400
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#include "tests/support/catch.h"

#include "ir/workers.h"

#include <llvm/Support/thread.h>

int main(int argc, char** argv) {
  int status = 1;
  llvm::thread(std::optional(plumb::internal::workerStackBytes()), [&] {
    status = Catch::Session().run(argc, argv);
  }).join();
  return status;
}
