#include "driver/logs.h"

#include <llvm/ADT/StringExtras.h>

#include <array>

namespace plumb::internal {
namespace {

using llvm::StringRef;

size_t firstDumpIn(StringRef log) {
  return std::min(log.find(mlirDumpHeading), log.find("Lowering after "));
}

std::string withoutControls(StringRef text) {
  std::string plain;
  while (!text.empty()) {
    StringRef run = text.take_until([](char c) { return c == '\x1b' || c == '\r'; });
    plain += run;
    text = text.drop_front(run.size());
    if (text.consume_front("\x1b[") || text.consume_front("\x1b("))
      text = text.drop_while([](char c) { return c >= ' ' && c < '@'; });
    text = text.substr(1);
  }
  return plain;
}

/// The rest of a line that starts like `sample`, but for its numbers and their padding.
std::optional<StringRef> after(StringRef sample, StringRef line) {
  auto skipsNumber = [](StringRef& text) {
    StringRef digits = text.ltrim(' ');
    if (digits.empty() || !llvm::isDigit(digits[0])) return false;
    text = digits.drop_while(llvm::isDigit);
    return true;
  };
  while (!sample.empty() && !(line.empty() && sample.trim().empty())) {
    if (skipsNumber(sample)) {
      if (!skipsNumber(line)) return std::nullopt;
    } else if (line.consume_front(sample.take_front())) {
      sample = sample.drop_front();
    } else {
      return std::nullopt;
    }
  }
  return line;
}

bool tellsOfCrash(StringRef line) {
  constexpr std::array marks{"PLEASE submit a bug report",
                             "Stack dump",
                             ": Assertion `",
                             ": Assertion '",
                             "Assertion failed",
                             "UNREACHABLE executed",
                             "LLVM ERROR: ",
                             "terminate called",
                             "terminating due to uncaught",
                             "Sanitizer: ",
                             "Internal Error",
                             "Internal error",
                             "Segmentation fault",
                             "Illegal instruction",
                             "Floating point exception",
                             "Bus error",
                             "Aborted",
                             "Killed",
                             "(core dumped)"};
  // A program's own names and strings may say anything.
  if (line.starts_with(" ") || line.starts_with(mlirDumpHeading) || line.ends_with("{") ||
      llvm::any_of(std::array{"let ", "assert(", "func.", "llvm.", "#", "}", "\"", "@"},
                   [&](StringRef start) { return line.starts_with(start); }))
    return false;
  return llvm::any_of(marks, [&](StringRef mark) {
    size_t at = line.find(mark);
    auto isInName = [&](size_t i) {
      return i < line.size() && (llvm::isAlnum(line[i]) || line[i] == '_');
    };
    return at != StringRef::npos &&
           (mark.contains(' ') || (!isInName(at - 1) && !isInName(at + mark.size())));
  });
}

} // namespace

std::string plainLog(std::string_view log) {
  std::string text = withoutControls(log);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  size_t heading = firstDumpIn(text);
  if (heading == StringRef::npos) return text;
  StringRef stamp = StringRef(text).slice(StringRef(text).rfind('\n', heading) + 1, heading);
  StringRef nextLine = StringRef(text).substr(heading).split('\n').second.split('\n').first;
  if (stamp.empty() || !after(stamp, nextLine)) return text;
  return llvm::join(
      llvm::map_range(llvm::split(text, '\n'),
                      [&](StringRef line) { return after(stamp, line).value_or(line); }),
      "\n");
}

std::string crashIn(std::string_view log) {
  constexpr size_t mostLines = 8;
  std::vector<StringRef> lines;
  size_t start = firstDumpIn(log);
  for (StringRef line :
       llvm::split(StringRef(log).substr(start == StringRef::npos ? 0 : start), '\n'))
    if (lines.empty() ? tellsOfCrash(line) : lines.size() < mostLines) lines.push_back(line);
  return llvm::join(lines, "\n");
}

} // namespace plumb::internal
