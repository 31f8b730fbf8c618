#pragma once

#include <functional>
#include <string>
#include <vector>

namespace plumb::internal {

/// One thing that a method needed to know.
struct Obligation {
  std::string method;
  /// Empty for a question asked on the way, such as at which size a difference might show.
  std::string claim;
  /// `holds`, `not shown` or `undecided`; without a claim, the solver's own answer.
  std::string result;
  /// Empty if it needed no solver.
  std::string smt;
};

/// Keeps a step's obligations for people to read. No verdict depends on it.
class ProofLog {
public:
  static constexpr size_t mostObligations = 5000, mostBytes = 8 << 20;

  /// `method` is read as each is added.
  explicit ProofLog(const std::string& method) : method(method) {}
  /// Until `conclude`, queries belong to this claim.
  void claim(const std::string& text);
  void conclude(const char* result);
  void query(const char* answer, const std::function<std::string()>& smt);

  std::vector<Obligation> obligations;
  int omitted = 0;

private:
  void add(Obligation obligation);

  const std::string& method;
  Obligation open;
  size_t bytes = 0;
};

} // namespace plumb::internal
