#include "cli/verdicts.h"

#include "cli/report_text.h"
#include "driver/files.h"
#include "driver/reproducer.h"
#include "ir/error.h"
#include "verifier/verifier.h"

#include <llvm/Support/Process.h>
#include <llvm/Support/Threading.h>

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

Verdicts::Verdicts(CommandLine& line)
    : json(line, "json", "", "Print the report as JSON"),
      noCache(line, "no-cache", "", "Ask the solver again when an obligation recurs"),
      alias(line, "alias", "", "Buffer arguments may overlap"),
      timeout(line, "timeout", "SECONDS", "Call the steps not done by then unknown"),
      jobs(line, "jobs", "N", "Check this many steps at once; one a core by default",
           int(llvm::hardware_concurrency().compute_thread_count())),
      require(line, "require", "VERDICT", "proved: exit with 3 if a step is only bounded",
              "bounded"),
      dumpSmt(line, "dump-smt", "DIR", "Write each query there, as SMT-LIB"),
      reproducer(line, "reproducer", "FILE",
                 "If MLIR is refuted, write a program for mlir-runner that shows it") {}

void Verdicts::writeReproducer(const Step& step, const Counterexample& example) const {
  try {
    writeFile(reproducer, reproducerOf(step, example, builtInOptCommand()));
  } catch (const Unsupported& obstacle) {
    llvm::errs() << "plumb: warning: no reproducer was written: " << obstacle.what() << '\n';
  }
}

void Verdicts::validate() const {
  if (require != "proved" && require != "bounded")
    throw UserError(
        {}, concat("--require takes 'proved' or 'bounded', not '", require.getValue(), "'"));
  if (json && reproducer == "-") throw UserError({}, "with --json, --reproducer takes a file");
  if (jobs < 1) throw UserError({}, "--jobs takes a number from 1 up");
  if (timeout.getNumOccurrences() > 0 && !(timeout > 0))
    throw UserError({}, "--timeout takes a number of seconds above 0");
}

ExitStatus Verdicts::give(const Trace& trace) const {
  if (!reproducer.empty() && std::ranges::any_of(trace.steps, [](const Step& step) {
        return step.before && !step.before->origin;
      }))
    throw UserError({}, "--reproducer is for MLIR");
  VerifyOptions options{timeout, jobs, !noCache, alias};
  if (!dumpSmt.empty()) {
    makeDirectory(dumpSmt);
    options.dumpQuery = [&](const std::string& name, const std::string& text) {
      writeFile(dumpSmt + "/" + name, text);
    };
  }
  if (decorates(llvm::errs())) options.progress = drawProgress;
  Report report = verify(trace, options);
  if (options.progress) llvm::errs() << clearLine;
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  writeFile("-", json ? report.json() : reportText(report, decorates(llvm::outs())));

  if (!report.compilerFailure.empty())
    llvm::errs() << "plumb: error: " << llvm::StringRef(report.compilerFailure).rtrim() << '\n';
  if (report.verdict() == Verdict::Refuted && !reproducer.empty())
    writeReproducer(trace.steps[report.steps.size() - 1], *report.steps.back().counterexample);
  if (report.verdict() == Verdict::Refuted) return Refuted;
  if (!report.compilerFailure.empty()) return Crashed;
  return report.verdict() > (require == "proved" ? Verdict::Proved : Verdict::Bounded) ? Undecided
                                                                                       : Success;
}

} // namespace plumb::internal
