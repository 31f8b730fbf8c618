#pragma once

#include "driver/sources.h"
#include "gui/model/text_buffer.h"

namespace plumb::internal {

/// A file in the editor. Text that is not saved is also kept in a draft, which outlives a crash.
class Document {
public:
  /// `file` is empty for a text that has no file.
  Document(Source source, std::string file);
  /// If one was left.
  void takeUpDraft();

  [[nodiscard]] Source source() const { return {saved.file, buffer.text(), saved.language}; }
  [[nodiscard]] const std::string& name() const { return saved.file; }
  [[nodiscard]] const FrontEnd* language() const { return saved.language; }
  [[nodiscard]] bool isUnsaved() const { return isGone || buffer.text() != saved.text; }

  /// Looks at the file again. It is taken over unless there is unsaved text.
  void refresh();
  void takeOutsideText();
  void keepOwnText();
  /// Throws UserError, also if the file has changed outside and the user has not chosen.
  void save();
  void saveAs(const std::string& newPath);
  /// Gives up what is not saved.
  void discard();
  void keepDraft();

  std::string path;
  TextBuffer buffer;
  /// Set while the file has changed outside, and there is unsaved text too.
  std::optional<std::string> outsideText;
  bool isFromDraft = false;

private:
  [[nodiscard]] std::string draftPath() const;
  void discardDraft();

  /// Another window may have the same file open, and a draft of its own.
  bool ownsDraft = false;
  /// Whether the file has been removed, so that the editor has the only copy.
  bool isGone = false;
  /// As the file was when it was last read or written.
  Source saved;
};

} // namespace plumb::internal
