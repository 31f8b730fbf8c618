#include "fuzz/soundness/campaign.h"

#include "driver/files.h"
#include "driver/pipelines/traces.h"
#include "driver/processes.h"
#include "fuzz/llvm/soundness.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace plumb::internal {
namespace {

using llvm::StringRef;

constexpr unsigned secondsPerPipeline = 20;

void collect(std::set<std::string>& found, const llvm::Regex& pattern, StringRef text) {
  for (llvm::SmallVector<StringRef> parts; pattern.match(text, &parts);
       text = text.substr(parts[1].end() - text.begin()))
    found.insert(parts[1].str());
}

class SoundnessCampaign {
public:
  SoundnessCampaign(Campaign& campaign, const FrontEnd& language, PairChecker checker)
      : campaign(campaign), language(language), checker(std::move(checker)) {}

  SoundnessTally run(int64_t runs) {
    // No thread may be setting up a static while another forks.
    std::ignore = pairNumber(0);
    std::ignore = Finding::parse("");
    std::atomic<int64_t> next = 0;
    campaign.inParallel([&](int) {
      for (int64_t i = next++; i < runs && !campaign.isOver(); i = next++) fuzz(pairNumber(i));
    });
    return tally;
  }

private:
  [[nodiscard]] ProgramPair pairNumber(int64_t number) const {
    Random random(uint64_t{campaign.options.seed} << 32U ^ uint64_t(number));
    return isLlvm ? randomLlvmPair(random) : randomPair(random);
  }

  /// Empty if the passes fail, or change nothing.
  [[nodiscard]] std::string afterPasses(const ProgramPair& pair) const {
    return runForked(
               [&]() -> std::string {
                 try {
                   std::string after = toolchain.runPasses(
                       pair.after.empty() ? pair.before : pair.after, pair.passes);
                   return after == toolchain.runPasses(pair.before, "") ? "" : after;
                 } catch (const Unsupported&) {
                   return "";
                 }
               },
               secondsPerPipeline)
        .output;
  }

  void fuzz(ProgramPair pair) {
    campaign.addExecutions(1);
    if (!pair.passes.empty()) pair.after = afterPasses(pair);
    if (pair.after.empty()) return campaign.skip("had passes that failed or changed nothing");
    PairJudgement judgement =
        isLlvm ? judgeLlvmPair(pair, checker) : judgePair(toolchain, pair, checker);
    if (!judgement.skipped.empty()) {
      // Without MLIR's own message, which differs from pair to pair.
      StringRef why = judgement.skipped;
      campaign.skip(why.take_front(why.find(':', why.find(':') + 1)).str());
    }
    if (judgement.finding && campaign.claim(*judgement.finding)) save(pair, judgement);
    std::scoped_lock lock(mutex);
    if (!judgement.verdict.empty()) ++tally.verdicts[judgement.verdict];
    if (!judgement.ranNatively) return;
    ++tally.runNatively;
    collect(tally.ops, opName, pair.before + pair.after);
    collect(tally.types, typeName, pair.before + pair.after);
  }

  void save(const ProgramPair& pair, const PairJudgement& judgement) {
    Finding finding = *judgement.finding;
    // An earlier run's finding keeps its folder.
    finding.file = campaign.pathFor(finding, "");
    for (int i = 2; fileExists(finding.file); ++i)
      finding.file = campaign.pathFor(finding, concat('.', i).c_str());
    std::string before = concat(finding.file, "/before", language.ending);
    std::string after = concat(finding.file, "/after", language.ending);
    finding.replay =
        concat("plumb fuzz --soundness --replay ", shellWord(before), ' ', shellWord(after));
    makeDirectory(finding.file);
    writeFile(before, pair.before);
    writeFile(after, pair.after);
    writeFile(finding.file + "/finding.txt",
              concat(finding.heading(), '\n', finding.replay, '\n',
                     pair.passes.empty() ? "" : "passes: " + pair.passes + '\n', judgement.inputs));
    campaign.record(finding);
  }

  Campaign& campaign;
  const FrontEnd& language;
  const bool isLlvm = &language == &llvmFrontEnd;
  const PairChecker checker;
  const MlirToolchain toolchain;
  const llvm::Regex opName{isLlvm ? "[=@] ?([a-z]{2,}([.][a-z]{2,})*)[ .][^=]"
                                  : "[ \n]([a-z]+[.][a-z][a-z_0-9.]*)"};
  const llvm::Regex typeName{
      isLlvm ? "[ <[](i[0-9]+|float|double|ptr)[ >,]"
             : "[ x<(](i[0-9]+|b?f[0-9]+|index|vector|tensor|memref|strided)[^._a-z]"};
  std::mutex mutex;
  SoundnessTally tally;
};

} // namespace

SoundnessTally fuzzSoundness(Campaign& campaign, const FrontEnd& language, int64_t runs,
                             const PairChecker& checker) {
  // Not on this stack: a process that a job forks gives the other threads' stacks to its new ones.
  return std::make_unique<SoundnessCampaign>(campaign, language, checker)->run(runs);
}

std::optional<Finding> replaySoundness(const Source& before, const Source& after) {
  const FrontEnd& language = before.language == &llvmFrontEnd ? llvmFrontEnd : mlirFrontEnd;
  for (const Source* side : {&before, &after})
    if (side->language != &language)
      throw UserError({side->file}, "both files must be MLIR, or both LLVM IR");
  ProgramPair pair{"replay", before.text, after.text};
  PairJudgement judgement = &language == &llvmFrontEnd
                                ? judgeLlvmPair(pair, briefChecker(language))
                                : judgePair(MlirToolchain(), pair, briefChecker(language));
  if (judgement.finding || judgement.ranNatively || judgement.skipped.empty())
    return judgement.finding;
  // If the input is bad, this says so with the files' own names.
  std::ignore = traceComparison(before, after);
  throw UserError({before.file}, "the two sides " + judgement.skipped);
}

} // namespace plumb::internal
