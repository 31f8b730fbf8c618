#pragma once

#include "ir/interp/interpreter.h"
#include "verifier/smt/scalars.h"

#include <map>

namespace plumb::internal {

/// The interpreter's symbolic data, as terms. Exact arithmetic wraps here, as emitted code's does,
/// so that the two have one normal form; `noOverflow` says that it need not.
class TermDomain final : public SymbolicDomain {
public:
  TermDomain(Terms& terms, bool keepsNaNBits) : terms(terms), scalars(terms, keepsNaNBits) {}

  Term termOf(Type type, Value value);
  static Value valueOf(Term term);
  /// A symbol, and the unknown value that it stands for.
  std::pair<Term, Value> fresh(const std::string& name, Type type);

  Value apply(Op op, Type result, Type operand, std::span<const Value> operands) override;
  std::pair<Value, Value> applyWrapping(Op op, Type type, Value a, Value b) override;
  Value same(Type type, Value a, Value b) override;
  std::vector<Case> enumerate(Type type, std::span<const Value> values) override;
  Value address(int storage) override;
  Value answer(size_t number, Type type) override;

  std::vector<Term> noOverflow;
  std::map<int, Term> addresses;
  std::map<size_t, Term> answers;
  /// If set, each use of an uninitialised value is another unknown, and this counts them.
  std::optional<size_t> undefUses;

private:
  Terms& terms;
  Scalars scalars;
};

} // namespace plumb::internal
