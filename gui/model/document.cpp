#include "gui/model/document.h"

#include "driver/files.h"
#include "ir/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

namespace plumb::internal {

Document::Document(Source source, std::string file)
    : path(std::move(file)), buffer(source.text), saved(std::move(source)) {
  buffer.comment = saved.language == Source::Mlir || saved.language == Source::Log ? "//" : "#";
}

void Document::takeUpDraft() {
  if (!fileExists(draftPath())) return;
  buffer.replaceAll(readFile(draftPath(), limits::irBytes));
  isFromDraft = isUnsaved();
}

std::string Document::draftPath() const {
  llvm::SmallString<128> home;
  llvm::sys::path::home_directory(home);
  llvm::SmallString<128> real;
  // A text with no file is known by what it was.
  if (path.empty() || llvm::sys::fs::real_path(path, real)) real = path.empty() ? saved.text : path;
  return concat(
      llvm::sys::Process::GetEnv("XDG_STATE_HOME").value_or(home.str().str() + "/.local/state"),
      "/plumb/drafts/", llvm::utohexstr(llvm::xxh3_64bits(real.str()), true), '-',
      llvm::sys::path::filename(saved.file).take_back(64).str());
}

void Document::keepDraft() const {
  if (!isUnsaved()) return discardDraft();
  makeDirectory(llvm::sys::path::parent_path(draftPath()).str());
  writeFile(draftPath(), buffer.text());
}

void Document::discardDraft() const { std::ignore = llvm::sys::fs::remove(draftPath()); }

void Document::refresh() {
  // An editor may have removed it, on the way to writing it again.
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
  isFromDraft = false;
  discardDraft();
}

} // namespace plumb::internal
