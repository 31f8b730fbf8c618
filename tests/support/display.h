#pragma once

#include <string>
#include <vector>

namespace plumb::test {

/// A program that runs until this ends.
class Background {
public:
  explicit Background(std::vector<std::string> command);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background();

  [[nodiscard]] bool isRunning();
  /// The first line that it prints. It waits for that.
  [[nodiscard]] std::string firstLine() const;

  int pid = 0;

private:
  int output = -1;
};

/// An X server with no screen, which DISPLAY names for as long as it lasts.
class VirtualDisplay {
public:
  explicit VirtualDisplay(const std::string& size);
  VirtualDisplay(const VirtualDisplay&) = delete;
  VirtualDisplay& operator=(const VirtualDisplay&) = delete;
  ~VirtualDisplay();

private:
  Background server;
};

} // namespace plumb::test
