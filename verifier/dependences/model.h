#pragma once

#include "verifier/dependences/notation.h"
#include "verifier/symbolic/evaluator.h"

namespace plumb::internal {

/// A body whose bounds, conditions and subscripts are affine, as a list of accesses.
struct AffineModel {
  struct Access {
    /// Of its instances; and of its array, which is shared with the other side if it is an
    /// argument.
    std::string name, array;
    bool isArgument = false;
    /// Of an argument that may overlap another. All such are followed as one cell, which each store
    /// to them reads too, so that their stores keep their order and their loads their turn.
    bool isShared = false;
    std::vector<Term> at;
    /// The loops around it, outermost first, and when it runs.
    std::vector<const For*> loops;
    Term runs;
    /// Its place in the text: that of each loop around it, and then its own.
    std::vector<int> order;
  };
  struct Write {
    Access access;
    /// The value, in terms of its slots.
    Symbolic shape;
    /// Each is a load, by its place in `loads`, or an affine value.
    std::vector<std::variant<size_t, Term>> slots;
    /// Whether the value is just its one load.
    bool isCopy = false;
  };
  /// Behaviour is undefined if `broken` holds in any iteration.
  struct Obligation {
    size_t depth = 0;
    Term broken;
  };

  std::vector<Access> loads;
  std::vector<Write> writes;
  std::vector<Obligation> obligations;
  /// The model is wrong if one of these is broken: a flat index was taken for coordinates, or a sum
  /// not to wrap.
  std::vector<Obligation> premises;
};

/// Stand for the same inputs of a value on both sides, by type and number.
using SlotSymbols = std::map<std::tuple<Type::Kind, int, size_t>, Symbolic>;

/// How a model takes wide sums that may wrap, in bounds, conditions and subscripts.
enum class Wrapping : uint8_t {
  Ignored, ///< as a premise, they do not
  Exact,
};

/// `side` starts the accesses' names. What BEFORE assumes of its data is left out; AFTER may assume
/// nothing of it. Throws Unproved.
AffineModel modelOf(Prover& prover, const Function& function, char side, Notation& notation,
                    SlotSymbols& slots, Wrapping wrapping);

} // namespace plumb::internal
