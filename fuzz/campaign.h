#pragma once

#include "driver/halide/traces.h"
#include "driver/llvm/traces.h"
#include "driver/mlir/traces.h"
#include "fuzz/findings.h"

#include <chrono>
#include <functional>
#include <mutex>

namespace plumb::internal {

struct CampaignOptions {
  double seconds = 0;
  int jobs = 1;
  unsigned seed = 0;
  /// Folders. Both outlast the run, and the next one goes on from them.
  std::string corpus, findings;
  /// Planted bugs. With any, the run ends at its first finding.
  std::vector<std::string> bugs;
  /// A `.plumb` file whose algorithm is kept, or empty.
  std::string algorithm;
  /// The libFuzzer program.
  std::string fuzzer;
  /// For MLIR. Without a pipeline, pipelines are made up too.
  MlirPasses passes;
  /// The command that runs Plumb's own `mlir-opt`.
  std::vector<std::string> builtInOpt;
  /// Told of each finding once it is saved.
  std::function<void(const Finding&)> announce;
  std::optional<HalideCompiler> halide = {};
  /// For LLVM. Without a pipeline, pipelines are made up too.
  LlvmPasses optimizer = {};
};

/// What the workers of one run share.
class Campaign {
public:
  /// Makes the folders. Throws UserError.
  explicit Campaign(CampaignOptions options);

  /// Calls `work` with each job's number, all at once.
  void inParallel(const std::function<void(int job)>& work) const;
  [[nodiscard]] double secondsSpent() const;
  [[nodiscard]] bool isOver() const;

  /// False if its group is someone's already.
  bool claim(const Finding& finding);
  [[nodiscard]] std::vector<std::string> claimed() const;
  /// Where a finding waits while it is reduced, so that no kill can lose it.
  [[nodiscard]] std::string pendingFolder() const { return options.findings + "/.pending"; }
  [[nodiscard]] std::string pathFor(const Finding& finding, const char* extension) const;
  /// Writes it with a heading. `flags` is what its replay needs after the file's name. A Python
  /// `program` goes beside it.
  void save(Finding finding, const std::string& text, const char* extension,
            const std::string& command, const std::string& flags, const std::string& program = "");
  /// Lists and announces a finding that is on disk.
  void record(const Finding& finding);
  void addExecutions(int64_t count);
  void countChange(const std::string& pass);
  /// Counts an execution that could not be judged, or not in full.
  void skip(const std::string& why);

  const CampaignOptions options;
  /// The most serious first.
  std::vector<Finding> findings;
  int64_t executions = 0;
  std::map<std::string, int64_t> skipped;
  /// By pass: how often it changed a program. Only LLVM's are counted.
  std::map<std::string, int64_t> changes;

private:
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  std::vector<std::string> groups;
  mutable std::mutex mutex;
};

/// Drives libFuzzer over pipelines and schedules.
void fuzzSchedules(Campaign& campaign);
/// Puts generated loop programs through MLIR's passes.
void fuzzMlir(Campaign& campaign);
/// Puts generated loop nests through LLVM's passes.
void fuzzLlvm(Campaign& campaign);
/// Has Halide lower generated pipelines.
void fuzzHalide(Campaign& campaign);

/// How `plumb fuzz` speaks to its libFuzzer program, through the environment.
namespace fuzzer_settings {
inline constexpr const char* pending = "PLUMB_FUZZ_PENDING";
inline constexpr const char* known = "PLUMB_FUZZ_KNOWN";
inline constexpr const char* bugs = "PLUMB_FUZZ_INJECT";
inline constexpr const char* algorithm = "PLUMB_FUZZ_ALGORITHM";
/// Which oracles see every input: `interpreter` alone, that and `native` code, or `all`. By default
/// the interpreter does, and the others see a sample.
inline constexpr const char* oracles = "PLUMB_FUZZ_ORACLES";
/// A folder that gets every tenth legal schedule. The corpus is no sample: it favours small ones.
inline constexpr const char* sample = "PLUMB_FUZZ_SAMPLE";
} // namespace fuzzer_settings

} // namespace plumb::internal
