#include "gui/model/tokens.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <algorithm>

namespace plumb::internal {
namespace {

using llvm::StringRef;

bool continuesCharacter(char c) { return (uint8_t(c) & 0xC0U) == 0x80; }

llvm::StringSet<> wordsIn(StringRef text) {
  llvm::StringSet<> words;
  for (StringRef word : llvm::split(text, ' ')) words.insert(word);
  return words;
}

CodeToken::Kind kindOfWord(StringRef word, const Syntax& syntax) {
  static const llvm::StringSet<> ownWords = wordsIn(
      "pir function memories input output inout param func update rdom where schedule body let def "
      "for in while if else produce realize allocate view shift free require assume return barrier "
      "kernel transfer call hint over as align fold any parallel vectorized unrolled gpu_block "
      "gpu_thread consume assert");
  static const llvm::StringSet<> shapedTypes = wordsIn("index memref tensor vector strided i1");
  if (word == "true" || word == "false") return CodeToken::Number;
  if (syntax.isType != nullptr ? syntax.isType(word) : Type::parse(word.str()).has_value())
    return CodeToken::Type;
  if (syntax.hasSigils)
    return shapedTypes.contains(word) || word.starts_with('x') ? CodeToken::Type
                                                               : CodeToken::Keyword;
  return ownWords.contains(word) ? CodeToken::Keyword : CodeToken::Name;
}

size_t sizeOfQuoted(StringRef text) {
  size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

} // namespace

std::vector<CodeToken> tokensOf(std::string_view line, const FrontEnd* language) {
  const Syntax& syntax = language->syntax;
  auto isInName = [&](char c) {
    return llvm::isAlnum(c) || c == '_' || c == '$' || (c == '.' && !syntax.hasDirectives);
  };
  std::vector<CodeToken> tokens;
  for (StringRef rest = StringRef(line).ltrim(); !rest.empty(); rest = rest.ltrim()) {
    auto sizeWhile = [&](const auto& belongs) {
      return 1 + rest.drop_front().take_while(belongs).size();
    };
    auto [kind, size] = [&]() -> std::pair<CodeToken::Kind, size_t> {
      char first = rest[0];
      if (rest.starts_with(syntax.comment)) return {CodeToken::Comment, rest.size()};
      if (first == '"') return {CodeToken::Text, sizeOfQuoted(rest)};
      if (llvm::isDigit(first))
        return {CodeToken::Number, sizeWhile([](char c) { return llvm::isAlnum(c) || c == '.'; })};
      if (syntax.hasSigils && (first == '%' || first == '^'))
        return {CodeToken::Name, sizeWhile(isInName)};
      if (syntax.hasSigils && (first == '@' || first == '#'))
        return {CodeToken::Symbol, sizeWhile(isInName)};
      if (!isInName(first) || first == '.')
        return {CodeToken::Punctuation, sizeWhile(continuesCharacter)};
      size_t word = sizeWhile(isInName);
      bool isDirective = syntax.hasDirectives && rest.data() > line.data() &&
                         rest.data()[-1] == '.' && rest.substr(word).starts_with('(');
      return {isDirective ? CodeToken::Symbol : kindOfWord(rest.take_front(word), syntax), word};
    }();
    tokens.push_back({uint32_t(rest.data() - line.data()), uint32_t(size), kind});
    rest = rest.drop_front(size);
  }
  return tokens;
}

size_t columnsIn(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continuesCharacter);
}

size_t byteAtColumn(std::string_view text, size_t column) {
  size_t at = 0;
  while (at < text.size() && (continuesCharacter(text[at]) || column-- > 0)) ++at;
  return at;
}

} // namespace plumb::internal
