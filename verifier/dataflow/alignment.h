#pragma once

#include "verifier/dataflow/sources.h"

namespace plumb::internal::dataflow {

/// A family of values: part of a statement's value, at each of its instances; or the elements of a
/// version of an array.
struct Values {
  const NestRun* run = nullptr;
  const Statement* statement = nullptr;
  Expr part;
  const Version* version = nullptr;

  static Values of(const Version* version) { return {version->run, nullptr, {}, version}; }
  [[nodiscard]] Values with(const Expr& other) const { return {run, statement, other}; }
  [[nodiscard]] bool is(Version::Kind kind) const {
    return version != nullptr && version->kind == kind;
  }
  bool operator==(const Values&) const = default;
};

/// Compares what two statements compute from their operands, whatever those are.
class Aligner {
public:
  struct Step {
    Values values;
    /// From the values that were asked about. It is empty if these are they.
    std::optional<Relation> relation;
  };
  using Pairs = std::vector<std::pair<Expr, Expr>>;

  Aligner(Workspace& workspace, Sources& sources, const Function& before, const Function& after)
      : workspace(workspace), sources(sources), before(before), after(after) {}

  /// Parts of the two such that, wherever AFTER's refine BEFORE's, so does the whole. Empty if none
  /// are found. `related` only guides the choice.
  std::optional<Pairs> align(const Values& was, const Values& is, const Relation& related);

  /// Where a statement's values are computed; and where those of a computed version are.
  std::vector<Step> originsOf(const Values& values);
  std::vector<Step> originsOf(const Version& version);
  /// Null unless they depend on no data.
  [[nodiscard]] const Symbolic* plainOf(const Values& values) const;
  /// Whether both are one value, the same in all instances.
  [[nodiscard]] bool areOneConstant(const Values& was, const Values& is) const;
  /// The related pairs at which one such does not refine the other.
  Relation differences(const Values& was, const Values& is, const Relation& related);

private:
  std::vector<Step> stepsOf(const NestRun& run, const Sources::List& list);
  [[nodiscard]] bool isInput(const Values& values) const;
  bool alignParts(const Values& was, const Values& is, const Relation& related, Pairs& pairs,
                  std::set<std::pair<const ExprNode*, const ExprNode*>>& seen);
  bool isSwapped(const Values& was, const Values& is, const Relation& related);
  int likeness(const Values& was, const Values& is, const Relation* related, int depth);
  int likenessOfOrigins(const Step& old, const Step& now, const Relation* related, int depth);
  std::vector<Expr> inputsOf(const Values& values);
  std::optional<Pairs> alignByMeaning(const Values& was, const Values& is, const Relation& related,
                                      bool maySolve);

  Workspace& workspace;
  Sources& sources;
  const Function& before;
  const Function& after;
};

} // namespace plumb::internal::dataflow
