#pragma once

#include "ir/function.h"

#include <map>
#include <memory>

namespace plumb::internal {

/// What a pass promises beyond keeping the program's meaning.
struct PassContract {
  /// A moved allocation's size still names the bindings outside its new place.
  bool outerBindingsStayNamed = false;
  /// It makes partial results of reductions. The schedule's tails and bounds name the new funcs, so
  /// they arrive with this step.
  bool factorsReductions = false;
  /// It may refuse arguments that were accepted.
  bool setsRequirements = false;
  /// Its compiler takes uninitialised memory to hold some value, which may then steer a run.
  bool junkMaySteer = false;
};

/// A hint: for each func of partial results, the splits and fuses that went into its definition.
using AbsorbedSplits = std::map<std::string, std::vector<Split>>;

/// Where the source language leaves a float's value open, though the IR picks one.
struct FloatFreedom {
  bool zeroHasNoSign = false, roundingIsFree = false;
  /// The sides call different library functions, whose accuracy nothing fixes.
  bool mayApproximate = false;
  /// NaNs and infinities are taken not to occur.
  bool valuesAreFinite = false;
};

/// Which other arguments one may share memory with.
struct ArgumentMemory {
  enum Kind : uint8_t {
    Private, ///< none: it is a value, or nothing else can point at it
    Pointer, ///< any that is not private
    Global,  ///< any pointer, but no other global
  };
  Kind kind = Pointer;
  /// Whether the source program says that it shares none all the same.
  bool isAssumedDistinct = true;
};

/// One pass applied to one function. The verifier needs to know nothing else of the compiler.
struct Step {
  std::string pass;
  std::string function;
  std::shared_ptr<const Function> before, after;
  PassContract contract = {};
  /// Set, with `before` or `after` null, when a side could not be brought into the IR.
  std::string unsupported = {};
  /// The two sides as their own compiler prints them, if that is not `.pir`.
  std::string beforeText = {}, afterText = {};
  FloatFreedom floats = {};
  /// Set if AFTER may be wrong in a way that the IR does not hold. It can then only be refuted.
  std::string blocksProof = {};
  AbsorbedSplits absorbed = {};
  /// Set if the sides may differ in the IR and not in truth. The step then cannot be refuted.
  std::string blocksRefutation = {};
  /// By parameter. If it is empty, each buffer is a pointer that is assumed distinct.
  std::vector<ArgumentMemory> memory = {};
  /// Set if AFTER leaves a choice open: both sides with that choice made the other way. The step
  /// must hold of these too.
  std::shared_ptr<const Function> otherBefore = {}, otherAfter = {};
};

struct Trace {
  std::vector<Step> steps;
  /// What the steps take for granted, beyond what the verifier does.
  std::vector<std::string> assumptions = {};
  /// If the compiler failed, crashed or hung: the pass, and its own message. The steps before are
  /// kept.
  std::string compilerFailure = {};
};

} // namespace plumb::internal
