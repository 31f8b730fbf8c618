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
  /// The address of its object; and that one's number, or 0 if it is not known.
  Term base = {};
  size_t object = 0;
  Graph::Part part = Graph::Part::Bytes;
  /// Not 0 for a store that leaves so many bytes uninitialised.
  int64_t forgotten = 0;

  [[nodiscard]] int64_t bytes() const {
    return forgotten > 0 ? forgotten : part == Graph::Part::Bytes ? type.bytes() : u64.bytes();
  }
  [[nodiscard]] auto shape() const { return std::tuple(type.bits, part, forgotten); }
};

/// Objects that may overlap, or that other code can reach, share the first region. Its contents are
/// some unknown bytes, then the writes.
struct Region {
  struct Write {
    Access access;
    Symbolic value;
    /// A name for all of the contents after it.
    Term state;
  };
  Term base;
  std::vector<Write> writes = {};
  /// A name for which objects are still there. Null while none can have been freed.
  Term epoch = {};

  [[nodiscard]] Term state() const { return writes.empty() ? base : writes.back().state; }
};
using Regions = std::vector<Region>;

/// Memory as both sides see it: bytes at addresses, each of which may be poison.
class MemoryModel {
public:
  /// Where an object is.
  struct Buffer {
    size_t region = 0;
    Term address, size;
    /// Its number, or 0 if that is not known.
    size_t object = 0;
  };

  /// Assumes what holds of every object.
  MemoryModel(Prover& prover, Facts& facts, const Function& before, const Graph& graph,
              const Graph& after);

  /// The object with that number.
  Buffer bufferOf(Term number);
  /// That no call has freed the object.
  Term isStillThere(const Region& region, const Buffer& buffer);
  /// The region after code that may have stored anything.
  Region changed(const Region& region, bool mayFree = false) {
    return {terms.fresh("memory", u64), {}, mayFree ? terms.fresh("epoch", u64) : region.epoch};
  }
  /// Whether only one side has the region's object. The sides need not agree on it.
  [[nodiscard]] bool isOneSided(size_t region) const { return oneSided.contains(region); }
  [[nodiscard]] bool areDistinctObjects(const Access& a, const Access& b) const;
  /// With `asks`, the facts are used to see past earlier writes.
  Symbolic read(const Region& region, const Access& access, bool asks);
  void write(Region& region, const Access& access, Symbolic value);

  /// Notes what BEFORE is about to write; or, for AFTER, gives that in place of a value which
  /// refines it. AFTER can only be the worse for that, and later loads are then the same terms.
  Symbolic alignedWithBefore(const Region& region, const Access& access, Symbolic value,
                             bool isBefore);

  /// Until the scope ends: that BEFORE makes this access, so that its alias class may be relied on.
  void witness(const Access& access);
  /// BEFORE's accesses at that very address.
  [[nodiscard]] std::span<const Access> witnessesAt(Term address) const;
  /// An equal address, in the form that BEFORE's addresses in that buffer have, if one is found.
  Term alignedWithWitnesses(const Access& access);

  /// Throws Unproved unless AFTER's memory refines BEFORE's, and AFTER stores nowhere else. Both
  /// began as `start`. If the function `returns` now, its stack does not matter.
  void requireRefinement(const Regions& start, const Regions& before, const Regions& after,
                         bool returns);

  /// In the order of the graph's objects.
  std::vector<Buffer> buffers;
  Regions initial;

private:
  using Write = Region::Write;

  [[nodiscard]] Term doNotMeet(const Access& a, const Access& b) const;
  Symbolic search(const Region& region, const Access& access, bool asks);
  Symbolic bitsOf(const Write& write);
  std::vector<Write> netWrites(std::span<const Write> writes, bool returns);
  void requireRefinement(const Region& start, std::vector<Write> before, std::vector<Write> after);
  size_t function(const char* name, const Access& access, Type result);
  [[nodiscard]] std::optional<Term> constantAt(const Access& access) const;

  Prover& prover;
  Terms& terms;
  Facts& facts;
  const Graph& graph;
  /// Those of both sides.
  std::vector<Graph::Object> objects;
  std::set<size_t> oneSided;
  size_t startOf, sizeOf, survives;
  std::map<std::string, size_t> functions;
  std::map<std::tuple<uint32_t, uint32_t, uint32_t, Type::Kind, uint8_t, Graph::Part>, Symbolic>
      reads;
  /// By the state, the address and the guard.
  std::map<std::tuple<uint32_t, uint32_t, uint32_t, Type::Kind, uint8_t, Graph::Part>, Symbolic>
      writesBefore;
  TermMap<std::vector<Access>> witnesses;
  std::vector<Term> witnessedAddresses;
};

/// That two accesses have no byte in common, if both happen.
Term areDisjoint(const Access& a, const Access& b);

} // namespace plumb::internal::product
