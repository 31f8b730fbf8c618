#pragma once

#include <sstream>
#include <string>

/// An ASCII log as it reaches a user.
namespace plumb::test {

/// With colours, and the time before each line.
inline std::string asInCi(const std::string& log) {
  std::istringstream lines(log);
  std::ostringstream text;
  int ticks = 95;
  for (std::string line; std::getline(lines, line);)
    text << "2031-02-03T04:05:06." << ++ticks << "Z \x1b[1;34m" << line << "\x1b[0m\r\n";
  return text.str();
}

inline std::string asUtf16(const std::string& log) {
  std::string text = "\xFF\xFE";
  for (char c : log) text += {c, '\0'};
  return text;
}

} // namespace plumb::test
