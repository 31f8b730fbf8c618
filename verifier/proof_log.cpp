#include "verifier/proof_log.h"

#include <utility>

namespace plumb::internal {

void ProofLog::claim(const std::string& text) { open = {method, text}; }

void ProofLog::conclude(const char* result) {
  open.result = result;
  add(std::exchange(open, {}));
}

void ProofLog::query(const char* answer, const std::function<std::string()>& smt) {
  std::string text = bytes < mostBytes ? smt() : "; The step's queries are too long to keep.\n";
  bytes += text.size();
  if (open.claim.empty())
    add({method, "", answer, std::move(text)});
  else
    open.smt = std::move(text);
}

void ProofLog::add(Obligation obligation) {
  if (obligations.size() < mostObligations || obligation.result == "not shown")
    obligations.push_back(std::move(obligation));
  else
    ++omitted;
}

} // namespace plumb::internal
