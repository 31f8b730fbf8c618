#include "cli/verdicts.h"

#include "cli/report_text.h"
#include "driver/files.h"
#include "driver/reproducer.h"
#include "driver/saved_report.h"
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
                         "] ", done, '/', total, ' ', step.pass);
}

} // namespace

ExitStatus statusOf(Verdict verdict, const std::string& compilerFailure, Verdict required) {
  if (verdict == Verdict::Refuted) return Refuted;
  if (!compilerFailure.empty()) return Crashed;
  return verdict > required ? Undecided : Success;
}

Verdicts::Verdicts(CommandLine& line)
    : flags(line), reproducer(line, "reproducer", "FILE",
                              "If MLIR or Halide is refuted, write a program there that shows it"),
      savedAs(line, "report", "FILE", "Write a report there that 'plumb gui' opens anywhere"),
      html(line, "html", "FILE", "Write a page there with the verdicts and the diffs") {}

void Verdicts::writeReproducer(const CheckRequest& request, const Step& step,
                               const Counterexample& example) const {
  try {
    writeFile(reproducer,
              request.halide
                  ? halideReproducer(
                        parseAsWritten(request.source.text, request.source.file, request.schedule),
                        {&example.inputs, example.replayed ? 1U : 0U})
                  : reproducerOf(step, example, builtInOptCommand()));
  } catch (const Unsupported& obstacle) {
    llvm::errs() << "plumb: warning: no reproducer was written: " << obstacle.what() << '\n';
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
}

ExitStatus Verdicts::give(const Trace& trace, const CheckRequest& request) const {
  const Source& source = request.source;
  if (!reproducer.empty() && !(request.halide && source.language == Source::Plumb) &&
      std::ranges::any_of(trace.steps, [](const Step& step) {
        return step.before && step.before->spelling() != Spelling::Mlir;
      }))
    throw UserError({}, "--reproducer is for MLIR, and for a pipeline with --compiler halide");
  Report report = verify(trace, options);
  if (options.progress) llvm::errs() << clearLine;
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (savedAs != "-" && html != "-")
    writeFile("-", flags.json ? report.json() : reportText(report, decorates(llvm::outs())));
  if (!savedAs.empty() || !html.empty()) {
    Inspection inspection = Inspection::of(source, trace);
    inspection.complete(report);
    if (!savedAs.empty()) writeFile(savedAs, savedReport(report, inspection));
    if (!html.empty()) writeFile(html, pageOf(inspection));
  }

  if (!report.compilerFailure.empty())
    llvm::errs() << "plumb: error: " << llvm::StringRef(report.compilerFailure).rtrim() << '\n';
  if (report.verdict() == Verdict::Refuted && !reproducer.empty())
    writeReproducer(request, trace.steps[report.steps.size() - 1],
                    *report.steps.back().counterexample);
  return statusOf(report.verdict(), report.compilerFailure, flags.required());
}

} // namespace plumb::internal
