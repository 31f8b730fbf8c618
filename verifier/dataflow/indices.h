#pragma once

#include "verifier/dataflow/program.h"

namespace plumb::internal::dataflow {

/// Evaluates bounds, conditions and subscripts to affine terms, as one side's body is walked. What
/// must hold for that, and is not plain at once, goes into the program's faults and premises.
class Indices final : public SymbolicEvaluator {
public:
  /// What is known where the walk stands.
  struct Position {
    std::vector<const For*> loops;
    std::vector<Term> counters;
    /// The loops' bounds, the branches taken, and the premises so far.
    Term bounds, guard, premises;
    /// What the run would not have come here without.
    std::vector<Term> known;
    /// Whether the run may not come here after all: it may have ended in a call, or a branch on
    /// data may have gone the other way.
    bool isUncertain = false;
  };

  Indices(Workspace& workspace, const Function& function, Side side, Wrapping wrapping,
          Program& program);

  /// The value of an expression without loads, which may not be poison.
  Term steering(const Expr& e);
  /// The same, but empty if it may be poison, or is not affine.
  std::optional<Term> valueIfSound(const Expr& e);
  /// As `steering`, for a condition. It is true or false if it can be nothing else here.
  Term condition(const Expr& e);
  /// As an operand of a statement, if it can be one. An integer is right modulo its width.
  std::optional<Symbolic> operand(const Expr& e);
  /// The coordinates of a flat index into an array with these extents, outermost first.
  std::vector<Term> coordinates(const Expr& index, std::span<const Term> extents);
  /// The same for a window, whose elements lie at `offset` plus each coordinate times its stride.
  std::vector<Term> coordinates(const Expr& index, std::span<const Term> extents, Term offset,
                                std::span<const Term> strides);

  /// Whether the condition is sure to hold here.
  bool holds(Term condition);
  /// Behaviour is undefined here unless the condition holds.
  void require(Term condition);
  /// The definitions are only right if it holds here.
  void premise(Term condition);
  /// The new counter is `start` plus the loop's variable times `step`.
  void enterLoop(const For& loop, Term begin, Term end, Term start, Wide step);

  Position here;

private:
  Term decided(Term test);
  void note(Term condition, bool isPremise);
  bool hasWrap(Term term);
  Term withoutWraps(Term term, bool mayAssume, TermMap<Term>& done);
  Term withoutWraps(Term term, bool mayAssume);
  Term unwrapped(Term exact, Type type, bool mayAssume);
  struct FlatIndex {
    Term value;
    /// Otherwise `value` is only equal to the index modulo 2^64.
    bool isExact = true;
    /// When it is poison, if that has not been seen to.
    Term flawed;
  };
  FlatIndex flatIndex(const Expr& index);
  bool isNotNegative(Term product);
  void requireSound(const FlatIndex& index, const std::function<bool(Term)>& isSmall);
  bool isAtMost(Term factor, Term extent);
  bool isAtMostSize(Term product, std::span<const Term> extents);
  Term isWithin(Term x, Term extent) { return atMost(terms.number(0), x) && less(x, extent); }

  Polyhedra& polyhedra;
  Side side;
  Wrapping wrapping;
  Program& program;
  TermMap<bool> wraps;
};

/// Whether a condition is short enough that isl takes it in its stride.
bool isShort(Term condition);

} // namespace plumb::internal::dataflow
