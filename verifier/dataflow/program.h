#pragma once

#include "verifier/dataflow/definitions.h"
#include "verifier/dataflow/polyhedra.h"

#include <set>

namespace plumb::internal::dataflow {

/// How a program takes wide sums that may wrap, in bounds, conditions and subscripts.
enum class Wrapping : uint8_t {
  Ignored, ///< as a premise, they do not
  Exact,
};

enum class Side : uint8_t { Before, After };

/// One side of a step, as the dataflow prover sees it.
struct Program {
  /// Some iterations of some loops.
  struct Instances {
    Term condition;
    /// By depth.
    std::vector<const For*> loops;
    /// The premises on the way to them.
    Term premises;
  };
  /// An array that the caller or a callee gets to see. A scalar is one of rank 0.
  struct Output {
    /// Equal on both sides if they are the same output.
    std::string outline;
    const Version* version = nullptr;
    /// The statement of the body that shows it; or null, for the end.
    const Stmt* stmt = nullptr;
    std::string label;
    /// Reads one element there.
    std::function<Expr(std::span<const Wide>)> element;
  };
  struct Place {
    const NestRun* run = nullptr;
    /// For each of its statements, by depth.
    std::vector<std::vector<const For*>> loops;
  };

  std::vector<Place> nests;
  /// The loops whose counters, in the definitions, are not their own variables.
  std::set<const For*> rebasedLoops;
  std::vector<Output> outputs;
  /// Where its behaviour is undefined, whatever the data.
  std::vector<Instances> faults;
  /// Where the definitions are not the program: a flat index was taken for coordinates that it does
  /// not have, or a sum was taken not to wrap.
  std::vector<Instances> brokenPremises;
  /// Whether it is defined wherever it has none of `faults`, and no race.
  bool hasNoOtherFaults = true;
};

/// What the two sides of a step share.
struct Workspace {
  Prover& prover;
  /// For a wide unsigned argument, a symbol for its signed value. Mostly it is used as that.
  TermMap<Term>& signedArguments;
  Polyhedra polyhedra;
  Definitions definitions = {};
};

/// Throws Unproved if the body is not affine.
Program programOf(Workspace& workspace, const Function& function, Side side, Wrapping wrapping);

} // namespace plumb::internal::dataflow
