#pragma once

#include "verifier/smt/term.h"

#include <llvm/ADT/DenseSet.h>

#include <deque>

namespace plumb::internal {

/// Owns terms. It throws Unsupported rather than grow without limit.
class Terms {
public:
  /// An uninterpreted function. An integer result lies in [min, max].
  struct Symbol {
    std::string name;
    Type type;
    Wide min = 0, max = 0;
  };
  /// Smaller numbers mean other things to the interpreter.
  static constexpr uint32_t firstId = 4;

  Terms() = default;
  Terms(const Terms&) = delete;
  Terms& operator=(const Terms&) = delete;

  Term number(Wide value);
  Term truth(bool value);
  /// An IR scalar, as ir/semantics.h encodes it.
  Term scalar(Type type, uint64_t bits);

  size_t declare(std::string name, Type type) {
    return declare({std::move(name), type, type.min(), type.max()});
  }
  size_t declare(Symbol symbol);
  Term call(size_t function, std::vector<Term> arguments);
  Term fresh(std::string name, Type type) { return call(declare(std::move(name), type), {}); }
  [[nodiscard]] const Symbol& symbolOf(Term application) const {
    return symbols[size_t(application->value)];
  }

  /// The one term with this structure. It folds nothing.
  Term intern(TermNode node);
  [[nodiscard]] Term withId(uint32_t id) const { return Term(&nodes[id - firstId]); }

  /// What `wrap` remembers, by a term's id and a width: a term's plainest equal modulo that
  /// width, and the form that such a term was first given in a type.
  std::unordered_map<uint64_t, Term> unwrapped, wrapped;

private:
  /// With its hash beside it, so that a search seldom has to look at another node.
  struct Entry {
    uint32_t hash;
    const TermNode* node;

    static Entry getEmptyKey() { return {0, nullptr}; }
    static Entry getTombstoneKey() { return {1, nullptr}; }
    static unsigned getHashValue(Entry entry) { return entry.hash; }
    static bool isEqual(Entry a, Entry b);
  };
  std::deque<TermNode> nodes;
  llvm::DenseSet<Entry, Entry> table;
  std::vector<Symbol> symbols;
};

} // namespace plumb::internal
