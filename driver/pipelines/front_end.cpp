// Plumb's own languages: pipelines, and the text of its IR.

#include "driver/pipelines/reduction.h"
#include "driver/pipelines/traces.h"
#include "driver/requests.h"
#include "ir/text/text.h"

#include <algorithm>

namespace plumb::internal {
namespace {

constexpr const char* comparison = "equiv";

Step compare(Function before, Function after, const Source& second) {
  if (auto mismatch = signatureMismatch(before, after))
    throw UserError({second.file},
                    concat("the two forms of '", before.name, "' cannot be compared: ", *mismatch));
  std::string name = before.name;
  // No compiler made the step, so no rule of one excuses overflow that only AFTER has.
  before.rules = {Overflow::Poison};
  after.rules = {Overflow::Wraps};
  return {comparison, name, Sides::of(std::move(before), std::move(after))};
}

/// A pipeline's arguments are known by name, so their order in the file does not matter. Only an
/// output that has no fellow may be renamed.
Function withParametersAsIn(const Function& model, Function function, const Source& source) {
  std::vector<Parameter> ordered;
  for (const Parameter& wanted : model.parameters) {
    auto found = std::ranges::find(function.parameters, wanted.symbol.name(),
                                   [](const Parameter& p) { return p.symbol.name(); });
    if (wanted.isWritten() && std::ranges::count_if(model.parameters, &Parameter::isWritten) == 1)
      found = std::ranges::find_if(function.parameters, &Parameter::isWritten);
    if (found == function.parameters.end())
      throw UserError({source.file}, concat("the two forms of '", model.name,
                                            "' cannot be compared: this one has no argument '",
                                            wanted.symbol.name(), "'"));
    ordered.push_back(*found);
    function.parameters.erase(found);
  }
  function.parameters.insert(function.parameters.begin(), ordered.begin(), ordered.end());
  return function;
}

Trace comparePipelines(const Source& before, const Source& after) {
  Function original = before.pipeline().algorithm;
  Function result = withParametersAsIn(original, after.pipeline().algorithm, after);
  return {{compare(std::move(original), std::move(result), after)}};
}

Trace comparePir(const Source& before, const Source& after) {
  Function original = before.wellFormedFunction();
  return {{compare(std::move(original), parseFunction(after.text, after.file), after)}};
}

Trace lowerPipeline(const CheckRequest& request) {
  return traceLowering(request.source.pipeline().scheduled(request.schedule, request.device),
                       request.bugs, "", request.added);
}

void reduce(const CheckRequest& request, const FrontEnd::StillFails& stillFails) {
  PipelineText pipeline = PipelineText::of(request.source.text, request.schedule);
  if (stillFails(pipeline.str())) reducePipeline(pipeline, stillFails);
}

/// By itself, a program can still be read and run.
Trace showPir(const Source& source) {
  auto function = std::make_shared<const Function>(source.wellFormedFunction());
  return {{{"as it is", function->name,
            Sides::unreadable("one .pir file has no pass to check; give two to compare them",
                              function, function)}}};
}

} // namespace

constinit const FrontEnd pipelineFrontEnd{
    .name = "plumb",
    .ending = ".plumb",
    .mostBytes = limits::pipelineBytes,
    .options = FrontEnd::Lowering | FrontEnd::Compiler,
    .syntax = {.hasDirectives = true},
    .dumps = &halideDumpFrontEnd,
    .trace = lowerPipeline,
    .compare = comparePipelines,
    .reduce = reduce,
};

constinit const FrontEnd pirFrontEnd{
    .name = "pir",
    .ending = ".pir",
    .recognises = [](std::string_view text) { return afterHeader(text).starts_with("pir "); },
    .syntax = {.isOwnIr = true},
    .dumps = &pirFrontEnd,
    .show = showPir,
    .compare = comparePir,
};

} // namespace plumb::internal
