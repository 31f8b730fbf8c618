#pragma once

#include "verifier/symbolic/evaluator.h"

namespace plumb::internal {

/// Uninterpreted functions that stand for a func's values.
struct FuncSymbol {
  size_t value = 0;
  /// Empty if the func is nowhere poison.
  std::optional<size_t> poison;

  [[nodiscard]] Symbolic at(Terms& terms, const std::vector<Term>& coordinates) const;
};

/// Fresh symbols for any one step of a stage: a coordinate per dimension, then the reduction's.
std::vector<Term> anyStep(Terms& terms, const Func& func, size_t stage);

/// Turns the definitions of well-formed funcs into terms. An input is a function on the whole grid.
class Definitions final : public SymbolicEvaluator {
public:
  /// Which of the funcs that have no updates are replaced by their definitions.
  enum class Unfolding : uint8_t { None, Unshared, All };

  Definitions(Prover& prover, const Function& function);

  [[nodiscard]] const FuncSymbol& symbolOf(const Func& func) const {
    return symbols.at(func.buffer);
  }
  /// New functions of the same kind, for what the func holds during an update.
  FuncSymbol stateOf(const Func& func);
  /// From now on the func is known by another side's symbol.
  void share(const Func& func, const FuncSymbol& symbol);
  [[nodiscard]] bool mayBePoison() const { return poisonous; }

  /// Forgets `reads` and `steeringFlawed`.
  void restart(Unfolding how);
  /// A part of a stage's definition at one step. An update sees its own func as `state`.
  Symbolic atStep(const Expr& e, const Func& func, size_t stage, std::span<const Term> step,
                  const FuncSymbol& state);
  Term isInDomain(const Func& func, size_t stage, std::span<const Term> step);

  /// Since the restart: the applications of inputs, and of funcs that were not unfolded.
  std::vector<Term> reads;
  /// Since the restart: when a coordinate is poison, which is undefined behaviour.
  Term steeringFlawed;

private:
  Symbolic access(const Expr& e) override;

  ExprMap<FuncSymbol> symbols;
  ExprMap<const Func*> funcs;
  ExprSet sharedFuncs;
  Unfolding unfolding = Unfolding::None;
  TermMap<Symbolic> unfolded;
  Expr updated;
  FuncSymbol updatedState;
  bool poisonous = false;
};

} // namespace plumb::internal
