#pragma once

#include "ir/error.h"
#include "ir/stmt.h"

namespace plumb::internal {

/// Names values with lets, numbered across a function.
class Temporaries {
public:
  explicit Temporaries(const char* stem) : stem(stem) {}

  /// Whether a name would be no shorter or cheaper than `e` itself.
  static bool isTrivial(const Expr& e) {
    return e.operands().empty() || (e.is(Op::Broadcast) && e[0].operands().empty());
  }

  Expr name(const Expr& value, Block& out) {
    Let let{Expr::variable(concat(stem, count++), value.type()), value};
    out.emplace_back(let);
    return let.var;
  }

private:
  const char* stem;
  int count = 0;
};

} // namespace plumb::internal
