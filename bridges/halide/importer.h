#pragma once

#include "bridges/halide/import.h"
#include "bridges/halide/operand.h"

#include <map>

namespace plumb::internal::halide {

/// Expressions are in expressions.cpp, and statements in statements.cpp.
class DumpImporter {
public:
  /// If `keepsLanes`, no variable is a vector.
  DumpImporter(const Setting& setting, bool keepsLanes);
  Imported import(const Clauses& clauses);

private:
  /// What a name stands for: one of these.
  struct Meaning {
    Operand value = {};
    /// Storage; or, with `describes`, the `halide_buffer_t` of an argument.
    Expr buffer = {};
    const Parameter* describes = nullptr;
    std::vector<Meaning> members = {};
    /// Why it cannot be used. Halide binds much that nothing needs.
    std::string obstacle = {};
    bool isValue = false;
  };
  using Scope = std::unordered_map<std::string, std::vector<Meaning>>;

  /// Unbinds what was bound during its life.
  class Bindings {
  public:
    explicit Bindings(DumpImporter& importer) : importer(importer), kept(importer.bound.size()) {}
    Bindings(const Bindings&) = delete;
    Bindings& operator=(const Bindings&) = delete;
    ~Bindings();

  private:
    DumpImporter& importer;
    size_t kept;
  };

  static Meaning valued(Operand value) { return {.value = std::move(value), .isValue = true}; }
  void bind(const std::string& name, Meaning meaning);
  [[nodiscard]] Meaning* find(const std::string& name);
  const Meaning& lookUp(const std::string& name);
  Expr storageCalled(const std::string& name);

  Meaning meaningOf(const Phrase& phrase);
  /// The same, but what is not supported is only an error if it is used.
  Meaning deferredMeaningOf(const Phrase& phrase);
  Operand valueOf(const Phrase& phrase);
  Expr scalarOf(const Phrase& phrase) { return valueOf(phrase).scalar(); }
  /// Its loads are made only where `condition` holds.
  Operand valueWhere(const Operand& condition, const Phrase& phrase);
  Expr literal(const Phrase& phrase);
  Operand placeOf(const Phrase& indexed, Type element, const Operand& condition);
  Operand elementOf(const Expr& buffer, std::span<const Phrase> coordinates);
  std::optional<Meaning> fieldOfBuffer(const Phrase& call);
  Operand choose(const Phrase& call);
  Operand compute(const Phrase& call);
  void noteFloats(const Phrase& call, Operands operands);

  Block importBlock(const Clauses& clauses);
  void importAll(const Clauses& clauses);
  void importClause(const Clause& clause);
  void emit(Stmt stmt);
  Operand named(const std::string& name, const Operand& value);
  void importLet(const Clause& clause);
  void importAssert(const Clause& clause);
  void importEvaluate(const Clause& clause);
  void importIf(const Clause& clause);
  void importLoop(const Clause& clause);
  void emitLoop(For loop, bool hasAtomics);
  void importRealize(const Clause& clause);
  void importProvide(const Clause& clause);
  void importAllocate(const Clause& clause);
  void importStore(const Clause& clause);
  void importParallelCall(const Phrase& call);

  const Setting& setting;
  bool keepsLanes;
  Imported result;
  Scope scope;
  std::vector<std::string> bound;
  std::map<std::string, const Clauses*> closures;
  /// In a closure, until the first name that is not bound has taken it.
  Expr taskVariable;
  /// The realizations that are open. A buffer's type is not known until it is first stored to.
  struct Realization {
    std::string name;
    std::vector<Expr> buffers = {};
  };
  std::vector<Realization> realizations;
  Block* out = nullptr;
  int line = 0;
  /// Where the expression at hand makes its loads.
  Operand mask;
  bool isStrict = false;
  int atomics = 0;
};

} // namespace plumb::internal::halide
