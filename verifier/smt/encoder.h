#pragma once

#include "verifier/smt/solver.h"
#include "verifier/smt/terms.h"

#include "verifier/smt/z3_library.h"

namespace plumb::internal {

/// Writes terms for Z3, in one of two ways. Only verifier/smt includes this.
///
/// The linear encoding leaves products, floats and bit operations uninterpreted, and adds true
/// lemmas about products; what it proves is so, but its models may not be. The exact one says
/// everything except what the C library's functions are.
class Encoder {
public:
  Encoder(Z3_context context, bool exact, const SolverOptions& options)
      : z3(context), exact(exact), options(options) {}

  /// The formula, and the ranges and definitions of those of its parts that are not yet in scope.
  std::vector<Z3_ast> assertions(Term formula);
  /// About the products that have come into scope since the last call.
  std::vector<Z3_ast> productLemmas();
  Z3_ast encode(Term term);
  [[nodiscard]] size_t mark() const { return inScope.size(); }
  void forgetSince(size_t mark);
  /// Whether anything in scope means more than this encoding says.
  [[nodiscard]] bool isApproximate() const;

private:
  Z3_ast translate(Term term);
  Z3_ast exactPrimitive(Term term, std::span<const Z3_ast> in);
  Z3_ast uninterpreted(const std::string& name, Type result, std::span<const Term> arguments);
  Z3_sort sortOf(Type type);
  Z3_ast number(Wide value);
  Z3_ast floatNumber(Type type, uint64_t bits);

  void bringIntoScope(Term term, std::vector<Z3_ast>& lemmas);
  void addLemmas(Term product, std::vector<Z3_ast>& lemmas);

  Z3_context z3;
  bool exact;
  const SolverOptions& options;
  TermMap<Z3_ast> encoded;
  std::vector<Term> inScope;
  /// Those in scope that have their lemmas, and those that do not yet.
  std::vector<Term> products, newProducts;
  TermSet scopeSet;
};

} // namespace plumb::internal
