#include "gui/model/text_buffer.h"

#include "gui/model/tokens.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace plumb::internal {
namespace {

constexpr long linesInAPage = 24;

bool isInWord(char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); }

} // namespace

TextBuffer::TextBuffer(std::string text) : content(std::move(text)) { findLines(); }

void TextBuffer::findLines() {
  starts = {content.starts_with("\xEF\xBB\xBF") ? size_t{3} : 0};
  for (size_t at = 0; (at = content.find('\n', at)) != std::string::npos;) starts.push_back(++at);
  cursor = anchor = std::clamp(cursor, starts[0], content.size());
}

std::string_view TextBuffer::line(size_t number) const {
  llvm::StringRef text = llvm::StringRef(content).slice(
      starts[number], number + 1 < starts.size() ? starts[number + 1] - 1 : content.size());
  text.consume_back("\r");
  return {text.data(), text.size()};
}

size_t TextBuffer::lineAt(size_t offset) const {
  return std::max<size_t>(std::ranges::upper_bound(starts, offset) - starts.begin(), 1) - 1;
}

size_t TextBuffer::columnAt(size_t offset) const {
  return columnsIn(line(lineAt(offset)).substr(0, offset - starts[lineAt(offset)]));
}

size_t TextBuffer::offsetAt(long number, long column) const {
  number = std::clamp(number, 0L, std::ssize(starts) - 1);
  return starts[number] + byteAtColumn(line(number), std::max(column, 0L));
}

size_t TextBuffer::beside(size_t offset, int direction, bool byWord) const {
  auto number = long(lineAt(offset));
  size_t next = offsetAt(number, long(columnAt(offset)) + direction);
  if (next == offset)
    return number + direction < 0 || number + direction == std::ssize(starts)
               ? offset
               : offsetAt(number + direction, direction < 0 ? LONG_MAX : 0);
  while (byWord && next > starts[0] && next < content.size() &&
         isInWord(content[direction < 0 ? next - 1 : next]))
    next += direction;
  return next;
}

void TextBuffer::moveTo(size_t offset, bool selects) {
  cursor = offset;
  if (!selects) anchor = offset;
  wantedColumn = -1;
}

void TextBuffer::selectWord() {
  while (anchor > starts[0] && isInWord(content[anchor - 1])) --anchor;
  while (cursor < content.size() && isInWord(content[cursor])) ++cursor;
}

bool TextBuffer::move(std::string_view key, bool selects) {
  auto number = long(lineAt(cursor));
  long column = wantedColumn >= 0 ? wantedColumn : long(columnAt(cursor));
  long lines = key == "Up"         ? -1
               : key == "Down"     ? 1
               : key == "PageUp"   ? -linesInAPage
               : key == "PageDown" ? linesInAPage
                                   : 0;
  int direction = key.ends_with("Left") ? -1 : key.ends_with("Right") ? 1 : 0;
  if (lines != 0) {
    moveTo(offsetAt(number + lines, column), selects);
    wantedColumn = column;
  } else if (direction != 0 && cursor != anchor && !selects) {
    moveTo(direction < 0 ? std::min(cursor, anchor) : std::max(cursor, anchor), false);
  } else if (direction != 0) {
    moveTo(beside(cursor, direction, key.starts_with("Ctrl+")), selects);
  } else if (key.ends_with("Home") || key.ends_with("End")) {
    long far = key.ends_with("End") ? LONG_MAX : 0;
    moveTo(offsetAt(key.starts_with("Ctrl+") ? far : number, far), selects);
  } else {
    return false;
  }
  return true;
}

void TextBuffer::apply(const Edit& edit) {
  content.replace(edit.at, edit.removed.size(), edit.inserted);
  moveTo(edit.at + edit.inserted.size(), false);
  findLines();
  ++changes;
}

void TextBuffer::insert(const std::string& text, bool isTyping) {
  auto [from, to] = std::minmax({cursor, anchor});
  Edit edit{from, content.substr(from, to - from), text};
  if (edit.removed == edit.inserted) return moveTo(to, false);
  apply(edit);
  undone.clear();
  // A word that is typed is undone at once.
  if (isTyping && isInWord(text[0]) && edit.removed.empty() && !done.empty() &&
      !done.back().inserted.empty() && isInWord(done.back().inserted.back()) &&
      done.back().at + done.back().inserted.size() == from)
    done.back().inserted += text;
  else
    done.push_back(std::move(edit));
}

void TextBuffer::revert(std::vector<Edit>& from, std::vector<Edit>& to) {
  if (from.empty()) return;
  apply(to.emplace_back(Edit{from.back().at, from.back().inserted, from.back().removed}));
  from.pop_back();
}

void TextBuffer::replaceAll(const std::string& text) {
  auto number = long(lineAt(cursor));
  auto column = long(columnAt(cursor));
  anchor = 0;
  cursor = content.size();
  insert(text);
  moveTo(offsetAt(number, column), false);
}

void TextBuffer::toggleComment() {
  auto [from, to] = std::minmax({cursor, anchor});
  size_t first = lineAt(from);
  size_t last = lineAt(to > from ? to - 1 : to);
  bool removes = llvm::StringRef(line(first)).ltrim().starts_with(comment);
  std::string text;
  for (size_t number = first; number <= last; ++number) {
    llvm::StringRef whole = llvm::StringRef(content).slice(
        starts[number], number < last ? starts[number + 1] : starts[number] + line(number).size());
    llvm::StringRef rest = whole.ltrim(" \t");
    text += whole.drop_back(rest.size());
    if (!removes) text += comment + " ";
    if (removes && rest.consume_front(comment)) rest.consume_front(" ");
    text += rest;
  }
  anchor = starts[first];
  cursor = starts[last] + line(last).size();
  insert(text);
}

bool TextBuffer::press(const KeyPress& key, const Clipboard& clipboard) {
  const std::string& name = key.name;
  size_t shift = name.find("Shift+");
  if (key.isText) {
    insert(name, true);
  } else if (name == "Enter") {
    std::string_view current = line(lineAt(cursor));
    insert((content.find("\r\n") != std::string::npos ? "\r\n" : "\n") +
           std::string(
               current.substr(0, std::min(current.find_first_not_of(" \t"), columnAt(cursor)))));
  } else if (name == "Tab") {
    insert("  ");
  } else if (name.ends_with("Backspace") || name.ends_with("Delete")) {
    if (cursor == anchor)
      cursor = beside(cursor, name.ends_with("Delete") ? 1 : -1, name.starts_with("Ctrl+"));
    insert("");
  } else if (name == "Ctrl+A") {
    anchor = starts[0];
    cursor = content.size();
  } else if (name == "Ctrl+C" || name == "Ctrl+X") {
    if (cursor != anchor)
      clipboard.set(
          llvm::StringRef(content).slice(std::min(cursor, anchor), std::max(cursor, anchor)).str());
    if (name == "Ctrl+X") insert("");
  } else if (name == "Ctrl+V") {
    insert(clipboard.get());
  } else if (name == "Ctrl+Z") {
    revert(done, undone);
  } else if (name == "Ctrl+Y" || name == "Ctrl+Shift+Z") {
    revert(undone, done);
  } else if (name == "Ctrl+/") {
    toggleComment();
  } else {
    return shift == std::string::npos ? move(name, false)
                                      : move(name.substr(0, shift) + name.substr(shift + 6), true);
  }
  return true;
}

} // namespace plumb::internal
