#include "driver/terminal.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>
#include <llvm/Support/raw_ostream.h>

namespace plumb::internal {
namespace {

std::string escapedExcept(llvm::StringRef kept, llvm::StringRef text) {
  std::string plain;
  while (!text.empty()) {
    const llvm::UTF8* next = text.bytes_begin();
    llvm::UTF32 code = 0;
    bool isShown = llvm::convertUTF8Sequence(&next, text.bytes_end(), &code,
                                             llvm::strictConversion) == llvm::conversionOK &&
                   (llvm::sys::unicode::isPrintable(int(code)) || kept.contains(text[0]));
    llvm::StringRef taken = text.take_front(isShown ? next - text.bytes_begin() : 1);
    plain += isShown ? taken.str() : "\\x" + llvm::toHex(taken, true);
    text = text.drop_front(taken.size());
  }
  return plain;
}

} // namespace

std::string plainText(std::string_view text) { return escapedExcept("\t\n", text); }

std::string plainLine(std::string_view text) { return escapedExcept("", text); }

std::string markupText(std::string_view text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(plainText(text), stream);
  return escaped;
}

void printError(std::string_view message) {
  llvm::errs() << plainText(llvm::StringRef(message).rtrim()) + "\n";
}

} // namespace plumb::internal
