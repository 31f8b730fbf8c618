#include "ir/lang/repeats.h"

#include "ir/limits.h"

#include <map>

namespace plumb::internal {
namespace {

class Expander {
public:
  explicit Expander(Lexer& lexer) : lexer(lexer) {}

  bool run() {
    copyUntil(false);
    tokens.push_back(lexer.peek());
    lexer.restart(std::move(tokens));
    return changed;
  }

private:
  /// To the end of the file, or of the block that is being repeated.
  void copyUntil(bool isInBlock) {
    for (int depth = 0; lexer.peek().kind != Token::End;) {
      if (isInBlock && depth == 0 && lexer.at("}")) return;
      depth += lexer.at("{") ? 1 : lexer.at("}") ? -1 : 0;
      bool startsLine =
          tokens.empty() || tokens.back().kind == Token::Newline || tokens.back().text == "{";
      if (startsLine && lexer.at("for") && lexer.peek(1).kind == Token::Name)
        repeat();
      else
        copy();
    }
  }

  void add(Token token) {
    if (std::ssize(tokens) >= limits::pipelineBytes)
      lexer.fail(token, "written out, the file has more than ", limits::pipelineBytes, " tokens");
    tokens.push_back(std::move(token));
  }

  void copy() {
    Token token = lexer.next();
    bool isMember = !tokens.empty() && tokens.back().text == ".";
    bool isType = !tokens.empty() && tokens.back().text == ":";
    if (auto counter = counters.find(token.text); counter != counters.end() && !isMember) {
      token.kind = Token::Integer;
      token.text = concat(counter->second);
    }
    while (token.kind == Token::Name && !isType && lexer.accept("[")) {
      token.text += concat('_', parseNumber());
      lexer.expect("]");
      changed = true;
    }
    add(std::move(token));
  }

  /// A sum of numbers and counters.
  int parseNumber() {
    const Token& start = lexer.peek();
    int64_t total = 0;
    for (int sign = 1; sign != 0; sign = lexer.accept("+") ? 1 : lexer.accept("-") ? -1 : 0)
      total +=
          int64_t{sign} * (counters.contains(lexer.peek().text)
                               ? counters.at(lexer.next().text)
                               : lexer.expectInteger("a number or a counter", 0, limits::funcs));
    if (total < 0 || total > limits::funcs)
      lexer.fail(start, "this is ", total, ", but must be from 0 to ", limits::funcs);
    return int(total);
  }

  void repeat() {
    Token newline = lexer.next();
    newline.kind = Token::Newline;
    newline.text = "\n";
    const Token& name = lexer.next();
    if (counters.contains(name.text)) lexer.fail(name, "'", name.text, "' is already a counter");
    lexer.expect("in");
    int first = parseNumber();
    lexer.expect("to");
    int last = parseNumber();
    lexer.expect("{");
    size_t body = lexer.position();
    for (int step = first <= last ? 1 : -1, i = first; i != last + step; i += step) {
      counters[name.text] = i;
      lexer.seek(body);
      copyUntil(true);
      add(newline);
    }
    counters.erase(name.text);
    lexer.expect("}");
    changed = true;
  }

  Lexer& lexer;
  std::vector<Token> tokens;
  std::map<std::string, int> counters;
  bool changed = false;
};

} // namespace

bool expandRepeats(Lexer& lexer) {
  std::span<const Token> all = lexer.all();
  // A bracket after a type holds a rank.
  for (size_t i = 0; i < all.size(); ++i)
    if (std::string_view text = all[i].text;
        text == "for" || (text == "[" && (i < 2 || all[i - 2].text != ":")))
      return Expander(lexer).run();
  return false;
}

} // namespace plumb::internal
