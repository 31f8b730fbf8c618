#include "driver/gate/gate.h"

#include "ir/workers.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <chrono>
#include <mutex>

namespace plumb::internal {
namespace {

namespace json = llvm::json;

/// No two lists of parts give the same text.
template <class... Parts> std::string keyOf(const Parts&... parts) {
  return (concat(concat(parts).size(), ':', parts) + ...);
}

/// Another compiler's passes are not part of this build, so they always run, and what they printed
/// is the key.
std::string keyOf(const Trace& trace) {
  std::string key = keyOf(trace.compilerFailure, join(trace.assumptions, "\n"));
  for (const Step& step : trace.steps) {
    key += keyOf(step.pass, step.function, step.unsupported, step.blocksProof,
                 int(step.before == step.after));
    for (const Function* side : {step.before.get(), step.after.get()})
      key += keyOf(side != nullptr && side->origin && step.before != step.after ? side->origin->text
                                                                                : "");
  }
  return key;
}

std::string refusalReport(const char* key, const std::string& message) {
  return llvm::formatv("{0}", json::Value(json::Object{{"format", Report::format},
                                                       {"verdict", nameOf(Verdict::Unknown)},
                                                       {"seconds", 0},
                                                       {"assumptions", json::Array()},
                                                       {"steps", json::Array()},
                                                       {key, jsonText(message)}}));
}

void check(CaseResult& result, const GateOptions& options) {
  const GateCase& checked = result.checked;
  CheckRequest request{Source::read(checked.file),
                       checked.schedule,
                       checked.device,
                       options.bugs,
                       options.passes,
                       options.halide,
                       options.added};
  std::optional<Trace> trace;
  if (request.source.language != Source::Plumb || request.halide) trace = request.trace();
  VerifyOptions verifying = options.verifying;
  verifying.jobs = 1;
  std::string question =
      keyOf(result.name(), request.source.text, join(options.bugs.all(), ","),
            int(verifying.aliasing), verifying.timeoutSeconds, trace ? keyOf(*trace) : "");
  if (std::optional<std::string> known =
          options.cache && !verifying.dumpQuery ? options.cache->find(question) : std::nullopt) {
    result.report = *known;
    result.isCached = true;
    return;
  }
  std::string prefix = result.name() + "-";
  std::ranges::replace(prefix, '/', '_');
  if (verifying.dumpQuery)
    verifying.dumpQuery = [&](const std::string& name, const std::string& text) {
      options.verifying.dumpQuery(prefix + name, text);
    };
  Report report = verify(trace ? *trace : request.trace(), verifying);
  result.report = report.json();
  // More time, or a quieter machine, may decide what is unknown.
  if (options.cache && report.verdict() != Verdict::Unknown)
    options.cache->keep(question, result.report);
}

CaseFailure judge(const CaseResult& result, const GateOptions& options) {
  const CaseOutcome* old = options.baseline ? options.baseline->find(result.checked) : nullptr;
  if (old != nullptr) return regressionOf(result.outcome, *old);
  if (result.checked.shouldFail)
    return result.outcome.isCutShort()
               ? CaseFailure()
               : CaseFailure{CaseFailure::Undecided, concat("it is marked XFAIL, but is ",
                                                            nameOf(result.outcome.verdict()))};
  // A new case has no proof to lose.
  return failureOf(result.outcome, options.baseline && options.required != Verdict::Proved
                                       ? Verdict::Unknown
                                       : options.required);
}

CaseResult resultOf(const GateCase& checked, const GateOptions& options) {
  auto start = std::chrono::steady_clock::now();
  CaseResult result{checked};
  try {
    check(result, options);
  } catch (const UserError& error) {
    result.report = refusalReport("error", error.what());
  } catch (const LimitError& error) {
    result.report = refusalReport("error", concat(checked.file, ": error: ", error.what()));
  } catch (const std::exception& error) {
    result.report = refusalReport("compiler_failure", concat("internal error: ", error.what()));
  }
  result.outcome =
      CaseOutcome::of(*llvm::cantFail(json::parse(result.report)).getAsObject()).value();
  result.failure = judge(result, options);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

} // namespace

std::vector<CaseResult> runGate(std::span<const GateCase> cases, const GateOptions& options,
                                const std::function<void(const CaseResult&)>& progress) {
  std::vector<CaseResult> results(cases.size());
  std::mutex mutex;
  forEachInParallel(cases.size(), options.verifying.jobs, [&](size_t i) {
    results[i] = resultOf(cases[i], options);
    std::scoped_lock lock(mutex);
    progress(results[i]);
  });
  return results;
}

} // namespace plumb::internal
