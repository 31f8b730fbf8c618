#pragma once

#include "driver/sources.h"

namespace plumb::internal {

struct CodeToken {
  enum Kind : uint8_t { Name, Keyword, Type, Number, Text, Comment, Punctuation, Symbol };
  /// In bytes, within its line.
  uint32_t start = 0, size = 0;
  Kind kind = Punctuation;
  /// In a Code: the binding that it names or makes, or -1.
  int binding = -1;
};

/// It takes any text, valid or not. Spaces make no token.
std::vector<CodeToken> tokensOf(std::string_view line, const FrontEnd* language);

/// In a monospace font each character of UTF-8 takes one column.
size_t columnsIn(std::string_view text);
/// Where the character in this column starts, or the end of the text.
size_t byteAtColumn(std::string_view text, size_t column);

} // namespace plumb::internal
