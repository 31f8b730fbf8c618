#include "gui/model/document.h"

#include "driver/files.h"
#include "ir/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

namespace plumb::internal {
namespace {

/// Drafts that are already saved are found by it, so it may not change.
std::string draftKeyOf(llvm::StringRef text) {
  return llvm::utohexstr(llvm::xxh3_64bits(text), true);
}

} // namespace

Document::Document(Source source, std::string file)
    : path(std::move(file)), buffer(source.text), saved(std::move(source)) {
  buffer.comment = saved.language->syntax.comment;
}

void Document::takeUpDraft() {
  if (!fileExists(draftPath())) return;
  std::string draft = readFile(draftPath(), limits::reportBytes);
  auto [basis, text] = llvm::StringRef(draft).split('\n');
  buffer.replaceAll(text.str());
  ownsDraft = true;
  isFromDraft = isUnsaved() && basis == draftKeyOf(saved.text);
  // The file has moved on since, so the user must choose.
  if (isUnsaved() && !isFromDraft) outsideText = std::exchange(saved.text, "");
}

std::string Document::draftPath() const {
  llvm::SmallString<128> home;
  llvm::sys::path::home_directory(home);
  llvm::SmallString<128> real;
  // A text with no file is known by what it was.
  if (path.empty() || llvm::sys::fs::real_path(path, real)) real = path.empty() ? saved.text : path;
  return concat(
      llvm::sys::Process::GetEnv("XDG_STATE_HOME").value_or(home.str().str() + "/.local/state"),
      "/plumb/drafts/", draftKeyOf(real), '-',
      llvm::sys::path::filename(saved.file).take_back(64).str());
}

void Document::keepDraft() {
  if (!isUnsaved()) return discardDraft();
  makeDirectory(llvm::sys::path::parent_path(draftPath()).str());
  writeFile(draftPath(), draftKeyOf(saved.text) + '\n' + buffer.text());
  ownsDraft = true;
}

void Document::discardDraft() {
  if (std::exchange(ownsDraft, false)) std::ignore = llvm::sys::fs::remove(draftPath());
}

void Document::discard() {
  takeOutsideText();
  discardDraft();
  isGone = false;
}

void Document::refresh() {
  isGone = !path.empty() && !fileExists(path);
  if (path.empty() || !llvm::sys::fs::is_regular_file(path)) return;
  std::string text = readFile(path, limits::irBytes);
  outsideText.reset();
  if (text == saved.text) return;
  outsideText = text;
  if (!isUnsaved() || text == buffer.text()) takeOutsideText();
}

void Document::takeOutsideText() {
  keepOwnText();
  buffer.replaceAll(saved.text);
}

void Document::keepOwnText() { saved.text = std::exchange(outsideText, {}).value_or(saved.text); }

void Document::saveAs(const std::string& newPath) {
  if (newPath.empty() || newPath == "-" || fileExists(newPath))
    throw UserError({newPath}, "give the name of a file that does not exist yet");
  writeFile(newPath, buffer.text());
  discardDraft();
  path = saved.file = newPath;
  saved.text = buffer.text();
}

void Document::save() {
  if (path.empty())
    throw UserError({saved.file}, "it has no file yet; name one in the editor, beside 'Save as'");
  refresh();
  if (outsideText)
    throw UserError({saved.file}, "it has changed outside; choose which text to keep");
  writeFile(path, buffer.text());
  saved.text = buffer.text();
  isFromDraft = isGone = false;
  discardDraft();
}

} // namespace plumb::internal
