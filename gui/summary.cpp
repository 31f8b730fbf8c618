// The selected step's verdict, with its reason or its counterexample; and what went wrong, if
// anything did.

#include "gui/widgets.h"

#include <algorithm>

namespace plumb::internal {
namespace {

class Summary final : public Panel {
public:
  using Panel::Panel;

  void draw() override {
    ImGui::BeginChild("summary",
                      {0, std::clamp(height, 1.0F, ImGui::GetContentRegionAvail().y * 0.3F)});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing,
                        {ImGui::GetStyle().ItemSpacing.x, 3 * ui.theme.scale});
    uint32_t alarm = palette().verdicts.at(size_t(Verdict::Refuted));
    if (!bench.error.empty()) {
      paragraph(bench.error, alarm, ui.theme.mono);
      if (bench.step() != nullptr)
        paragraph("The steps that are shown are those of the last text that could be checked.",
                  palette().faint);
    } else if (bench.base && bench.base != bench.selected && ui.tab == Tab::Diff) {
      paragraph("Two stages are compared. Each step between them has its own verdict; b ends this.",
                palette().text);
    } else if (const InspectedStep* step = bench.step()) {
      describe(*step);
    } else if (bench.isChecking()) {
      label("Running the passes…", palette().faint);
    }
    if (!bench.inspection.compilerFailure.empty())
      paragraph("The compiler failed: " + bench.inspection.compilerFailure, alarm, ui.theme.mono);
    height = ImGui::GetCursorPosY();
    ImGui::PopStyleVar();
    ImGui::EndChild();
  }

private:
  void field(const char* name, const std::string& text) {
    if (text.empty()) return;
    label(name, palette().faint);
    ImGui::SameLine(7 * ImGui::GetFontSize());
    paragraph(text, palette().text, ui.theme.mono);
  }

  void describe(const InspectedStep& step) {
    if (!step.report) {
      label(step.pass + (bench.isChecking() ? " is waiting to be checked" : " was not checked"),
            palette().faint, ui.theme.bold);
      return;
    }
    const StepReport& report = *step.report;
    const Counterexample* example = step.counterexample();
    uint32_t colour = palette().verdicts.at(size_t(report.verdict));
    paragraph(concat(signOf(report.verdict), ' ', step.pass,
                     example != nullptr ? concat(" breaks ", step.function, " (",
                                                 nameOf(example->kind), "): ", example->message)
                     : !step.changed
                         ? " leaves " + step.function + " unchanged"
                         : concat(" on ", step.function, " is ", nameOf(report.verdict),
                                  report.verdict == Verdict::Proved
                                      ? " for all sizes and data (method: " + report.method + ")"
                                      : "")),
              colour, ui.theme.bold);
    if (example != nullptr) {
      field("expected", example->expected);
      field("actual", example->actual);
      field("input", join(step.inputs, "\n"));
    }
    field("why not proved", report.reason);
    field("for all data at", join(report.sizes, "\n"));
    field("warning", join(report.warnings, "\n"));
  }

  /// Of what it held in the last frame.
  float height = 0;
};

} // namespace

std::unique_ptr<Panel> makeSummary(Ui& ui) { return std::make_unique<Summary>(ui); }

} // namespace plumb::internal
