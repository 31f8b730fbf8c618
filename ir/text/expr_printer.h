#pragma once

#include "ir/expr.h"

#include <set>

namespace plumb::internal {

/// Prints expressions, giving each symbol a name that no other has.
class ExprPrinter {
public:
  const std::string& nameOf(const Expr& symbol);
  /// Claims a name that is already known to be free.
  void setName(const Expr& symbol, const std::string& name);
  std::string print(const Expr& e) { return print(e, 0, false); }
  /// Where the reader knows the type, a constant needs no cast around it.
  std::string printTyped(const Expr& e) { return print(e, 0, true); }
  std::string printList(std::span<const Expr> list);

  /// Written out as trees, expressions can be exponentially long, or too deep to read back. This
  /// returns `def` lines for their large parts, which `print` uses until the next call.
  std::vector<std::string> abbreviate(std::span<const Expr> expressions);

private:
  std::string print(const Expr& e, int context, bool bareConstant);
  std::string printBinary(const Expr& e, const std::string& op, int context);
  std::string printAccess(const Expr& e);

  ExprMap<std::string> names;
  std::set<std::string> taken;
  ExprMap<std::string> abbreviations;
};

} // namespace plumb::internal
