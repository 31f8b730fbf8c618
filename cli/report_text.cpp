#include "cli/report_text.h"

#include "driver/terminal.h"
#include "ir/error.h"

#include <llvm/Support/FormatAdapters.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <array>

namespace plumb::internal {
namespace {

constexpr size_t widestLabel = 56, mostSizes = 3;

std::string painted(Verdict verdict, bool colour) {
  constexpr std::array codes{"\x1b[32m", "\x1b[36m", "\x1b[33m", "\x1b[1;31m"};
  return colour ? concat(codes.at(size_t(verdict)), nameOf(verdict), "\x1b[0m") : nameOf(verdict);
}

std::string field(const std::string& label, const std::string& value) {
  std::string text;
  std::string lead = label;
  for (llvm::StringRef rest = value; !rest.empty(); rest = rest.split('\n').second)
    text += llvm::formatv("  {0,-18} {1}\n", std::exchange(lead, ""), rest.split('\n').first);
  return plainText(text);
}

std::string sizesOf(const StepReport& step) {
  size_t shown = step.sizes.size() <= mostSizes + 1 ? step.sizes.size() : mostSizes;
  return join(std::span(step.sizes).first(shown), "\n") +
         (shown == step.sizes.size()
              ? ""
              : concat("\nand ", step.sizes.size() - shown, " more sizes, which --json lists"));
}

std::string describe(const StepReport& step, const Counterexample& example) {
  std::string text = plainText(concat("\n", step.pass, " breaks ", step.function, " (",
                                      nameOf(example.kind), "): ", example.message, "\n"));
  text += field("expected", example.expected) + field("actual", example.actual);
  for (size_t i = 0; i < example.parameters.size(); ++i)
    text += field(i == 0 ? "input" : "", example.describeInput(i));
  return text + field(concat("before, line ", example.before.line), example.before.text) +
         field(concat("after, line ", example.after.line), example.after.text) +
         field("what to try", step.advice);
}

} // namespace

std::string reportText(const Report& report, bool colour) {
  bool severalFunctions = std::ranges::any_of(
      report.steps, [&](const StepReport& s) { return s.function != report.steps[0].function; });
  auto labelOf = [&](const StepReport& step) {
    return plainText(severalFunctions ? step.pass + " " + step.function : step.pass);
  };
  size_t width = 20;
  for (const StepReport& step : report.steps)
    width = std::clamp(labelOf(step).size(), width, widestLabel);
  std::string text;
  for (const StepReport& step : report.steps) {
    text += llvm::formatv("{0} ", llvm::fmt_align(labelOf(step), llvm::AlignStyle::Left, width));
    text += painted(step.verdict, colour) +
            std::string(9 - std::string_view(nameOf(step.verdict)).size(), ' ');
    text += step.changed ? llvm::formatv("{0,-12} {1,6:F2} s\n", step.method, step.seconds).str()
                         : "unchanged\n";
    text += field("why not proved", step.reason) + field("for all data at", sizesOf(step)) +
            field("what to try", step.verdict == Verdict::Refuted ? "" : step.advice) +
            field("warning", join(step.warnings, "\n"));
  }
  for (const StepReport& step : report.steps)
    if (step.counterexample) text += describe(step, *step.counterexample);
  if (report.verdict() != Verdict::Refuted) {
    text += "\nAssuming that:\n";
    for (const std::string& assumption : report.assumptions)
      text += "  " + plainText(assumption) + "\n";
  }
  return concat(text, '\n', painted(report.verdict(), colour),
                llvm::formatv(" in {0:F2} s\n", report.seconds).str());
}

} // namespace plumb::internal
