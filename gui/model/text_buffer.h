#pragma once

#include <functional>
#include <string>
#include <vector>

namespace plumb::internal {

/// A key that was pressed, like `Ctrl+Shift+Left`; or, if `isText`, what was typed.
struct KeyPress {
  std::string name;
  bool isText = false;
};

struct Clipboard {
  std::function<std::string()> get;
  std::function<void(const std::string&)> set;
};

/// Text with a cursor, a selection and undo. It changes no byte that it is not told to.
class TextBuffer {
public:
  explicit TextBuffer(std::string text = "");

  [[nodiscard]] const std::string& text() const { return content; }
  /// It grows with every change.
  [[nodiscard]] size_t version() const { return changes; }
  [[nodiscard]] size_t lineCount() const { return starts.size(); }
  /// Without its ending.
  [[nodiscard]] std::string_view line(size_t number) const;
  [[nodiscard]] size_t startOf(size_t line) const { return starts[line]; }
  [[nodiscard]] size_t lineAt(size_t offset) const;
  [[nodiscard]] size_t columnAt(size_t offset) const;
  /// In the line with this number; or the nearest place that exists.
  [[nodiscard]] size_t offsetAt(long number, long column) const;

  void moveTo(size_t offset, bool selects);
  void selectWord();
  /// As one change, which can be undone.
  void replaceAll(const std::string& text);
  /// False if the key means nothing here.
  bool press(const KeyPress& key, const Clipboard& clipboard);

  /// The selection lies between them.
  size_t cursor = 0, anchor = 0;
  /// What starts a comment.
  std::string comment = "#";

private:
  struct Edit {
    size_t at = 0;
    std::string removed, inserted;
  };

  bool move(std::string_view key, bool selects);
  [[nodiscard]] size_t beside(size_t offset, int direction, bool byWord) const;
  void insert(const std::string& text, bool isTyping = false);
  void apply(const Edit& edit);
  void revert(std::vector<Edit>& from, std::vector<Edit>& to);
  void toggleComment();
  void findLines();

  std::string content;
  std::vector<size_t> starts;
  std::vector<Edit> done, undone;
  size_t changes = 0;
  /// Where moving up and down tries to stay.
  long wantedColumn = -1;
};

} // namespace plumb::internal
