#include "driver/sources.h"

#include "driver/files.h"
#include "ir/limits.h"
#include "ir/text/text.h"
#include "ir/walk.h"
#include "ir/well_formed.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ConvertUTF.h>

namespace plumb::internal {
namespace {

/// Windows' shell saves a program's output as UTF-16.
std::string asUtf8(const std::string& path, std::string text) {
  llvm::ArrayRef<char> bytes(text.data(), text.size() / 2 * 2);
  if (std::string decoded;
      llvm::hasUTF16ByteOrderMark(bytes) && llvm::convertUTF16ToUTF8String(bytes, decoded))
    return decoded;
  if (llvm::StringRef(text).take_front(4).contains('\0'))
    throw UserError({displayName(path)}, "it is not UTF-8 text, nor valid UTF-16 with a byte-order "
                                         "mark; save it as UTF-8");
  return text;
}

} // namespace

std::string_view afterHeader(std::string_view whole) {
  llvm::StringRef text = whole;
  text.consume_front("\xEF\xBB\xBF");
  for (text = text.ltrim(); text.starts_with("#");) text = text.split('\n').second.ltrim();
  return text;
}

Source Source::read(const std::string& path) { return of(path, readFile(path, limits::irBytes)); }

Source Source::of(const std::string& path, std::string text) {
  Source source{displayName(path), asUtf8(path, std::move(text))};
  source.language = &frontEndFor(path, source.text);
  if (source.language->clean != nullptr) {
    source.text = source.language->clean(source.text);
    source.language = &frontEndFor(path, source.text);
  }
  if (int64_t limit = source.language->mostBytes; std::ssize(source.text) > limit)
    throw UserError({source.file}, concat("it is larger than the limit of ", limit >> 20, " MiB"));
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
