#include "driver/inspection.h"

#include "driver/mlir_traces.h"
#include "ir/text/text.h"
#include "ir/well_formed.h"

#include <algorithm>

namespace plumb::internal {

void InspectedStep::setReport(StepReport checked) {
  report = std::move(checked);
  inputs.clear();
  for (size_t i = 0; counterexample() != nullptr && i < counterexample()->parameters.size(); ++i)
    inputs.push_back(counterexample()->describeInput(i));
}

Step InspectedStep::programs() const {
  if (before.text->empty() || after.text->empty())
    throw Unsupported("one side of the step could not be read");
  Step step;
  if (before.language == Source::Mlir) {
    step = mlirStepBetween(function, *before.text, *after.text);
  } else {
    step.before = std::make_shared<const Function>(parseFunction(*before.text, "<before>"));
    step.after = std::make_shared<const Function>(parseFunction(*after.text, "<after>"));
  }
  if (!step.before || !step.after)
    throw Unsupported(step.unsupported.empty() ? "it has an op that is not supported"
                                               : step.unsupported);
  for (const Function* side : {step.before.get(), step.after.get()})
    if (std::optional<Malformation> fault = findMalformation(*side))
      throw Unsupported(fault->message);
  if (std::optional<std::string> mismatch = signatureMismatch(*step.before, *step.after))
    throw Unsupported(*mismatch);
  return step;
}

Inspection Inspection::of(Source source, const Trace& trace) {
  Inspection inspection{std::move(source)};
  std::map<const void*, Snapshot> known;
  auto snapshotOf = [&](const Function* side, const std::string& foreign) {
    if (side == nullptr) return Snapshot{Source::Mlir, std::make_shared<std::string>(foreign)};
    auto [found, added] =
        known.try_emplace(side->origin ? static_cast<const void*>(side->origin.get()) : side);
    if (added)
      found->second = {
          side->origin ? Source::Mlir : Source::Pir,
          std::make_shared<std::string>(side->origin ? side->origin->text : print(*side))};
    return found->second;
  };
  for (const Step& step : trace.steps)
    inspection.steps.push_back({step.pass, step.function,
                                step.before != step.after || !step.unsupported.empty(),
                                snapshotOf(step.before.get(), step.beforeText),
                                snapshotOf(step.after.get(), step.afterText)});
  inspection.compilerFailure = trace.compilerFailure;
  return inspection;
}

void Inspection::complete(const Report& report) {
  for (size_t i = 0; i < steps.size(); ++i) {
    steps[i].report.reset();
    if (i < report.steps.size()) steps[i].setReport(report.steps[i]);
  }
  assumptions = report.assumptions;
  seconds = report.seconds;
}

Verdict Inspection::verdict() const {
  Verdict worst = compilerFailure.empty() && !steps.empty() ? Verdict::Proved : Verdict::Unknown;
  for (const InspectedStep& step : steps)
    worst = std::max(worst, step.report ? step.report->verdict : Verdict::Unknown);
  return worst;
}

size_t Inspection::mostTellingStep() const {
  return std::ranges::max_element(
             steps, {},
             [](const InspectedStep& step) {
               return std::pair(step.report ? step.report->verdict : Verdict::Proved, step.changed);
             }) -
         steps.begin();
}

} // namespace plumb::internal
