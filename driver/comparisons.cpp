#include "driver/mlir_traces.h"
#include "driver/traces.h"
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

} // namespace

Trace traceComparison(const Source& before, const Source& after) {
  if (before.language != after.language || before.language == Source::Log)
    throw UserError({after.file}, concat("it is not in the same language as ", before.file,
                                         "; give two .pir, two .mlir or two .plumb files"));
  if (before.language == Source::Mlir) return traceMlirComparison(before, after);
  bool isPipeline = before.language == Source::Plumb;
  Function original = isPipeline ? before.pipeline().algorithm : before.wellFormedFunction();
  Function result = isPipeline ? withParametersAsIn(original, after.pipeline().algorithm, after)
                               : parseFunction(after.text, after.file);
  return {{compare(std::move(original), std::move(result), after)}};
}

} // namespace plumb::internal
