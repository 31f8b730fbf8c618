#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace plumb::internal {

/// Adds what a stream would print. Making a stream takes long, so text and integers go without.
template <class Part> void appendText(std::string& text, const Part& part) {
  if constexpr (std::is_convertible_v<const Part&, std::string_view>)
    text += std::string_view(part);
  else if constexpr (std::is_same_v<Part, char>)
    text += part;
  else if constexpr (std::is_integral_v<Part> && sizeof(Part) > 1)
    text += std::to_string(part);
  else
    text += (std::ostringstream() << part).str();
}

template <class... Parts> std::string concat(const Parts&... parts) {
  std::string text;
  (appendText(text, parts), ...);
  return text;
}

/// Joins `show(item)` for each item.
template <class Items, class Show>
std::string join(const Items& items, const char* separator, const Show& show) {
  std::string text;
  const char* next = "";
  for (const auto& item : items) {
    text += next;
    appendText(text, show(item));
    next = separator;
  }
  return text;
}

template <class Items> std::string join(const Items& items, const char* separator) {
  return join(items, separator, [](const auto& item) { return item; });
}

/// A place in a user's file. Line 0 stands for the file as a whole.
struct Location {
  std::string file;
  int line = 0;
  int column = 0;

  [[nodiscard]] std::string str() const {
    if (file.empty()) return "plumb";
    return line == 0 ? file : concat(file, ':', line, ':', column);
  }
};

/// Bad input or usage: the user can fix it.
class UserError : public std::runtime_error {
public:
  UserError(const Location& where, const std::string& cause)
      : std::runtime_error(where.str() + ": error: " + cause) {}
};

/// Valid input that a method cannot handle. The verifier turns it into `unknown`.
class Unsupported : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Past one of the limits in ir/limits.h. Whoever knows the place turns it into a UserError.
class LimitError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// An expression was built from operands that do not fit its operator.
class TypeError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace plumb::internal
