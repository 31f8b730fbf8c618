#pragma once

#include "verifier/symbolic/evaluator.h"

#include <deque>
#include <variant>

/// A body as definitions of arrays. Each outermost loop is a nest, which makes new versions of the
/// arrays that it writes from the versions that it is given:
///
///     for i { c[i] = 0 }                      c1 = fill(c0)
///     for i { for k { c[i] += a[i, k] } }     c2 = sum(c1, a0)
///
/// Nests and versions are hash-consed, so what both sides of a step compute alike is one object.
namespace plumb::internal::dataflow {

/// Where a statement reads or writes. The terms are affine in the statement's counters.
struct Access {
  /// Which of its nest's arrays.
  size_t array = 0;
  /// Outermost first.
  std::vector<Term> at;
  /// It happens only where this holds. Elsewhere, a load gives an uninitialised value.
  Term guard;
  /// Accesses happen in the lexicographic order of this: a place in the nest's text, a counter, a
  /// place in that loop's text, and so on. It is empty for a load that comes before the nest.
  std::vector<Term> time;
};

/// An array that a statement reads at subscripts that depend on data. Its nest does not write it.
struct Table {
  size_t array = 0;
  std::vector<Term> extents;
};

/// What a variable in a statement's value stands for. A `Symbolic` depends on no data.
using Operand = std::variant<Access, Table, Symbolic>;

struct Statement {
  enum Kind : uint8_t {
    Store,
    Load,       ///< it has no value, and is listed only since it may race
    IdleStore,  ///< the same, for a store of what the element holds
    Assumption, ///< behaviour is undefined unless its value is true
    Branch,     ///< behaviour is undefined if its value is poison or uninitialised
  };
  Kind kind = Store;
  Access target;
  /// Its loops' bounds, and those of its lanes, which come after them.
  Term bounds;
  size_t lanes = 0;
  /// The depths of the loops around it whose iterations may run together.
  std::vector<size_t> concurrent;
  Expr value;
  std::vector<Operand> operands;

  [[nodiscard]] size_t depth() const { return target.time.size() / 2; }
  [[nodiscard]] size_t rank() const { return depth() + lanes; }
  [[nodiscard]] bool isCheck() const { return kind == Assumption || kind == Branch; }
};

struct Nest {
  std::vector<Statement> statements;
};

struct Version;

/// A nest, run on particular versions of its arrays.
struct NestRun {
  const Nest* nest = nullptr;
  std::vector<const Version*> inputs;
  /// Greater than that of each run that it reads from.
  size_t order = 0;
};

/// The contents of an array at some time.
struct Version {
  enum Kind : uint8_t { Uninitialized, Given, Computed };
  Kind kind = Uninitialized;
  /// Outermost first.
  TermBox box;
  /// If it is computed: by which run, and as which of its arrays.
  const NestRun* run = nullptr;
  size_t array = 0;
};

/// Owns the definitions of both sides of a step.
class Definitions {
public:
  const Version* uninitialized(Type element, const TermBox& box);
  /// What the caller passes, or a callee leaves. Both sides must use one name for it.
  const Version* given(const std::string& name, const TermBox& box);
  const NestRun* run(std::vector<Statement> statements, std::vector<const Version*> inputs);
  const Version* result(const NestRun* run, size_t array);

  /// The variable, or for a table the buffer, that stands for a statement's operand.
  Expr operandSymbol(size_t number, Type type, bool isTable);
  /// Null unless `e` is such a symbol.
  [[nodiscard]] const Operand* operandOf(const Statement& statement, const Expr& e) const;
  /// An uninterpreted function of `i64` operands, as a Read. Each type has one.
  Expr uninterpreted(Type type, std::span<const Expr> operands);

private:
  using Key = std::vector<uint64_t>;
  std::map<Key, Nest> nests;
  std::map<std::pair<const Nest*, std::vector<const Version*>>, NestRun> runs;
  std::map<Key, Version> blanks;
  std::map<std::string, Version> givens;
  std::map<std::pair<const NestRun*, size_t>, Version> results;
  std::map<std::tuple<size_t, Type::Kind, int, bool>, Expr> symbols;
  ExprMap<size_t> numbers;
};

/// Numbers that are equal for two statements if all is but their terms; and each of those terms.
std::vector<uint64_t> outlineOf(const Statement& statement);
std::vector<Term*> termsOf(Statement& statement);

} // namespace plumb::internal::dataflow
