#pragma once

#include "verifier/product/executor.h"

namespace plumb::internal::product {

/// All that a function of counted loops does, as formulas in the loops' trip numbers. Each load
/// from memory that is written gives an unknown.
struct Summary {
  struct Loop {
    size_t header;
    /// Its trips are numbered from 0 to `last`.
    Term trip, last;
  };
  /// The outermost first.
  using Nest = std::vector<Loop>;
  /// In the order of the text.
  struct Event {
    Access access;
    Symbolic value;
    Nest nest;
  };
  /// What must hold on every trip for the function to be defined.
  struct Need {
    Term condition;
    int line;
    Nest nest;
  };

  std::vector<Event> events;
  std::vector<Need> needs;
  std::vector<Symbolic> results;
  /// The unknowns of the loads that are in loops.
  TermSet loadedInLoops;
};

/// `tripOf` gives the symbol for a loop's trip number, by its header. `written` are the regions
/// that either side stores to. Throws Unproved unless each loop carries only counters, and its
/// number of trips is found.
Summary summarise(World& world, Executor& side, const std::set<size_t>& written,
                  const std::function<Term(size_t header)>& tripOf);

} // namespace plumb::internal::product
