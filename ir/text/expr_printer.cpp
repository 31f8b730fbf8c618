#include "ir/text/expr_printer.h"

#include "ir/semantics.h"
#include "ir/text/expr_parser.h"
#include "ir/text/text.h"
#include "ir/typing.h"
#include "ir/walk.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace plumb::internal {
namespace {

constexpr int unaryPrecedence = 11;
constexpr uint32_t largeStatement = 400;
constexpr uint32_t worthAbbreviating = 8;
constexpr int deepestLine = 60;

bool isReserved(const std::string& name) {
  static const std::set<std::string> keywords{
      "let",  "for",   "if",      "else",   "produce", "realize", "allocate",
      "view", "free",  "require", "assume", "return",  "def",     "hint",
      "as",   "align", "fold",    "any",    "in",      "where",   "over"};
  return keywords.contains(name) || isBuiltinName(name, Lexer::Ir) || Type::parse(name);
}

std::string legible(std::string name) {
  for (size_t i = 0; i < name.size(); ++i)
    if (!llvm::isAlnum(name[i]) && name[i] != '.' && name[i] != '$') name[i] = '_';
  return name.empty() || llvm::isDigit(name[0]) || name[0] == '.' || name[0] == '$' ? "_" + name
                                                                                    : name;
}

bool isLiteral(const Expr& e) {
  return e.is(Op::Const) || (e.is(Op::Broadcast) && e[0].is(Op::Const));
}

} // namespace

const std::string& ExprPrinter::nameOf(const Expr& symbol) {
  if (!names.contains(symbol)) {
    std::string base = legible(symbol.name());
    std::string name = base;
    for (int n = 1; taken.contains(name) || isReserved(name); ++n) name = concat(base, '$', n);
    setName(symbol, name);
  }
  return names.at(symbol);
}

void ExprPrinter::setName(const Expr& symbol, const std::string& name) {
  taken.insert(name);
  names[symbol] = name;
}

std::string ExprPrinter::printList(std::span<const Expr> list) {
  return join(list, ", ", [&](const Expr& e) { return print(e); });
}

std::vector<std::string> ExprPrinter::abbreviate(std::span<const Expr> expressions) {
  abbreviations.clear();
  if (std::ranges::all_of(expressions, [](const Expr& e) {
        return e.get()->treeSize < largeStatement && e.get()->depth < deepestLine;
      }))
    return {};
  ExprMap<int> uses;
  for (const Expr& e : expressions)
    walk(e, [&](const Expr& part) {
      for (const Expr& operand : part.operands()) ++uses[operand];
      return true;
    });
  std::vector<std::string> lines;
  ExprMap<int> depths;
  std::function<int(const Expr&)> define = [&](const Expr& e) {
    if (auto known = depths.find(e); known != depths.end()) return known->second;
    int depth = 1;
    for (const Expr& operand : e.operands()) depth = std::max(depth, define(operand) + 1);
    if (depth >= deepestLine || (uses[e] > 1 && e.get()->treeSize >= worthAbbreviating)) {
      std::string name = concat('$', lines.size() + 1);
      lines.push_back(concat("def ", name, " = ", print(e)));
      abbreviations[e] = name;
      depth = 1;
    }
    return depths[e] = depth;
  };
  for (const Expr& e : expressions) define(e);
  return lines;
}

std::string ExprPrinter::printBinary(const Expr& e, const std::string& op, int context) {
  int level = precedenceOf(op);
  // Parentheses that C does not need, where few remember its order.
  bool obscure = level == 1 || (level >= 3 && level <= 5) || level == 8;
  auto side = [&](size_t i) {
    int needed =
        obscure && e[i].op() != e.op() ? (level == 1 ? 3 : unaryPrecedence) : level + int(i);
    return print(e[i], needed, !isLiteral(e[1 - i]));
  };
  std::string text = concat(side(0), ' ', op, ' ', side(1));
  return level < context ? "(" + text + ")" : text;
}

std::string ExprPrinter::printAccess(const Expr& e) {
  std::string name = nameOf(e.accessed());
  std::string inside =
      e.is(Op::Read) ? printList(e.indices()) : print(e[2], 0, !e.type().isVector());
  if (e.type().element() != e.accessed().type()) inside += " as " + e.type().element().str();
  if (!e.mask().isInt(1)) inside += " if " + print(e.mask());
  if (e.is(Op::Read)) return name + "(" + inside + ")";
  if (e.bits() != 0) inside += concat(" align ", e.bits());
  return name + "[" + inside + "]";
}

std::string ExprPrinter::print(const Expr& e, int context, bool bareConstant) {
  if (auto found = abbreviations.find(e); found != abbreviations.end()) return found->second;
  Type type = e.type();
  if (isLiteral(e) && (e.is(Op::Const) || !type.isBool())) {
    std::string digits = showScalar(type.element(), e.is(Op::Const) ? e.bits() : e[0].bits());
    bool bare = bareConstant || type == i32 || type == f32 || type == boolType;
    return bare ? digits : concat(type.str(), '(', digits, ')');
  }
  std::string op = spelling(e.op());
  auto pair = [&](size_t i) {
    std::string first = print(e[i], 0, !isLiteral(e[i + 1]));
    return concat(first, ", ", print(e[i + 1], 0, !isLiteral(e[i])));
  };
  switch (e.op()) {
  case Op::Var:
  case Op::Buffer: return nameOf(e);
  case Op::Read:
  case Op::Load: return printAccess(e);
  case Op::Cast: return concat(type.str(), '(', print(e[0]), ')');
  case Op::Bitcast: return concat("bitcast(", print(e[0]), ", ", type.element().str(), ')');
  case Op::Not: return (type.isBool() ? "!" : "~") + print(e[0], unaryPrecedence, false);
  case Op::Min:
  case Op::Max:
  case Op::TruncDiv:
  case Op::Atan2:
  case Op::Pow:
  case Op::Uninterpreted:
  case Op::TruncRem: return concat(op, '(', pair(0), ')');
  case Op::Select: {
    std::string condition = print(e[0]);
    return concat("select(", condition, ", ", pair(1), ')');
  }
  case Op::Ramp: return concat("ramp(", print(e[0]), ", ", printTyped(e[1]), ", ", type.lanes, ')');
  case Op::Broadcast: return concat("broadcast(", print(e[0]), ", ", type.lanes, ')');
  default: break;
  }
  if (type.isBool() && (e.is(Op::And) || e.is(Op::Or))) op += op;
  return precedenceOf(op) > 0 ? printBinary(e, op, context)
                              : concat(op, '(', printList(e.operands()), ')');
}

std::string print(const Expr& e) {
  ExprPrinter printer;
  printer.abbreviate({&e, 1});
  return printer.print(e);
}

} // namespace plumb::internal
