#pragma once

#include "ir/graph.h"
#include "verifier/product/facts.h"
#include "verifier/symbolic/evaluator.h"

namespace plumb::internal::product {

/// One access of a run. It only happens where `guard` holds.
struct Access {
  size_t region = 0;
  Term address, guard;
  Type type;
  bool isStore = false;
  size_t aliasClass = 0;
  int line = 0;
};

/// Arguments that may overlap share a region. Its contents are some unknown bytes, then the writes.
struct Region {
  struct Write {
    Access access;
    Symbolic value;
    /// A name for all of the contents after it.
    Term state;
  };
  Term base;
  std::vector<Write> writes = {};

  [[nodiscard]] Term state() const { return writes.empty() ? base : writes.back().state; }
};
using Regions = std::vector<Region>;

/// Memory as both sides see it: bytes at addresses, each of which may be poison.
class MemoryModel {
public:
  /// A pointer argument's buffer.
  struct Buffer {
    size_t region = 0;
    Term address, size;
  };

  /// Assumes what holds of every buffer.
  MemoryModel(Prover& prover, Facts& facts, const Function& before, const Graph& graph);

  Region unknownRegion() { return {terms.fresh("memory", u64)}; }
  /// With `asks`, the facts are used to see past earlier writes.
  Symbolic read(const Region& region, const Access& access, bool asks);
  void write(Region& region, const Access& access, Symbolic value);

  /// Until the scope ends: that BEFORE makes this access, so that its alias class may be relied on.
  void witness(const Access& access);
  /// BEFORE's accesses at that very address.
  [[nodiscard]] std::span<const Access> witnessesAt(Term address) const;
  /// An equal address, in the form that BEFORE's addresses in that buffer have, if one is found.
  Term alignedWithWitnesses(const Access& access, Term base);

  /// Throws Unproved unless AFTER's memory refines BEFORE's, and AFTER stores nowhere else. Both
  /// began as `start`.
  void requireRefinement(const Regions& start, const Regions& before, const Regions& after);

  /// In the order of the graph's pointers.
  std::vector<Buffer> buffers;
  Regions initial;

private:
  using Write = Region::Write;

  [[nodiscard]] Term doNotMeet(const Access& a, const Access& b) const;
  Symbolic search(const Region& region, const Access& access, bool asks);
  Symbolic bitsOf(const Write& write);
  std::vector<Write> netWrites(std::span<const Write> writes);
  void requireRefinement(const Region& start, std::vector<Write> before, std::vector<Write> after);
  size_t function(const char* name, Type of, Type result);

  Prover& prover;
  Terms& terms;
  Facts& facts;
  const Graph& graph;
  std::map<std::string, size_t> functions;
  std::map<std::tuple<uint32_t, uint32_t, uint32_t, Type::Kind, uint8_t>, Symbolic> reads;
  TermMap<std::vector<Access>> witnesses;
  std::vector<Term> witnessedAddresses;
};

/// That two accesses have no byte in common, if both happen.
Term areDisjoint(const Access& a, const Access& b);

} // namespace plumb::internal::product
