#include "gui/model/file_watch.h"

#include <algorithm>
#include <array>
#include <climits>
#include <filesystem>

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

namespace plumb::internal {

FileWatch::FileWatch(const std::vector<std::string>& paths, std::function<void()> wake)
    : events(inotify_init1(IN_CLOEXEC)), stop(eventfd(0, EFD_CLOEXEC)) {
  std::vector<std::string> names;
  for (const std::string& path : paths) {
    std::error_code error;
    std::filesystem::path real = std::filesystem::canonical(path, error);
    // Many editors save by putting another file in its place, which only the folder sees.
    if (!error &&
        inotify_add_watch(events, real.parent_path().c_str(), IN_CLOSE_WRITE | IN_MOVED_TO) >= 0)
      names.push_back(real.filename());
  }
  if (!names.empty() && stop >= 0)
    listener = std::thread([this, names, wake = std::move(wake)] { listen(names, wake); });
}

FileWatch::~FileWatch() {
  eventfd_write(stop, 1);
  if (listener.joinable()) listener.join();
  close(stop);
  close(events);
}

void FileWatch::listen(const std::vector<std::string>& names, const std::function<void()>& wake) {
  alignas(inotify_event) std::array<char, 16 * (sizeof(inotify_event) + NAME_MAX + 1)> bytes{};
  for (std::array<pollfd, 2> ready{{{events, POLLIN, 0}, {stop, POLLIN, 0}}};
       ready[1].revents == 0;) {
    if (poll(ready.data(), ready.size(), -1) <= 0 || ready[0].revents == 0) continue;
    ssize_t size = read(events, bytes.data(), bytes.size());
    for (ssize_t at = 0; at < size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(&bytes[at]);
      at += ssize_t(sizeof(inotify_event) + event->len);
      if (event->len == 0 || std::ranges::count(names, std::string(event->name)) == 0) continue;
      hasChanged = true;
      wake();
    }
  }
}

} // namespace plumb::internal
