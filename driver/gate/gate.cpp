#include "driver/gate/gate.h"

#include "ir/text/text.h"
#include "ir/workers.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <chrono>
#include <set>

namespace plumb::internal {
namespace {

namespace json = llvm::json;

/// No two lists of parts give the same text.
template <class... Parts> std::string keyOf(const Parts&... parts) {
  return (concat(concat(parts).size(), ':', parts) + ...);
}

/// Another compiler's passes are not part of this build, so they always run, and what they printed
/// is the key, with what was made of it.
std::string keyOf(const Trace& trace) {
  llvm::BLAKE3 hash;
  hash.update(keyOf(trace.compilerFailure, join(trace.assumptions, "\n")));
  std::set<const void*> seen;
  for (const Step& step : trace.steps) {
    hash.update(keyOf(step.pass, step.function, step.sides.reason(), step.unmodelledChange,
                      step.unmodelledFreedom, step.beforeText, step.afterText,
                      int(!step.changesAnything())));
    for (const ArgumentMemory& memory : step.memory)
      hash.update(keyOf(int(memory.kind), int(memory.isAssumedDistinct)));
    for (const Function* side : {step.before().get(), step.after().get()}) {
      if (side == nullptr || !step.changesAnything()) continue;
      hash.update(keyOf(print(*side), side->origin && seen.insert(side->origin.get()).second
                                          ? side->origin->text
                                          : ""));
    }
  }
  return llvm::toHex(hash.final());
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
  request.optimizer = options.optimizer;
  Deadline deadline(options.verifying.timeoutSeconds);
  if (options.deadline.secondsLeft() < deadline.secondsLeft()) deadline = options.deadline;
  request.setDeadline(deadline);
  std::optional<Trace> trace;
  // Only the compiler that is part of this program is known by its build.
  if (!request.frontEnd().takes(FrontEnd::Lowering)) trace = request.trace();
  VerifyOptions verifying = options.verifying;
  verifying.jobs = 1;
  verifying.goesOnAfterRefuting = true;
  std::string question = keyOf(result.name(), request.source.text, join(options.bugs.all(), ","),
                               int(verifying.aliasing), verifying.timeoutSeconds,
                               trace && options.cache ? keyOf(*trace) : "");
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
  if (!trace) trace = request.trace();
  verifying.timeoutSeconds = secondsToVerify(*trace, deadline);
  Report report = verify(*trace, verifying);
  result.report = report.json();
  result.isUnfinished =
      options.deadline.hasPassed() &&
      std::ranges::count(report.steps, Verdict::Unknown, &StepReport::verdict) > 0;
  // More time, or a quieter machine, may decide what is unknown.
  if (options.cache && !deadline.hasPassed() && report.compilerFailure.empty() &&
      std::ranges::count(report.steps, Verdict::Unknown, &StepReport::verdict) == 0)
    options.cache->keep(question, result.report);
}

CaseFailure judge(const CaseResult& result, const GateOptions& options) {
  const CaseOutcome* old = options.baseline ? options.baseline->find(result.checked) : nullptr;
  if (old != nullptr) return regressionOf(result.outcome, *old);
  if (result.checked.shouldFail)
    return result.outcome.isCutShort() || result.outcome.verdict() == Verdict::Refuted
               ? CaseFailure()
               : CaseFailure{CaseFailure::Undecided, concat("it is marked XFAIL, but is ",
                                                            nameOf(result.outcome.verdict()))};
  // A new case has no proof to lose.
  return failureOf(result.outcome, options.baseline && options.required != Verdict::Proved
                                       ? Verdict::Unknown
                                       : options.required);
}

void conclude(CaseResult& result, const GateOptions& options) {
  result.outcome =
      CaseOutcome::of(*llvm::cantFail(json::parse(result.report)).getAsObject()).value();
  result.failure = judge(result, options);
  if (result.isUnfinished && result.failure.kind == CaseFailure::None)
    result.failure = {CaseFailure::Undecided, "time ran out before it was decided"};
}

CaseResult resultOf(const GateCase& checked, const GateOptions& options) {
  if (options.deadline.hasPassed()) return unfinishedResult(checked, options);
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
  conclude(result, options);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

} // namespace

CaseResult unfinishedResult(const GateCase& checked, const GateOptions& options) {
  Report report{{{.pass = "every pass", .changed = true, .reason = "time ran out"}}};
  CaseResult result{.checked = checked, .report = report.json(), .isUnfinished = true};
  conclude(result, options);
  return result;
}

void runGate(std::span<const GateCase> cases, const GateOptions& options,
             const std::function<void(size_t, const CaseResult&)>& done) {
  forEachInParallel(cases.size(), options.verifying.jobs,
                    [&](size_t i) { done(i, resultOf(cases[i], options)); });
}

} // namespace plumb::internal
