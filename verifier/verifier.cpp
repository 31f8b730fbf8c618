#include "verifier/verifier.h"

#include "ir/stopwatch.h"
#include "ir/workers.h"
#include "verifier/assumptions.h"
#include "verifier/step_check.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace plumb::internal {
namespace {

using Clock = std::chrono::steady_clock;

/// Hands out steps in order, and none after the first that is refuted. With a time limit, each
/// first gets only its share, and those that need more come again once all have had theirs.
class StepQueue {
public:
  StepQueue(const Trace& trace, const VerifyOptions& options)
      : trace(trace), options(options), reports(trace.steps.size()), abandoned(trace.steps.size()),
        end(trace.steps.size()), changedLeft(std::ranges::count_if(trace.steps, isWork)) {
    constexpr double year = 365.0 * 24 * 3600;
    if (options.timeoutSeconds > 0)
      deadline =
          Clock::now() + std::chrono::duration_cast<Clock::duration>(
                             std::chrono::duration<double>(std::min(options.timeoutSeconds, year)));
  }

  void work() {
    std::unique_lock lock(mutex);
    while (next < end || (!postponed.empty() && *postponed.begin() < end)) {
      bool isFirstTry = next < end;
      size_t index = isFirstTry ? next++ : postponed.extract(postponed.begin()).value();
      std::optional<Clock::time_point> limit = isFirstTry ? takeShare(index) : deadline;
      lock.unlock();
      std::exception_ptr thrown;
      try {
        reports[index] = check(index, limit);
      } catch (...) {
        thrown = std::current_exception();
      }
      lock.lock();
      if (index >= end) continue;
      if (!thrown && limit != deadline && Clock::now() >= limit && Clock::now() < deadline &&
          reports[index].verdict == Verdict::Unknown) {
        postponed.insert(index);
        continue;
      }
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
  static bool isWork(const Step& step) { return step.sides.kind() == Sides::Changed; }

  /// What a step leaves of its share goes to the later ones.
  std::optional<Clock::time_point> takeShare(size_t index) {
    if (!deadline || !isWork(trace.steps[index])) return deadline;
    int64_t rivals = changedLeft-- + std::ssize(postponed);
    Clock::time_point now = Clock::now();
    return rivals <= options.jobs ? deadline : now + (*deadline - now) / rivals * options.jobs;
  }

  StepReport check(size_t index, std::optional<Clock::time_point> limit) {
    const Step& step = trace.steps[index];
    Stopwatch stopwatch;
    SolverOptions solving{limit, &abandoned[index], options.cache, {}, options.cancelled};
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
    report.seconds = reports[index].seconds + stopwatch.seconds();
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
  int64_t changedLeft;
  std::set<size_t> postponed;
  std::exception_ptr error;
};

} // namespace

Report verify(const Trace& trace, const VerifyOptions& options) {
  Stopwatch stopwatch;
  StepQueue queue(trace, options);
  forEachInParallel(trace.steps.size(), options.jobs, [&](size_t) { queue.work(); });
  return {queue.finish(), assumptionsOf(trace, options.aliasing), stopwatch.seconds(),
          trace.compilerFailure};
}

} // namespace plumb::internal
