#pragma once

#include "verifier/dataflow/alignment.h"

namespace plumb::internal::dataflow {

/// Shows that AFTER's outputs refine BEFORE's, by following both back to the arguments.
///
/// A claim says that two families of values are equal at each pair in a relation. It holds if both
/// apply one operator, and their operands are equal too; so it leads to more claims. For
///
///     c[i] = c[i] + a[k]      against      c[i] = c[i] + a[4*t + u]
///
/// the claim for the last `k` leads to one for the `k` before it. When a claim comes back like
/// that, it is widened to the equations that both keep, here `k = 4*t + u`. Once the wider claim
/// leads only to itself and to claims that hold, it holds by induction on the order of the runs.
class Matcher {
public:
  /// Says whether a relation is empty wherever that matters.
  using IsNever = std::function<bool(const Relation&)>;

  /// Only the parameters in `context` are looked at.
  Matcher(Workspace& workspace, Sources& sources, Aligner& aligner, const Program& before,
          const Program& after, Relation context, IsNever isNever);

  /// With `guessesWholeArrays`, the inputs of two runs of one nest are claimed equal without a look
  /// inside. That is quick, but asks for more than is needed.
  bool match(bool guessesWholeArrays);
  [[nodiscard]] bool hasGuessed() const { return guessed; }

  /// After a failure: the pairs that were not shown equal, and why not.
  std::optional<Relation> failure;
  std::string reason;
  /// For each output, by its number: elements that may rest on the failure at these parameters.
  std::map<size_t, Relation> outputsAffected(const Relation::Values& values);

  /// Whether anything refines an uninitialised operand.
  bool undefIsAsPoison = false;
  /// Whether reductions are compared as sets of terms, where their order is open.
  bool reordersReductions = false;
  /// If so, that is only done for integers.
  bool keepsFloatOrder = false;

private:
  struct Claim;
  /// From a claim to one that it leads to.
  struct Edge {
    Claim* claim = nullptr;
    std::optional<Relation> before, after;
  };
  struct Claim {
    Values was, is;
    /// Whether the values reach an output as they are.
    bool isOutput = false;
    /// Greater than that of each claim that it leads to, unless they are on a cycle.
    std::array<size_t, 7> priority{};
    /// What is asked, and what has been followed. If it was widened: to these equations.
    std::optional<Relation> pending, relation, equations;
    std::optional<Aligner::Pairs> parts;
    std::vector<Edge> edges;
    std::vector<size_t> outputs;
  };
  using Steps = std::vector<Aligner::Step>;

  Claim& add(const Values& was, const Values& is, bool isOutput, const Relation& relation);
  void add(Claim& parent, const Steps& was, const Steps& is, bool isOutput);
  Claim* addWhole(const Version* was, const Version* is, bool isOutput);
  void addByNests(const Version* was, const Version* is, bool isOutput);
  bool settle();
  bool isOnCycle(Claim& claim);
  void follow(Claim& claim);
  void followVersions(Claim& claim);
  void followOperands(Claim& claim);
  bool followReduction(Claim& claim);
  void fail(Claim& claim, const Relation& pairs);
  bool matchChecks();
  bool matchCheck(const NestRun& run, const Statement& check);

  Workspace& workspace;
  Sources& sources;
  Aligner& aligner;
  const Program& before;
  const Program& after;
  Relation context;
  IsNever isNever;
  using Key = std::tuple<const void*, const void*, const void*>;
  std::map<std::tuple<Key, Key, bool>, Claim> claims;
  std::map<std::array<size_t, 7>, Claim*> queue;
  /// The runs of AFTER; and those that are, or were claimed to be, runs of BEFORE too.
  std::set<const NestRun*> afterRuns, matchedRuns;
  std::set<std::tuple<const Version*, const Version*, bool>> wholeArrays;
  Claim* failed = nullptr;
  bool guessed = false;
};

} // namespace plumb::internal::dataflow
