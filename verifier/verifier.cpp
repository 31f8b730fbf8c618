#include "verifier/verifier.h"

#include "ir/workers.h"
#include "verifier/assumptions.h"
#include "verifier/step_check.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace plumb::internal {
namespace {

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Hands out steps in order, and none after the first that is refuted.
class StepQueue {
public:
  StepQueue(const Trace& trace, const VerifyOptions& options)
      : trace(trace), options(options), reports(trace.steps.size()), abandoned(trace.steps.size()),
        end(trace.steps.size()) {
    constexpr double year = 365.0 * 24 * 3600;
    if (options.timeoutSeconds > 0)
      deadline =
          Clock::now() + std::chrono::duration_cast<Clock::duration>(
                             std::chrono::duration<double>(std::min(options.timeoutSeconds, year)));
  }

  void work() {
    std::unique_lock lock(mutex);
    while (next < end) {
      size_t index = next++;
      lock.unlock();
      std::exception_ptr thrown;
      try {
        reports[index] = check(index);
      } catch (...) {
        thrown = std::current_exception();
      }
      lock.lock();
      if (index >= end) return;
      if (thrown || (reports[index].verdict == Verdict::Refuted && !options.goesOnAfterRefuting)) {
        error = thrown;
        end = index + 1;
        for (size_t later = end; later < abandoned.size(); ++later) abandoned[later] = true;
      }
      if (options.progress && !thrown) options.progress(++done, trace.steps.size(), reports[index]);
      if (options.stepDone && !thrown) options.stepDone(index, reports[index]);
    }
  }

  std::vector<StepReport> finish() {
    if (error) std::rethrow_exception(error);
    reports.resize(end);
    return std::move(reports);
  }

private:
  StepReport check(size_t index) {
    const Step& step = trace.steps[index];
    Clock::time_point start = Clock::now();
    SolverOptions solving{deadline, &abandoned[index], options.cache, {}, options.cancelled};
    std::string pass = step.pass;
    std::ranges::replace_if(pass, [](char c) { return !llvm::isAlnum(c); }, '_');
    int dumped = 0;
    if (options.dumpQuery)
      solving.dump = [&](const std::string& text) {
        options.dumpQuery(llvm::formatv("{0,0+2}-{1}-{2,0+4}.smt2", index + 1, pass, ++dumped),
                          text);
      };

    StepReport report =
        checkStep(step, solving, options.aliasing, provedNests, options.keepsObligations);
    report.seconds = secondsSince(start);
    return report;
  }

  const Trace& trace;
  const VerifyOptions& options;
  std::optional<Clock::time_point> deadline;
  ProvedNests provedNests;
  std::vector<StepReport> reports;
  std::vector<std::atomic<bool>> abandoned;
  std::mutex mutex;
  size_t next = 0, done = 0, end;
  std::exception_ptr error;
};

} // namespace

Report verify(const Trace& trace, const VerifyOptions& options) {
  Clock::time_point start = Clock::now();
  StepQueue queue(trace, options);
  forEachInParallel(trace.steps.size(), options.jobs, [&](size_t) { queue.work(); });
  return {queue.finish(), assumptionsOf(trace, options.aliasing), secondsSince(start),
          trace.compilerFailure};
}

} // namespace plumb::internal
