#include "driver/interrupts.h"

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>

namespace plumb::internal {
namespace {

struct PendingCleanups {
  std::mutex mutex;
  std::list<std::function<void()>> cleanups;
};

/// Never destroyed, since a signal may come while the process exits.
PendingCleanups& pending() {
  static auto* all = new PendingCleanups;
  return *all;
}

void cleanUp() {
  // It stays locked, so that nothing more is started.
  pending().mutex.lock();
  for (const std::function<void()>& cleanup : pending().cleanups) cleanup();
}

void endAtSignal(sigset_t signals) {
  int received = 0;
  sigwait(&signals, &received);
  cleanUp();
  std::ignore = std::signal(received, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::ignore = std::raise(received);
}

} // namespace

void cleanUpOnInterrupt() {
  sigset_t signals;
  sigemptyset(&signals);
  for (int signal : {SIGINT, SIGTERM, SIGHUP})
    if (struct sigaction action{};
        sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(endAtSignal, signals).detach();
}

void exitAtOnce(int status) {
  cleanUp();
  std::_Exit(status);
}

OnInterrupt::OnInterrupt(const std::function<void()>& start, std::function<void()> cleanup) {
  std::scoped_lock lock(pending().mutex);
  start();
  place = pending().cleanups.insert(pending().cleanups.begin(), std::move(cleanup));
}

OnInterrupt::~OnInterrupt() {
  std::scoped_lock lock(pending().mutex);
  pending().cleanups.erase(place);
}

} // namespace plumb::internal
