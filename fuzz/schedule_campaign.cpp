// A libFuzzer process runs until it finds something or crashes. Either way it leaves a file in the
// pending folder, which is reduced from here before the process is started again.

#include "driver/files.h"
#include "driver/pipelines/reduction.h"
#include "driver/processes.h"
#include "fuzz/campaign.h"
#include "fuzz/oracles.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <cmath>

namespace plumb::internal {
namespace {

using llvm::StringRef;

constexpr int secondsPerInput = 60;
constexpr const char* whileReducing = "while-reducing";
/// Between these, the other jobs learn what is known, and whether the run is over.
constexpr double secondsPerProcess = 600;

class ScheduleCampaign {
public:
  explicit ScheduleCampaign(Campaign& campaign)
      : campaign(campaign), options(campaign.options), bugs(options.bugs) {}

  void run() {
    for (const std::string& file : filesUnder(options.findings)) recall(file);
    collect();
    campaign.inParallel([&](int job) {
      for (unsigned round = 0; !campaign.isOver(); ++round) {
        ProcessResult run = fuzz(options.seed + job + round * options.jobs);
        if (!collect() && !run.failure.empty() && options.jobs == 1)
          throw std::runtime_error(
              concat("the fuzzer ", run.failure, ": ", StringRef(run.errors).take_back(500).str()));
      }
    });
  }

private:
  [[nodiscard]] std::string bugsSetting() const {
    return concat(fuzzer_settings::bugs, '=', join(options.bugs, ","));
  }

  /// The fuzzer takes a bare name for a file here too.
  [[nodiscard]] std::string pluginsSetting() const {
    return concat(fuzzer_settings::plugins, '=',
                  join(options.plugins, "\n", [](const Plugin& each) {
                    return concat(each.library.find('/') == std::string::npos ? "./" : "",
                                  each.library, '\n', each.before);
                  }));
  }

  [[nodiscard]] std::vector<std::string> commandWith(const std::string& setting) const {
    return {"env", setting, "ASAN_OPTIONS=allow_user_poisoning=0:detect_leaks=0",
            // Lowering touches many small objects, so fewer and larger pages are quicker.
            "MIMALLOC_LARGE_OS_PAGES=1", bugsSetting(), pluginsSetting(),
            concat(fuzzer_settings::algorithm, '=', options.algorithm),
            concat(fuzzer_settings::known, '=', join(campaign.claimed(), ",")), options.fuzzer,
            concat("-timeout=", secondsPerInput), "-rss_limit_mb=4096"};
  }

  ProcessResult fuzz(unsigned seed) {
    double seconds = std::min(options.seconds - campaign.secondsSpent(),
                              options.bugs.empty() || options.jobs == 1 ? secondsPerProcess : 5);
    std::vector<std::string> command =
        commandWith(concat(fuzzer_settings::pending, '=', campaign.pendingFolder()));
    command.insert(command.begin() + 1, concat(fuzzer_settings::progress, '=',
                                               campaign.progressFolder(), '/', seed, ".json"));
    // libFuzzer takes the seed 0 for none.
    command.insert(command.end(),
                   {concat("-seed=", seed + 1),
                    concat("-max_total_time=", std::max(int(std::ceil(seconds)) - 1, 1)),
                    "-max_len=65536", "-len_control=0", "-entropic=0", "-print_funcs=0",
                    "-use_counters=0", "-mutate_depth=2", "-verbosity=0",
                    concat("-report_slow_units=", secondsPerInput),
                    "-artifact_prefix=" + campaign.pendingFolder() + "/", options.corpus});
    return runProcess(command, "", 0);
  }

  [[nodiscard]] bool crashes(const std::string& text) const {
    TemporaryFolder folder;
    writeFile(folder.path + "/input", text);
    std::vector<std::string> command = commandWith(concat(fuzzer_settings::oracles, "=all"));
    // With nowhere to leave it, the fuzzer would abort at any finding.
    command.insert(command.begin() + 1, concat(fuzzer_settings::pending, '=', folder.path));
    command.push_back(folder.path + "/input");
    return !runProcess(command, "", 0).failure.empty() &&
           std::ranges::none_of(filesUnder(folder.path),
                                [](const std::string& file) { return file.ends_with(".plumb"); });
  }

  static bool isFatal(const Finding& finding) {
    return finding.oracle == Finding::Crash && finding.kind != "exception";
  }

  /// In a process of its own. A text that crashes it waits its turn as a finding.
  [[nodiscard]] std::optional<Finding> judge(const std::string& text, const Finding& like) const {
    ProcessResult run = runForked(
        [&] {
          std::optional<Finding> found = judgePipeline(text, bugs, like, options.added);
          return found ? "# " + found->heading() : "";
        },
        secondsPerInput);
    if (run.failure.empty()) return Finding::parse(run.output);
    writeFile(concat(campaign.pendingFolder(),
                     run.failure.starts_with("hung") ? "/timeout-" : "/crash-", whileReducing),
              text);
    return std::nullopt;
  }

  /// Updates the message, which names things that may be gone.
  bool shows(const std::string& text, Finding& finding) const {
    if (isFatal(finding)) return crashes(text);
    std::optional<Finding> found = judge(text, finding);
    if (!found || found->group() != finding.group()) return false;
    finding = *found;
    return true;
  }

  void save(const Finding& finding, const std::string& text) {
    std::string flags =
        join(options.bugs, "", [](const std::string& bug) { return " --inject " + bug; });
    for (const auto& [library, before] : options.plugins)
      flags += concat(" --load-pass ", shellPath(library), " --before ", before);
    // A loaded pass crashes in `plumb` as it does in the fuzzer.
    if (finding.oracle == Finding::Verifier || (isFatal(finding) && !options.plugins.empty()))
      campaign.save(finding, text, ".plumb", "plumb check",
                    (finding.device ? concat(" --target ", nameOf(*finding.device)) : "") + flags);
    else if (isFatal(finding))
      campaign.save(finding, text, ".plumb",
                    concat(options.bugs.empty() ? "" : bugsSetting() + ' ',
                           fuzzer_settings::oracles, "=all ", shellWord(options.fuzzer)),
                    "");
    else
      campaign.save(finding, text, ".plumb", "plumb fuzz --replay", flags);
  }

  /// An earlier run's finding counts for as long as it shows.
  void recall(const std::string& file) {
    std::string text = file.ends_with(".plumb") ? readFile(file, INT32_MAX) : "";
    std::optional<Finding> finding = Finding::parse(text);
    if (finding && shows(text, *finding) && campaign.claim(*finding))
      save(*finding, PipelineText::of(text).str());
  }

  /// The interpreter is much quicker than the verifier on a large pipeline, so it goes first.
  [[nodiscard]] std::string reducedByRunning(const PipelineText& pipeline,
                                             const Finding& finding) const {
    auto diverges = [&](const std::string& text) {
      return !runForked(
                  [&]() -> std::string {
                    try {
                      return PlumbLowering(text, bugs, finding.device.value_or(Device::OpenCl),
                                           options.added)
                                     .divergesAt(finding.pass)
                                 ? "yes"
                                 : "";
                    } catch (const UserError&) {
                      return "";
                    }
                  },
                  secondsPerInput)
                  .output.empty();
    };
    return diverges(pipeline.str()) ? reducePipeline(pipeline, diverges) : pipeline.str();
  }

  /// The verifier may decide the small case where it could not the large one, which makes it
  /// another finding. False if that one is known already.
  bool shrinkByRunning(PipelineText& pipeline, Finding& finding) {
    if (finding.oracle != Finding::Verifier && finding.oracle != Finding::Interpreter) return true;
    std::string small = reducedByRunning(pipeline, finding);
    std::optional<Finding> found = judge(small, finding);
    if (!found || found->pass != finding.pass) return true;
    if (found->group() != finding.group()) {
      if (finding.oracle == Finding::Verifier) return true;
      if (!campaign.claim(*found)) return false;
    }
    finding = *found;
    pipeline = PipelineText::of(small);
    return true;
  }

  static bool isLibFuzzers(StringRef name) {
    return name.starts_with("crash-") || name.starts_with("timeout-") || name.starts_with("oom-");
  }

  void reduce(const std::string& file) {
    std::string text = readFile(file, INT32_MAX);
    StringRef name = llvm::sys::path::filename(file);
    std::optional<Finding> finding =
        isLibFuzzers(name) ? Finding{Finding::Crash, "plumb", name.split('-').first.str(),
                                     "the fuzzer's process died"}
                           : Finding::parse(text);
    bool isSlow = name.starts_with("timeout-");
    bool happenedOnce = isLibFuzzers(name) && !crashes(text);
    // It may take the inputs before it to show, so it is kept, apart from those that repeat.
    if (happenedOnce)
      finding = {Finding::Crash, "plumb", name.split('-').first.str() + "-once",
                 "the fuzzer's process died, but not when it was given only this"};
    if (happenedOnce && isSlow) {
      campaign.skip("too slow once, and not when tried again");
    } else if (happenedOnce && name.ends_with(whileReducing)) {
      campaign.skip("died once while reducing, and not when tried again");
    } else if (finding && campaign.claim(*finding)) {
      PipelineText pipeline = PipelineText::of(text);
      auto stillShows = [&](const std::string& candidate) { return shows(candidate, *finding); };
      if (!options.added.empty() && !shrinkByRunning(pipeline, *finding)) return;
      text = !isSlow && !happenedOnce && stillShows(pipeline.str())
                 ? reducePipeline(pipeline, stillShows)
                 : pipeline.str();
      save(*finding, text);
    }
  }

  [[nodiscard]] std::optional<std::string> nextPending() const {
    // Another run with the same folder of findings removes it when it ends.
    makeDirectory(campaign.pendingFolder());
    // Anything else is still being written.
    for (const std::string& file : filesUnder(campaign.pendingFolder()))
      if (isLibFuzzers(llvm::sys::path::filename(file)) || file.ends_with(".plumb")) return file;
    return std::nullopt;
  }

  /// Whether anything was pending.
  bool collect() {
    std::scoped_lock lock(collecting);
    bool any = false;
    for (; std::optional<std::string> file = nextPending(); any = true) {
      reduce(*file);
      if (std::error_code error = llvm::sys::fs::remove(*file))
        throw UserError({*file}, "it cannot be removed: " + error.message());
    }
    return any;
  }

  Campaign& campaign;
  const CampaignOptions& options;
  Bugs bugs;
  std::mutex collecting;
};

} // namespace

void fuzzSchedules(Campaign& campaign) { ScheduleCampaign(campaign).run(); }

} // namespace plumb::internal
