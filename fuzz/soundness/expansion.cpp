#include "fuzz/soundness/expansion.h"

#include "fuzz/soundness/edge_values.h"
#include "fuzz/soundness/idioms.h"
#include "ir/error.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace plumb::internal {
namespace {

using llvm::StringRef;

/// Another form of several lines is most often right or nearly so, and another operand least.
constexpr int formWeight = 16, wordWeight = 3, operandWeight = 1;

/// Takes `(a|b|c)` from the front of `text`.
std::vector<StringRef> takeAlternatives(StringRef& text) {
  std::vector<StringRef> alternatives;
  int depth = 0;
  for (size_t i = 0, start = 1; i < text.size(); ++i) {
    depth += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
    if (depth > 1 || (depth == 1 && text[i] != '|')) continue;
    alternatives.push_back(text.slice(std::exchange(start, i + 1), i));
    if (depth == 0) {
      text = text.drop_front(i + 1);
      return alternatives;
    }
  }
  throw std::logic_error("an idiom has an open bracket at " + text.take_front(40).str());
}

PassedType elementOf(StringRef type) {
  if (type.consume_back(">")) type = type.ends_with("index") ? "index" : type.rsplit('x').second;
  PassedType element{.bits = 64};
  type.drop_while(llvm::isAlpha).getAsInteger(10, element.bits);
  element.floats = type == "f16"    ? &llvm::APFloat::IEEEhalf()
                   : type == "bf16" ? &llvm::APFloat::BFloat()
                   : type == "f32"  ? &llvm::APFloat::IEEEsingle()
                   : type == "f64"  ? &llvm::APFloat::IEEEdouble()
                                    : nullptr;
  return element;
}

class Expansion {
public:
  Expansion(const ExpansionRequest& request, PairContext& context)
      : request(request), context(context) {
    statement.variables = context.variables;
  }

  Statement of(StringRef idiom) && {
    statement.text = expandBody(idiom, 0);
    return std::move(statement);
  }

private:
  std::string expandBody(StringRef body, uint64_t place) {
    llvm::SaveAndRestore start(origin, body.data());
    llvm::SaveAndRestore caller(path, place);
    return expand(body);
  }

  std::string expand(StringRef text) {
    std::string result;
    while (!text.empty()) {
      char c = text.front();
      text = text.drop_front();
      result += c == '$' ? directive(text) : c == '%' || c == '@' ? name(c, text) : std::string{c};
    }
    return result;
  }

  std::string name(char sigil, StringRef& text) {
    StringRef word = text.take_while(llvm::isAlnum);
    text = text.drop_front(word.size());
    if (word.size() > 1 && word[0] == 'c' && llvm::isDigit(word[1]))
      return constant(word.drop_front().str(), "index");
    bool isTheHosts = sigil == '@' && (word == "note" || word == "peek");
    return sigil + (isTheHosts ? "" : request.prefix) + word.str();
  }

  /// `text` starts after the `$`.
  std::string directive(StringRef& text) {
    constexpr uint64_t spread = 1'000'003;
    uint64_t place = (path + 1) * spread + (text.data() - origin);
    bool isBraced = text.consume_front("{");
    std::string word = text.take_while(llvm::isAlpha).str();
    text = text.drop_front(word.size());
    if (!isBraced && text.starts_with("("))
      return word.empty() ? choose(takeAlternatives(text), place, isFixed)
                          : call(word, expand(takeAlternatives(text)[0]), place);
    if (!isBraced && (text.starts_with("=(") || text.starts_with(":("))) {
      bool fixes = text.front() == ':';
      text = text.drop_front();
      if (word.empty()) return choose(takeAlternatives(text), place, true);
      llvm::SaveAndRestore fixing(isFixed, isFixed || fixes);
      std::string value = choose(takeAlternatives(text), place, isFixed);
      statement.variables[word] = StringRef(value).trim();
      return "";
    }
    size_t field = 0;
    if (!text.empty() && llvm::isDigit(text.front())) text.consumeInteger(10, field);
    if (isBraced) text.consume_front("}");
    const auto& rules = Idioms::builtIn().rules;
    if (auto rule = rules.find(word); rule != rules.end()) return expandBody(rule->second, place);
    auto variable = statement.variables.find(word);
    llvm::SmallVector<StringRef> fields;
    if (variable != statement.variables.end()) StringRef(variable->second).split(fields, ';');
    if (field >= fields.size()) throw std::logic_error(concat("an idiom lacks $", word, field));
    return fields[field].str();
  }

  [[nodiscard]] Random randomAt(uint64_t place) const { return Random(request.seed ^ place); }

  /// `natural` is taken unless a mutation says otherwise.
  int take(uint64_t place, int natural, int alternatives, int weight) {
    auto forced = request.forced.find(place);
    int taken = forced != request.forced.end() ? forced->second % alternatives : natural;
    if (alternatives > 1 && weight > 0)
      statement.choices.push_back({place, taken, alternatives, weight});
    return taken;
  }

  std::string choose(const std::vector<StringRef>& alternatives, uint64_t place, bool staysFixed) {
    std::vector<int> defined;
    for (auto [i, text] : llvm::enumerate(alternatives))
      if (!text.starts_with("!") && !text.starts_with("~")) defined.push_back(int(i));
    bool isForm = llvm::any_of(alternatives, [](StringRef text) { return text.contains('\n'); });
    int weight = staysFixed ? 0 : isForm ? formWeight : wordWeight;
    StringRef text =
        alternatives[take(place, randomAt(place).pick(defined), int(alternatives.size()), weight)];
    if (text.consume_front("~")) statement.declarations.insert(openValueMark);
    text.consume_front("!");
    return expand(text);
  }

  std::string constant(std::string literal, const std::string& type) {
    if (elementOf(type).floats != nullptr && !StringRef(literal).contains('.') &&
        !StringRef(literal).contains('x') && !literal.starts_with('['))
      literal += ".0";
    std::string name = concat("%c", literal, type == "index" ? "" : "_" + type);
    std::erase_if(name, [](char c) { return StringRef(" []>").contains(c); });
    std::ranges::replace_if(name, [](char c) { return c == ',' || c == '<'; }, '_');
    context.constants[name] =
        concat(type.ends_with('>') ? "dense<" + literal + ">" : literal, " : ", type);
    return name;
  }

  std::string edgeLiteral(const std::string& type, uint64_t place) {
    Random random = randomAt(place + take(~place, 0, 4, isFixed ? 0 : operandWeight));
    PassedType element = elementOf(type);
    uint64_t bits = edgeValue(element, random);
    // LLVM folds an op on a signalling NaN by other rules than its code follows.
    if (isNan(element, bits))
      bits |= llvm::APFloat::getQNaN(*element.floats).bitcastToAPInt().getZExtValue();
    return literalOf(element, bits);
  }

  /// The first or the second of its type.
  std::string argument(const std::string& type, int which) {
    std::vector<TypedValue>& arguments = context.arguments;
    for (int seen = 0, i = 0;; ++i) {
      if (i == std::ssize(arguments)) arguments.push_back({concat("%arg", i), type});
      if (arguments[i].type == type && seen++ == which) return arguments[i].name;
    }
  }

  std::string operand(const std::string& type, uint64_t place) {
    constexpr int kinds = 8;
    Random random = randomAt(place);
    int kind = take(place, random.between(0, kinds - 1), kinds, isFixed ? 0 : operandWeight);
    std::vector<std::string> earlier;
    for (const TypedValue& value : request.available)
      if (value.type == type) earlier.push_back(value.name);
    if (kind < kinds / 2 && !earlier.empty()) return random.pick(earlier);
    if (kind == kinds - 1 && !StringRef(type).contains('?'))
      return constant(edgeLiteral(type, place), type);
    return argument(type, kind % 2);
  }

  std::string call(const std::string& function, const std::string& given, uint64_t place) {
    auto [value, type] = StringRef(given).split(" : ");
    if (function == "any") return operand(given, place);
    if (function == "first" || function == "second")
      return argument(given, function == "first" ? 0 : 1);
    if (function == "c") return constant(value.str(), type.str());
    if (function == "edge") return edgeLiteral(given, place);
    if (function == "bits") return concat(elementOf(given).bits);
    if (function == "max") return concat(llvm::maxIntN(elementOf(given).bits));
    if (function == "min") return concat(llvm::minIntN(elementOf(given).bits));
    if (function == "out")
      statement.results.push_back({value.str(), type.str()});
    else if (function == "top")
      statement.declarations.insert(given);
    else if (function == "pass")
      statement.passes.push_back(given);
    else
      throw std::logic_error("an idiom calls $" + function);
    return "";
  }

  const ExpansionRequest& request;
  PairContext& context;
  Statement statement;
  /// The start of the idiom or rule at hand, and the place that used it.
  const char* origin = nullptr;
  uint64_t path = 0;
  bool isFixed = false;
};

} // namespace

Statement expandIdiom(const std::string& idiom, const ExpansionRequest& request,
                      PairContext& context) {
  return Expansion(request, context).of(idiom);
}

} // namespace plumb::internal
