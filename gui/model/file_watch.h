#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <thread>
#include <vector>

namespace plumb::internal {

/// Notices that files were written or replaced, and takes no time until then.
class FileWatch {
public:
  /// `wake` is called from another thread.
  FileWatch(const std::vector<std::string>& paths, std::function<void()> wake);
  FileWatch(const FileWatch&) = delete;
  FileWatch& operator=(const FileWatch&) = delete;
  ~FileWatch();

  /// Whether any was, since the last call.
  bool takeChange() { return hasChanged.exchange(false); }

private:
  void listen(const std::vector<std::string>& names, const std::function<void()>& wake);

  int events, stop;
  std::atomic<bool> hasChanged = false;
  std::thread listener;
};

} // namespace plumb::internal
