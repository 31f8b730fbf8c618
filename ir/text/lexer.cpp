#include "ir/text/lexer.h"

#include "ir/limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace plumb::internal {
namespace {

using llvm::StringRef;

size_t numberLength(StringRef rest, bool& isFloat) {
  if (rest.starts_with_insensitive("0x"))
    return 2 + rest.drop_front(2).take_while(llvm::isHexDigit).size();
  auto digitsFrom = [&](size_t at) {
    return at + rest.substr(at).take_while(llvm::isDigit).size();
  };
  size_t end = digitsFrom(0);
  size_t whole = end;
  if (rest.substr(end).starts_with(".")) end = digitsFrom(end + 1);
  if (rest.substr(end).starts_with_insensitive("e")) {
    size_t digits = end + 1 + (rest.substr(end + 1).find_first_of("+-") == 0 ? 1 : 0);
    if (digitsFrom(digits) > digits) end = digitsFrom(digits);
  }
  isFloat = end != whole;
  return end;
}

size_t symbolLength(StringRef rest) {
  if (rest.size() > 1 && llvm::is_contained({'=', '&', '|', '<', '>'}, rest[1]))
    for (StringRef pair :
         {"<=", ">=", "==", "!=", "&&", "||", "<<", ">>", "+=", "-=", "*=", "/=", "->"})
      if (rest.starts_with(pair)) return 2;
  return StringRef("()[]{},:.=+-*/%<>!~&|^?").contains(rest[0]) ? 1 : 0;
}

std::string describeCharacter(StringRef rest) {
  if (llvm::isPrint(rest[0])) return concat("character '", rest[0], "'");
  const auto* from = rest.bytes_begin();
  llvm::UTF32 point = 0;
  if (llvm::convertUTF8Sequence(&from, rest.bytes_end(), &point, llvm::strictConversion) ==
      llvm::conversionOK)
    return "character U+" + llvm::utohexstr(point, false, 4);
  return "byte 0x" + llvm::utohexstr(rest.bytes_begin()[0], false, 2);
}

/// UTF-8 without a byte-order mark, with `\n` for every kind of line ending.
std::string normalise(StringRef source, const std::string& file) {
  std::string utf8;
  llvm::ArrayRef<char> bytes(source.data(), source.size());
  if (llvm::hasUTF16ByteOrderMark(bytes)) {
    if (source.size() % 2 != 0 || !llvm::convertUTF16ToUTF8String(bytes, utf8))
      throw UserError({file, 1, 1}, "the file starts as UTF-16 but is not valid UTF-16");
    source = utf8;
  }
  source.consume_front("\xEF\xBB\xBF");
  if (!source.contains('\r') && !source.contains('\xC2')) return source.str();
  std::string text;
  for (size_t i = 0; i < source.size(); ++i) {
    if (source.substr(i).starts_with("\r\n")) continue;
    // A no-break space comes with text pasted from a web page.
    bool noBreakSpace = source.substr(i).starts_with("\xC2\xA0");
    text += noBreakSpace ? ' ' : source[i] == '\r' ? '\n' : source[i];
    if (noBreakSpace) ++i;
  }
  return text;
}

} // namespace

Lexer::Lexer(std::string_view source, std::string file, Dialect dialect) : file(std::move(file)) {
  scan(normalise(source, this->file), dialect);
}

void Lexer::scan(std::string_view source, Dialect dialect) {
  auto inName = [&](char c) {
    return llvm::isAlnum(c) || c == '_' || (dialect == Ir && (c == '.' || c == '$'));
  };
  StringRef rest(source);
  Token token{Token::End, "", 1, 1};
  std::vector<Token> open;
  while (!rest.empty()) {
    char first = rest[0];
    size_t length = 1;
    bool keep = true;
    if (first == '\n') {
      token.kind = Token::Newline;
      keep = open.empty() || open.back().text == "{";
    } else if (first == '#' || llvm::isSpace(first)) {
      length = first == '#' ? std::min(rest.find('\n'), rest.size()) : 1;
      keep = false;
    } else if (llvm::isDigit(first) ||
               (first == '.' && rest.size() > 1 && llvm::isDigit(rest[1]))) {
      bool isFloat = false;
      length = numberLength(rest, isFloat);
      token.kind = isFloat ? Token::Float : Token::Integer;
      if (isFloat && rest.substr(length).starts_with("f")) ++length;
      if (length < rest.size() && inName(rest[length]))
        fail(token, "'", rest.take_while(inName).str(), "' is not a number");
    } else if (inName(first) && first != '.') {
      token.kind = Token::Name;
      length = 1 + rest.drop_front().take_while(inName).size();
    } else if (first == '"' && dialect == Ir) {
      token.kind = Token::String;
      length = rest.find_first_of("\"\n", 1);
      if (length == StringRef::npos || rest[length] != '"')
        fail(token, "this string is not closed");
      ++length;
    } else {
      token.kind = Token::Symbol;
      length = symbolLength(rest);
      if (length == 0) fail(token, "unexpected ", describeCharacter(rest));
    }
    if (keep) {
      if (first == '.' && length == 1)
        while (!tokens.empty() && tokens.back().kind == Token::Newline) tokens.pop_back();
      tokens.push_back({token.kind, rest.take_front(length).str(), token.line, token.column});
      if (llvm::is_contained({'(', '[', '{'}, first)) open.push_back(tokens.back());
      if (llvm::is_contained({')', ']', '}'}, first) && !open.empty()) open.pop_back();
      if (open.size() > limits::nesting)
        fail(token, "brackets are nested more than ", limits::nesting, " deep");
    }
    token.line += first == '\n' ? 1 : 0;
    token.column = first == '\n' ? 1 : token.column + int(length);
    rest = rest.drop_front(length);
  }
  if (!open.empty()) fail(open.back(), "this '", open.back().text, "' is never closed");
  tokens.push_back({Token::End, "", token.line, token.column});
}

const Token& Lexer::next() {
  const Token& token = peek();
  if (token.kind != Token::End) ++cursor;
  return token;
}

const Token& Lexer::expect(std::string_view text) {
  if (!at(text)) expected(concat("'", text, "'"));
  return next();
}

const Token& Lexer::expectName(std::string_view what) {
  if (peek().kind != Token::Name) expected(what);
  return next();
}

int Lexer::expectInteger(std::string_view what, int least, int most) {
  if (peek().kind != Token::Integer) expected(what);
  int value = 0;
  if (StringRef(peek().text).getAsInteger(10, value) || value < least || value > most)
    fail(peek(), what, " must be from ", least, " to ", most);
  next();
  return value;
}

void Lexer::skipNewlines() {
  while (peek().kind == Token::Newline) next();
}

void Lexer::expectEndOfStatement() {
  if (peek().kind != Token::Newline && peek().kind != Token::End && !at("}"))
    expected("the end of the line");
  skipNewlines();
}

void Lexer::expected(std::string_view what) const {
  const Token& found = peek();
  fail(found, "expected ", what, ", found ",
       found.kind == Token::End       ? "the end of the file"
       : found.kind == Token::Newline ? "the end of the line"
                                      : "'" + found.text + "'");
}

} // namespace plumb::internal
