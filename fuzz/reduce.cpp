#include "fuzz/reduce.h"

#include <algorithm>

namespace plumb::internal {
namespace {

std::optional<Finding> refutationIn(const Trace& trace, const CheckRequest& request,
                                    const VerifyOptions& options) {
  Report report = verify(trace, options);
  if (report.verdict() != Verdict::Refuted) return std::nullopt;
  const Counterexample& example = report.steps.back().counterexample.value();
  return Finding{Finding::Verifier, report.steps.back().pass, nameOf(example.kind), example.message,
                 request.device};
}

} // namespace

std::optional<Finding> refutationOf(const CheckRequest& request, const VerifyOptions& options) {
  return refutationIn(request.trace(), request, options);
}

Reduction reduceRefuted(CheckRequest request, const VerifyOptions& options, const Finding& finding,
                        const std::function<void(const Reduction&)>& improved) {
  const CheckRequest original = request;
  Reduction result{finding, request.source.text};
  auto isAlike = [&](const std::optional<Finding>& found) {
    return found && found->group() == finding.group();
  };
  auto stillFails = [&](const std::string& text) {
    request.source.text = text;
    try {
      // Most edits lose the fault, so its own pass is asked first, and those before it only then.
      Trace trace = request.trace();
      Trace own = trace;
      std::erase_if(own.steps, [&](const Step& step) { return step.pass != finding.pass; });
      if (!isAlike(refutationIn(own, request, options))) return false;
      std::optional<Finding> first = refutationIn(trace, request, options);
      if (!isAlike(first)) return false;
      result = {*first, request.source.text};
      if (improved) improved(result);
      return true;
    } catch (const UserError&) {
      return false;
    }
  };
  original.frontEnd().reduce(original, stillFails);
  return result;
}

} // namespace plumb::internal
