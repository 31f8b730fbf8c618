#include "fuzz/reduce.h"

#include "bridges/mlir/shrinking.h"
#include "driver/processes.h"
#include "fuzz/reduce_pipeline.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace plumb::internal {
namespace {

std::optional<Finding> refutationIn(const Trace& trace, const CheckRequest& request,
                                    const VerifyOptions& options) {
  Report report = verify(trace, options);
  if (report.verdict() != Verdict::Refuted) return std::nullopt;
  const Counterexample& example = report.steps.back().counterexample.value();
  return Finding{Finding::Verifier, report.steps.back().pass, nameOf(example.kind), example.message,
                 request.device};
}

std::string commandTailFor(const std::vector<MlirPass>& passes) {
  auto quoted = [](llvm::StringRef flag) {
    return flag.consume_front("--pass-pipeline=") ? "--pass-pipeline=" + shellWord(flag.str())
                                                  : shellWord(flag.str());
  };
  if (std::ranges::count_if(passes, &MlirPass::isPipeline) % std::ssize(passes) == 0)
    return join(flagsFor(passes), " ", quoted);
  return join(passes, " | mlir-opt ", [&](const MlirPass& pass) { return quoted(pass.flag); });
}

std::string withoutRunLines(llvm::StringRef text) {
  return join(llvm::split(text, '\n'), "\n", [](llvm::StringRef line) {
    return (line.contains("RUN:") ? line.split("//").first : line).str();
  });
}

} // namespace

std::optional<Finding> refutationOf(const CheckRequest& request, const VerifyOptions& options) {
  return refutationIn(request.trace(), request, options);
}

Reduction reduceRefuted(CheckRequest request, const VerifyOptions& options, const Finding& finding,
                        const std::function<void(const Reduction&)>& improved) {
  const CheckRequest original = request;
  Reduction result{finding, request.source.text};
  auto isAlike = [&](const std::optional<Finding>& found) {
    return found && found->group() == finding.group();
  };
  // It lets an MLIR file be checked by itself.
  std::string runLine;
  auto stillFails = [&](const std::string& text) {
    request.source.text = runLine + text;
    try {
      // Most edits lose the fault, so its own pass is asked first, and those before it only then.
      Trace trace = request.trace();
      Trace own = trace;
      std::erase_if(own.steps, [&](const Step& step) { return step.pass != finding.pass; });
      if (!isAlike(refutationIn(own, request, options))) return false;
      std::optional<Finding> first = refutationIn(trace, request, options);
      if (!isAlike(first)) return false;
      result = {*first, request.source.text};
      if (improved) improved(result);
      return true;
    } catch (const UserError&) {
      return false;
    }
  };

  if (request.source.language == Source::Plumb) {
    PipelineText pipeline = PipelineText::of(original.source.text, original.schedule);
    if (stillFails(pipeline.str())) reducePipeline(pipeline, stillFails);
    return result;
  }
  std::string text = withoutRunLines(original.source.text);
  for (const MlirRun& run : runsFor(original.source, original.passes)) {
    if (!run.obstacle.empty()) continue;
    runLine = original.passes.pipeline.empty()
                  ? concat("// RUN: mlir-opt %s ", commandTailFor(run.passes), '\n')
                  : runLineFor(original.passes.pipeline);
    for (const std::string& part : run.splitsInput ? splitInput(text) : std::vector{text})
      if (stillFails(part)) {
        shrinkMlir({original.source.file, part}, stillFails);
        return result;
      }
  }
  return result;
}

} // namespace plumb::internal
