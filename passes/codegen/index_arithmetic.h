#pragma once

#include "ir/stmt.h"

namespace plumb::internal {

/// Tells index arithmetic, which emitted code says does not overflow, from arithmetic on data,
/// which wraps.
class IndexArithmetic {
public:
  void bind(const Let& let) { onData[let.var] = dependsOnData(let.value); }
  bool includes(const Expr& e) { return e.type().isExact() && !dependsOnData(e); }

private:
  bool dependsOnData(const Expr& e) {
    if (auto found = onData.find(e); found != onData.end()) return found->second;
    bool depends = e.readsMemory();
    for (const Expr& operand : e.operands()) depends = depends || dependsOnData(operand);
    return onData[e] = depends;
  }

  ExprMap<bool> onData;
};

} // namespace plumb::internal
