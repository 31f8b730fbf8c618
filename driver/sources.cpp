#include "driver/sources.h"

#include "driver/files.h"
#include "driver/source_text.h"
#include "ir/limits.h"
#include "ir/text/text.h"
#include "ir/walk.h"
#include "ir/well_formed.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FileSystem.h>

namespace plumb::internal {

std::string_view afterHeader(std::string_view text) {
  llvm::StringRef rest = text;
  rest.consume_front("\xEF\xBB\xBF");
  for (rest = rest.ltrim(); rest.starts_with("#");) rest = rest.split('\n').second.ltrim();
  return text.substr(text.size() - rest.size());
}

Source Source::read(const std::string& path) {
  for (const FrontEnd* language : frontEnds())
    if (language->readFolder != nullptr && llvm::sys::fs::is_directory(path))
      if (std::optional<std::string> text = language->readFolder(path))
        return of(path, std::move(*text));
  return of(path, readFile(path, limits::irBytes));
}

Source Source::of(const std::string& path, std::string text) {
  for (const FrontEnd* language : frontEnds())
    if (language->decode != nullptr)
      if (std::optional<std::string> decoded = language->decode(displayName(path), text)) {
        requireAtMost(language->mostBytes, path, *decoded);
        return {displayName(path), std::move(*decoded), language};
      }
  Source source{displayName(path), asUtf8(path, std::move(text))};
  source.language = &frontEndFor(path, source.text);
  if (source.language->clean != nullptr) {
    source.text = source.language->clean(source.text);
    source.language = &frontEndFor(path, source.text);
  }
  requireAtMost(source.language->mostBytes, path, source.text);
  return source;
}

Pipeline Source::pipeline() const {
  if (!language->takes(FrontEnd::Lowering))
    throw UserError(
        {file},
        "this command takes a .plumb pipeline; 'plumb equiv' compares two .pir or .mlir files");
  return parsePipeline(text, file);
}

Function Source::wellFormedFunction() const {
  std::vector<int> lines;
  Function function = parseFunction(text, file, &lines);
  std::optional<Malformation> fault = findMalformation(function);
  if (!fault) return function;
  Location where{file, 0, 1};
  size_t count = 0;
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    if (&stmt == fault->stmt) where.line = lines.at(count);
    ++count;
  });
  throw UserError(where, fault->message);
}

} // namespace plumb::internal
