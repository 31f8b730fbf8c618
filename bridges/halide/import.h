#pragma once

#include "bridges/halide/syntax.h"
#include "ir/function.h"

#include <map>
#include <set>

namespace plumb::internal::halide {

/// What a dump does not say of itself.
struct Setting {
  std::vector<Parameter> parameters;
  /// The outputs that Halide has given other names, as it does to `f1`: ours, and then its own.
  std::map<std::string, std::string> renamed;
  /// Whether a loop's second bound is its last value, as after Halide 21, and not its extent.
  bool loopsEndAtMax = false;
  /// Whether the bounds of realizations are defined yet.
  bool storageIsSized = true;
  /// Whether loads may run past an allocation's end, into padding that is not printed.
  bool storageIsPadded = false;
};

struct Imported {
  Block body;
  /// Whether it has float arithmetic that is not strict; or a comparison, minimum or maximum.
  bool roundsFreely = false, ordersFreely = false;
  /// Whether a concurrent loop was made serial, for its `atomic` block.
  bool hidesRaces = false;
  /// As they are printed.
  std::set<std::string> floatLiterals = {};
};

/// The run that computes the outputs, and not the one that answers a query for bounds. Throws
/// Unsupported, naming the construct.
Imported importDump(const Clauses& clauses, const Setting& setting);

} // namespace plumb::internal::halide
