#include "verifier/product/renaming.h"

#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::product {
namespace {

/// Pairs symbols as it meets them, one to one.
class Renaming {
public:
  bool operator()(const Expr& old, const Expr& now) {
    if (!old || !now) return old == now;
    std::vector<Expr> olds = symbolsIn(old);
    std::vector<Expr> news = symbolsIn(now);
    if (olds.size() != news.size()) return false;
    for (auto [a, b] : llvm::zip(olds, news))
      if (a.op() != b.op() || a.type() != b.type() || forth.try_emplace(a, b).first->second != b ||
          back.try_emplace(b, a).first->second != a)
        return false;
    return substitute(old, forth) == now;
  }

private:
  ExprMap<Expr> forth, back;
};

} // namespace

bool isSameButForNames(const Graph& before, const Function& was, const Graph& after,
                       const Function& is) {
  using std::ranges::equal;
  Renaming renaming;
  auto same = std::ref(renaming);
  auto sameInstruction = [&](const Graph::Instruction& a, const Graph::Instruction& b) {
    return std::tie(a.kind, a.aliasClass, a.looseness, a.part) ==
               std::tie(b.kind, b.aliasClass, b.looseness, b.part) &&
           same(a.variable, b.variable) && same(a.buffer, b.buffer) &&
           equal(a.operands(), b.operands(), same);
  };
  auto sameEdge = [&](const Graph::Edge& a, const Graph::Edge& b) {
    return a.target == b.target && same(a.condition, b.condition) &&
           equal(a.moves, b.moves, [&](const Let& x, const Let& y) {
             return same(x.var, y.var) && same(x.value, y.value);
           });
  };
  auto sameCall = [&](const Graph::Call& a, const Graph::Call& b) {
    return a.callee == b.callee && std::ranges::includes(a.promises, b.promises) &&
           equal(a.arguments, b.arguments, same) && equal(a.results, b.results, same);
  };
  return before.apart == after.apart &&
         equal(was.parameters, is.parameters, same, &Parameter::symbol, &Parameter::symbol) &&
         equal(before.objects, after.objects,
               [&](const Graph::Object& a, const Graph::Object& b) {
                 return same(a.buffer, b.buffer) && same(a.size, b.size);
               }) &&
         equal(before.results, after.results, same) &&
         equal(before.nodes, after.nodes, [&](const Graph::Node& a, const Graph::Node& b) {
           return (a.mustProgress || !b.mustProgress) &&
                  (a.call ? b.call && sameCall(*a.call, *b.call) : !b.call) &&
                  equal(a.code, b.code, sameInstruction) && equal(a.edges, b.edges, sameEdge);
         });
}

} // namespace plumb::internal::product
