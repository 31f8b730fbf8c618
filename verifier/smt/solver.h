#pragma once

#include "verifier/proof_log.h"
#include "verifier/smt/terms.h"

#include <atomic>
#include <chrono>
#include <memory>

namespace plumb::internal {

/// The time for the whole trace has run out.
struct OutOfTime {};

struct SolverOptions {
  std::optional<std::chrono::steady_clock::time_point> deadline;
  /// Once set, the answer is no longer wanted, and time has run out.
  const std::atomic<bool>* abandoned = nullptr;
  bool cache = true;
  /// Given each query as SMT-LIB.
  std::function<void(const std::string&)> dump;

  /// As `abandoned`, for the whole trace.
  const std::atomic<bool>* cancelled = nullptr;
  ProofLog* log = nullptr;

  [[nodiscard]] bool isOutOfTime() const;
  /// Throws OutOfTime.
  void checkDeadline() const;
};

/// Z3. Every query is free of quantifiers, and bounded by Z3's resource limit, so that an answer
/// does not depend on the machine's load.
class Solver {
public:
  enum Result : uint8_t { Unsatisfiable, Satisfiable, Undecided };
  enum Effort : uint8_t {
    Quick,  ///< as Linear, but it gives up much sooner
    Linear, ///< products and floats stay uninterpreted, so a model may be spurious
    Exact,  ///< if that finds a model, or nothing, ask again with their true meanings
  };
  struct Answer {
    Result result = Undecided;
    /// If satisfiable: each wanted symbol's value, as ir/semantics.h encodes scalars.
    std::vector<uint64_t> values;
  };

  explicit Solver(const SolverOptions& options);
  ~Solver();

  /// Whether `facts` and `formula` can hold together. It is quickest when `facts` starts as it did
  /// in the previous call.
  Answer check(std::span<const Term> facts, Term formula, Effort effort,
               std::span<const Term> wanted = {});
  [[nodiscard]] int queries() const { return queryCount; }
  static std::string version();

  /// Z3's older solver for arithmetic is the quicker on many small queries about addresses. Set it
  /// before the first query.
  bool usesOlderArithmetic = false;

private:
  class Session;
  const SolverOptions& options;
  std::unique_ptr<Session> session;
  int queryCount = 0;
};

} // namespace plumb::internal
