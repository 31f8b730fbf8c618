#pragma once

#include "ir/error.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace plumb::internal {

struct Token {
  enum Kind : uint8_t { Name, Integer, Float, String, Symbol, Newline, End };
  Kind kind = End;
  std::string text;
  int line = 0;
  int column = 0;
};

/// The tokens of a `.plumb` or `.pir` file, with a cursor.
class Lexer {
public:
  /// In the IR, a name may hold `.` and `$`; in a pipeline, `.` is an operator.
  enum Dialect : uint8_t { Pipeline, Ir };
  Lexer(std::string_view source, std::string file, Dialect dialect);

  [[nodiscard]] const Token& peek(size_t ahead = 0) const {
    return tokens[std::min(cursor + ahead, tokens.size() - 1)];
  }
  const Token& next();
  [[nodiscard]] bool at(std::string_view text, size_t ahead = 0) const {
    return peek(ahead).text == text;
  }
  bool accept(std::string_view text) {
    if (!at(text)) return false;
    next();
    return true;
  }
  const Token& expect(std::string_view text);
  const Token& expectName(std::string_view what);
  int expectInteger(std::string_view what, int least, int most);
  void skipNewlines();
  /// A statement ends with its line, or with the `}` that closes its block.
  void expectEndOfStatement();

  [[nodiscard]] std::span<const Token> all() const { return tokens; }
  [[nodiscard]] size_t position() const { return cursor; }
  void seek(size_t position) { cursor = position; }
  /// Starts again, on other tokens. The last must be the end.
  void restart(std::vector<Token> others) {
    tokens = std::move(others);
    cursor = 0;
  }

  /// Calls `item` for each comma-separated item up to `close`, which it consumes.
  template <class Item> void list(std::string_view close, const Item& item) {
    if (accept(close)) return;
    item();
    while (accept(",")) item();
    expect(close);
  }

  [[nodiscard]] Location locate(const Token& token) const {
    return {file, token.line, token.column};
  }
  template <class... Parts>
  [[noreturn]] void fail(const Token& token, const Parts&... cause) const {
    throw UserError(locate(token), concat(cause...));
  }
  [[noreturn]] void expected(std::string_view what) const;

private:
  void scan(std::string_view source, Dialect dialect);

  std::string file;
  std::vector<Token> tokens;
  size_t cursor = 0;
};

} // namespace plumb::internal
