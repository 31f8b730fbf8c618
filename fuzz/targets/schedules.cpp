// The libFuzzer target for the passes. Its inputs are `.plumb` files, and only the passes are
// instrumented: Plumb's own, and loaded ones that were built for it.

#include "driver/files.h"
#include "fuzz/budget.h"
#include "fuzz/campaign.h"
#include "fuzz/counters.h"
#include "fuzz/generators.h"
#include "fuzz/oracles.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <bit>
#include <csignal>

#include <sys/prctl.h>

// The linker's names for the ends of the coverage counters.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" uint8_t __start___sancov_cntrs[], __stop___sancov_cntrs[];
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

using namespace plumb::internal;

namespace {

using Clock = std::chrono::steady_clock;

std::string setting(const char* name) { return llvm::sys::Process::GetEnv(name).value_or(""); }

std::vector<std::string> listSetting(const char* name, char separator = ',') {
  std::string all = setting(name);
  llvm::SmallVector<llvm::StringRef> items;
  llvm::StringRef(all).split(items, separator, -1, false);
  return {items.begin(), items.end()};
}

class Target {
public:
  Target() {
    // The verifier has one worker here, and this thread waits for it.
    promiseSerialExpressions();
    if (std::string file = setting(fuzzer_settings::algorithm); !file.empty())
      algorithm = PipelineText::of(readFile(file, INT32_MAX));
    if (!pending.empty()) prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::vector<std::string> words = listSetting(fuzzer_settings::plugins, '\n');
    for (size_t i = 0; i + 1 < words.size(); i += 2) {
      addPass(added, loadPass(words[i], words[i + 1]));
      if (Counters own = Counters::ofLibrary(words[i]); own.coverage().edges > 0)
        loaded.push_back(std::move(own));
    }
  }
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  ~Target() { tellProgress(); }

  /// Whether it may join the corpus.
  bool test(const std::string& text) {
    ++progress.executions;
    if (Clock::now() - lastTold > std::chrono::milliseconds(250)) tellProgress();
    if (algorithm && PipelineText::of(text).algorithm != algorithm->algorithm) return false;
    std::optional<Finding> finding;
    try {
      finding = oracles == "all" ? judgeFully(text) : judge(text);
    } catch (const UserError&) {
      return false;
    } catch (const std::exception& error) {
      finding = internalError(error);
    }
    if (!sample.empty() && ++legal % 10 == 0)
      writeFile(concat(sample, '/', llvm::sys::Process::getProcessId(), '-', legal), text);
    if (finding && std::ranges::count(known, finding->group()) == 0) report(*finding, text);
    return isCheap;
  }

  [[nodiscard]] bool hasLoadedPasses() const { return !added.empty(); }

  std::optional<PipelineText> algorithm;

private:
  [[nodiscard]] std::optional<Finding> judgeFully(const std::string& text) const {
    std::optional<Finding> finding = judgePipeline(text, bugs, {}, added);
    if (finding || !llvm::StringRef(text).contains("gpu_")) return finding;
    return judgePipeline(text, bugs, Finding{.oracle = Finding::Crash, .device = Device::Cuda},
                         added);
  }

  std::optional<Finding> judge(const std::string& text) {
    uint64_t hash = llvm::xxh3_64bits(text);
    Clock::time_point start = Clock::now();
    PlumbLowering lowering(text, bugs, (hash >> 32U) % 4 == 0 ? Device::Cuda : Device::OpenCl,
                           added);
    builtIn.read();
    std::ranges::for_each(loaded, &Counters::read);
    std::vector<std::string> fired = countChanges(lowering.steps());
    std::optional<Finding> finding = lowering.interpretStages(int(hash % TraceSamples::choices));
    // Large pipelines take the most edges, and would crowd out the small ones that show the same
    // faults.
    usualCost += (Clock::now() - start - usualCost) / 32;
    isCheap = 2 * (Clock::now() - start) < usualCost || (hash >> 40U) % 16 == 0;
    isCheap |= std::exchange(isFirst, false) || std::ranges::any_of(loaded, &Counters::hasNewEdge);
    for (const std::string& pass : fired)
      if (!finding && oracles.empty() && verifyingAdded.hasRoom())
        finding = verifyingAdded.spend([&] { return lowering.verifySteps(pass); });
    if (!finding && oracles.empty() && verifying.hasRoom() && isNewToVerifier(builtIn.reading()))
      finding = verifying.spend([&] { return lowering.verifySteps(); });
    if (!finding && (oracles.empty() ? compiling.hasRoom() : oracles == "native"))
      finding = compiling.spend([&] { return lowering.runCompiled(); });
    // The slow oracles run the passes again, which is nothing new.
    for (const Counters& counters : loaded) counters.restore(true);
    // With loaded passes to guide it, the others only count for inputs that those changed.
    builtIn.restore(loaded.empty() || !fired.empty());
    return finding;
  }

  /// Returns the loaded passes that changed something.
  std::vector<std::string> countChanges(const Trace& trace) {
    std::vector<std::string> fired;
    for (const Step& step : trace.steps) {
      progress.changes[step.pass] += int(step.changesAnything());
      if (step.changesAnything() && std::ranges::count(added, step.pass, &AddedPass::name) > 0)
        fired.push_back(step.pass);
    }
    return fired;
  }

  void tellProgress() noexcept {
    lastTold = Clock::now();
    progress.builtIn = builtIn.coverage();
    progress.loaded = {};
    for (const Counters& counters : loaded) {
      progress.loaded.reached += counters.coverage().reached;
      progress.loaded.edges += counters.coverage().edges;
    }
    try {
      if (!progressFile.empty()) writeFile(progressFile, progress.json());
    } catch (const std::exception& error) {
      llvm::errs() << error.what() << '\n';
    }
  }

  /// Whether it takes an edge, or takes it a number of times, that no verified input did. A number
  /// counts only now and then.
  bool isNewToVerifier(const std::vector<uint8_t>& covered) {
    verified.resize(covered.size());
    bool countsMatter = ++sinceVerified > 100;
    bool isNew = false;
    for (size_t i = 0; i < covered.size(); ++i)
      isNew |= covered[i] != 0 &&
               (countsMatter ? (verified[i] & std::bit_floor(covered[i])) == 0 : verified[i] == 0);
    for (size_t i = 0; isNew && i < covered.size(); ++i) verified[i] |= std::bit_floor(covered[i]);
    if (isNew) sinceVerified = 0;
    return isNew;
  }

  [[noreturn]] void report(const Finding& finding, const std::string& text) {
    llvm::errs() << finding.heading() << '\n';
    if (pending.empty()) std::abort();
    writeFile(concat(pending, '/', finding.group(), ".plumb"),
              concat("# ", finding.heading(), '\n', text));
    tellProgress();
    std::_Exit(1);
  }

  std::string pending = setting(fuzzer_settings::pending),
              oracles = setting(fuzzer_settings::oracles),
              sample = setting(fuzzer_settings::sample),
              progressFile = setting(fuzzer_settings::progress);
  std::vector<std::string> known = listSetting(fuzzer_settings::known);
  Bugs bugs{listSetting(fuzzer_settings::bugs)};
  AddedPasses added;
  Counters builtIn{{__start___sancov_cntrs, __stop___sancov_cntrs}};
  std::vector<Counters> loaded;
  Budget verifying{0.2}, verifyingAdded{0.4}, compiling{0.04};
  Progress progress;
  Clock::time_point lastTold = Clock::now();
  /// For each counter, the powers of two that it has reached on verified inputs.
  std::vector<uint8_t> verified;
  Clock::duration usualCost = std::chrono::milliseconds(5);
  bool isCheap = true, isFirst = true;
  int64_t legal = 0, sinceVerified = 0;
};

Target& target() {
  static Target only;
  return only;
}

} // namespace

/// A plugin's counters have to be there before the first input.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {
  target();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return target().test({data, data + size}) ? 0 : -1;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  Random random(seed);
  std::string old(data, data + size);
  const std::optional<PipelineText>& algorithm = target().algorithm;
  std::string text = target().hasLoadedPasses() && !algorithm && random.oneIn(2)
                         ? mutateArithmetic(old, random)
                         : mutatePipeline(old, random, algorithm ? &*algorithm : nullptr);
  if (text.size() > room) return size;
  std::ranges::copy(text, data);
  return text.size();
}
