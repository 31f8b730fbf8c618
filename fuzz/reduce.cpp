#include "fuzz/reduce.h"

#include "bridges/mlir/shrinking.h"
#include "driver/mlir_pipelines.h"
#include "driver/processes.h"
#include "fuzz/reduce_pipeline.h"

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

/// `mlir-opt` heeds only the last of several pipelines, so they are made one.
std::string flagsFor(const std::vector<MlirPass>& passes) {
  if (!passes[0].flag.starts_with("--pass-pipeline="))
    return join(passes, " ", [](const MlirPass& pass) { return shellWord(pass.flag); });
  return "--pass-pipeline=" +
         shellWord(concat("builtin.module(",
                          join(passes, ",",
                               [](const MlirPass& pass) {
                                 return pass.flag.substr(pass.flag.find('(') + 1,
                                                         pass.flag.size() - pass.flag.find('(') -
                                                             2);
                               }),
                          ')'));
}

/// Its RUN line lets the file be checked by itself.
std::string withRunLine(const std::string& text, const CheckRequest& request) {
  bool splits = false;
  std::string flags = request.passes.pipeline.empty()
                          ? flagsFor(passesOfRunLine(request.source, splits))
                          : "--pass-pipeline=" + shellWord(request.passes.pipeline);
  return concat("// RUN: mlir-opt %s ", flags, '\n', text);
}

} // namespace

std::optional<Finding> refutationOf(const CheckRequest& request, const VerifyOptions& options) {
  return refutationIn(request.trace(), request, options);
}

Reduction reduceRefuted(CheckRequest request, const VerifyOptions& options,
                        const Finding& finding) {
  const CheckRequest original = request;
  Reduction result{finding, request.source.text};
  auto isAlike = [&](const std::optional<Finding>& found) {
    return found && found->group() == finding.group();
  };
  auto stillFails = [&](const std::string& text) {
    request.source.text =
        request.source.language == Source::Mlir ? withRunLine(text, original) : text;
    try {
      // Most edits lose the fault, so its own pass is asked first, and those before it only then.
      Trace trace = request.trace();
      Trace own = trace;
      std::erase_if(own.steps, [&](const Step& step) { return step.pass != finding.pass; });
      if (!isAlike(refutationIn(own, request, options))) return false;
      std::optional<Finding> first = refutationIn(trace, request, options);
      if (isAlike(first)) result = {*first, request.source.text};
      return isAlike(first);
    } catch (const UserError&) {
      return false;
    }
  };

  if (request.source.language == Source::Plumb) {
    PipelineText pipeline = PipelineText::of(original.source.text, original.schedule);
    if (stillFails(pipeline.str())) reducePipeline(pipeline, stillFails);
    return result;
  }
  if (original.passes.pipeline.empty())
    passesOfRunLine(original.source, request.passes.splitsInput);
  for (const std::string& part : request.passes.splitsInput ? splitInput(original.source.text)
                                                            : std::vector{original.source.text})
    if (stillFails(part)) {
      shrinkMlir({original.source.file, part}, stillFails);
      break;
    }
  return result;
}

} // namespace plumb::internal
