#pragma once

#include "verifier/lockstep/places.h"

#include <deque>

namespace plumb::internal {

/// One side of a lock-step walk. It sees a block as a list of effects (stores, loops, a return),
/// each under a guard, and deals with everything between them itself.
class Walker : public SymbolicEvaluator {
public:
  Walker(Prover& prover, const Function& function);

  /// Moves to the next effect of the current loop's body, unless it is at one. Null at the end.
  const Stmt* advance();
  /// What `advance` would give, with nothing evaluated.
  [[nodiscard]] const Stmt* peek() const;
  /// Steps over the current effect.
  void pass();
  /// How many loops over the current loop's variable stand in a row, counting from it.
  [[nodiscard]] size_t runLength() const;

  /// When the current effect happens.
  [[nodiscard]] Term guard() const { return frames.back().guard && accepted; }
  /// How many lanes the current effect stands for, inside a vectorized loop that was opened.
  [[nodiscard]] int lanes() const { return frames.back().lanes; }
  /// Whether the requirements since the last call were met.
  Term takeAccepted() { return std::exchange(accepted, terms.truth(true)); }

  /// Each replaces the current loop: by its iterations, or by any one lane.
  void unroll(Term begin, int64_t count);
  void openLanes(Term begin, int count);
  /// Starts on the current loop's body, to be walked beside the other side's.
  void enter(Term variable, Term guard);
  void enterWhile(Term guard);
  void leave();
  /// Call when memory may have changed since the current effect was reached.
  using SymbolicEvaluator::forgetShared;

  Place placeOf(const Expr& access);
  Symbolic valueOf(const Store& store);
  /// The value of something that steers the run, which must be sound where `active` holds.
  Term steering(const Expr& e, Term active);

  /// The statement last looked at.
  const Stmt* current = nullptr;

protected:
  /// The run has undefined behaviour unless `condition` holds.
  virtual void definedOnlyIf(Term condition, const std::string& claim) = 0;
  /// Sees each access.
  virtual void located(const Place& /*place*/) {}
  /// Sees the value of each let that is an allocation's extent, and may give an equal term for it.
  virtual Term extentNamed(const Expr& variable, Term value) = 0;
  Term address(const Expr& buffer) override;
  size_t depth = 0;

private:
  struct Frame {
    const Block* block = nullptr;
    Term guard;
    int lanes = 1;
    /// The body of a matched loop, or the function's. `advance` stops at its end.
    bool isLevel = false;
    /// Of an unrolled loop: what its variable is set to when the frame starts.
    Expr variable = {};
    Term value = {};
    size_t next = 0;
    std::vector<SymbolicStorage*> owned = {};
  };

  void open(const Block& block, Term guard) { frames.push_back({&block, guard, lanes()}); }
  void close();
  void step(const Stmt& stmt);
  void useConstant(const Expr& required);
  SymbolicStorage& create(SymbolicStorage::Kind kind, const Expr& buffer);
  [[nodiscard]] const For& currentLoop() const {
    return *(*frames.back().block)[frames.back().next].as<For>();
  }

  std::vector<Frame> frames;
  std::deque<SymbolicStorage> storages;
  ExprMap<Handle> handles;
  ExprSet extents;
  /// While the value of an atomic store is evaluated: its buffer.
  Expr updated;
  Term accepted;
  int clock = 0;
};

} // namespace plumb::internal
