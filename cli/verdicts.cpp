#include "cli/verdicts.h"

#include "cli/report_text.h"
#include "driver/files.h"
#include "driver/saved_report.h"
#include "driver/terminal.h"
#include "gui/page.h"
#include "ir/error.h"
#include "verifier/verifier.h"

#include <llvm/Support/Process.h>

namespace plumb::internal {
namespace {

bool decorates(const llvm::raw_fd_ostream& stream) {
  return stream.is_displayed() && llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty() &&
         llvm::sys::Process::GetEnv("TERM") != "dumb";
}

constexpr const char* clearLine = "\r\x1b[K";

void drawProgress(size_t done, size_t total, const StepReport& step) {
  constexpr size_t width = 30;
  size_t filled = done * width / total;
  llvm::errs() << concat(clearLine, '[', std::string(filled, '#'), std::string(width - filled, '.'),
                         "] ", done, '/', total, ' ', plainLine(step.pass));
}

StepReport unfinished(const std::string& pass, const std::string& function) {
  return {.pass = pass, .function = function, .changed = true, .reason = "time ran out"};
}

} // namespace

ExitStatus statusOf(Verdict verdict, const std::string& compilerFailure, Verdict required) {
  if (verdict == Verdict::Refuted) return Refuted;
  if (!compilerFailure.empty()) return Crashed;
  return verdict > required ? Undecided : Success;
}

Verdicts::Verdicts(CommandLine& line)
    : flags(line),
      reproducer(line, "reproducer", "FILE",
                 "If MLIR, LLVM or Halide is refuted, write a program there that shows it"),
      savedAs(line, "report", "FILE", "Write a report there that 'plumb gui' opens anywhere"),
      html(line, "html", "FILE", "Write a page there with the verdicts and the diffs") {}

void Verdicts::writeReproducer(const CheckRequest& request, const Step& step,
                               const Counterexample& example) const {
  try {
    writeFile(reproducer, request.frontEnd().reproducer(request, step, example));
  } catch (const Unsupported& obstacle) {
    printError(concat("plumb: warning: no reproducer was written: ", obstacle.what()));
  }
}

void Verdicts::validate() {
  if (flags.json && reproducer == "-")
    throw UserError({}, "with --json, --reproducer takes a file");
  if (int(flags.json) + int(savedAs == "-") + int(html == "-") > 1)
    throw UserError({}, "only one report can go to standard output");
  options = flags.options();
  options.keepsObligations = !savedAs.empty();
  if (decorates(llvm::errs())) options.progress = drawProgress;
  deadline = Deadline(flags.timeout);
  partial.steps = {unfinished("all passes", "")};
  watchdog.emplace(deadline, [this] { return giveUp(); });
}

void Verdicts::announce(Report& report) {
  if (options.progress) llvm::errs() << clearLine;
  report.seconds = stopwatch.seconds();
  if (savedAs != "-" && html != "-")
    writeFile("-", flags.json ? report.json() : reportText(report, decorates(llvm::outs())));
  if (!report.compilerFailure.empty()) printError("plumb: error: " + report.compilerFailure);
  status = statusOf(report.verdict(), report.compilerFailure, flags.required());
}

ExitStatus Verdicts::giveUp() {
  if (!status) {
    auto refuted = std::ranges::find(partial.steps, Verdict::Refuted, &StepReport::verdict);
    if (refuted != partial.steps.end()) partial.steps.erase(refuted + 1, partial.steps.end());
    // Without the verifier's assumptions, it cannot be accepted.
    if (partial.verdict() < Verdict::Unknown) partial.steps.push_back(unfinished("the report", ""));
    announce(partial);
  }
  bool owesFiles = !savedAs.empty() || !html.empty() || (!reproducer.empty() && status == Refuted);
  if (hasWrittenFiles || !owesFiles) return status.value();
  printError("plumb: error: time ran out before the files that were asked for were written");
  return status == Success ? Undecided : status.value();
}

ExitStatus Verdicts::give(const Trace& trace, const CheckRequest& request) {
  const Source& source = request.source;
  if (!reproducer.empty() && request.frontEnd().reproducer == nullptr)
    throw UserError(
        {}, "--reproducer is for MLIR and LLVM IR, and for a pipeline with --compiler halide");
  Watchdog& watching = watchdog.value();
  watching.holdFor([&] {
    partial = {{}, trace.assumptions, 0, trace.compilerFailure};
    for (const Step& step : trace.steps)
      partial.steps.push_back(unfinished(step.pass, step.function));
  });
  if (deadline.isSet())
    options.stepDone = [&](size_t step, const StepReport& done) {
      watching.holdFor([&] { partial.steps[step] = done; });
    };
  options.timeoutSeconds = secondsToVerify(trace, deadline);
  Report report = verify(trace, options);
  watching.holdFor([&] { announce(report); });
  if (!savedAs.empty() || !html.empty()) {
    Inspection inspection = Inspection::of(source, trace, request.frontEnd().dumps);
    inspection.complete(report);
    if (!savedAs.empty()) writeFile(savedAs, savedReport(report, inspection));
    if (!html.empty()) writeFile(html, pageOf(inspection));
  }
  if (report.verdict() == Verdict::Refuted && !reproducer.empty())
    writeReproducer(request, trace.steps[report.steps.size() - 1],
                    *report.steps.back().counterexample);
  watching.holdFor([&] { hasWrittenFiles = true; });
  return status.value();
}

} // namespace plumb::internal
