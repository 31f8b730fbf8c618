#include "cli/gate_reports.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace plumb::internal {
namespace {

namespace json = llvm::json;

/// GitHub takes a megabyte.
constexpr size_t mostMarkdownRows = 200;

bool hasFailed(const CaseResult& result) { return result.failure.kind != CaseFailure::None; }

std::string printable(const std::string& text) {
  std::string clean = jsonText(text);
  std::ranges::replace_if(clean, [](unsigned char c) { return c < ' '; }, ' ');
  return clean;
}

std::string xmlText(const std::string& text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(printable(text), stream);
  return escaped;
}

/// As code, in which nothing is a link, a mention or a cell's end.
std::string markdownText(const std::string& text) {
  constexpr size_t longest = 500;
  std::string escaped = "<code>";
  for (char c : printable(text.substr(0, longest)))
    escaped += llvm::StringRef("\\`*_[]<>&|~$!").contains(c) ? concat("&#", int(c), ';')
                                                             : std::string(1, c);
  return escaped + "</code>";
}

std::string totalsOf(const GateReports& reports) {
  const std::vector<CaseResult>& results = reports.results;
  std::vector<std::string> counts;
  for (std::string_view status : {"proved", "bounded", "unknown", "refuted", "refused", "crashed"})
    if (auto count = std::ranges::count(results, status, statusOf); count > 0)
      counts.push_back(concat(count, ' ', status));
  return llvm::formatv("{0} of {1} cases failed the gate ({2}); {3} from the cache, in {4:F1} s",
                       std::ranges::count_if(results, hasFailed), results.size(),
                       counts.empty() ? "none was checked" : join(counts, ", "),
                       std::ranges::count_if(results, &CaseResult::isCached), reports.seconds);
}

void addNames(json::Object& object, const CaseResult& result) {
  object["name"] = jsonText(result.name());
  object["relative_name"] = jsonText(result.checked.relativeFile + result.checked.suffix());
}

} // namespace

const char* statusOf(const CaseResult& result) {
  const CaseOutcome& outcome = result.outcome;
  if (!outcome.error.empty()) return "refused";
  return outcome.compilerFailure.empty() || outcome.verdict() == Verdict::Refuted
             ? nameOf(outcome.verdict())
             : "crashed";
}

CaseFailure::Kind GateReports::worstFailure() const {
  CaseFailure::Kind worst = CaseFailure::None;
  for (const CaseResult& result : results) worst = std::max(worst, result.failure.kind);
  return worst;
}

std::string GateReports::text() const {
  std::string text;
  for (const CaseResult& result : results)
    if (hasFailed(result))
      text +=
          concat('\n', result.name(), " fails: ", llvm::StringRef(result.failure.why).rtrim().str(),
                 "\n  ", replay(result.checked), '\n');
  return concat(text, '\n', totalsOf(*this), '\n');
}

std::string GateReports::json() const {
  json::Array cases;
  Verdict worst = results.empty() ? Verdict::Unknown : Verdict::Proved;
  for (const CaseResult& result : results) {
    json::Object report = std::move(*llvm::cantFail(json::parse(result.report)).getAsObject());
    addNames(report, result);
    report["file"] = jsonText(result.checked.file);
    if (!result.checked.schedule.empty()) report["schedule"] = result.checked.schedule;
    if (result.checked.device) report["target"] = nameOf(*result.checked.device);
    report["cached"] = result.isCached;
    report["passed"] = !hasFailed(result);
    if (hasFailed(result)) report["failure"] = jsonText(result.failure.why);
    cases.push_back(std::move(report));
    worst = std::max(worst, result.outcome.verdict());
  }
  return llvm::formatv("{0:2}\n",
                       json::Value(json::Object{{"format", Report::format},
                                                {"verdict", nameOf(worst)},
                                                {"passed", worstFailure() == CaseFailure::None},
                                                {"seconds", seconds},
                                                {"cases", std::move(cases)}}));
}

std::string GateReports::baseline() const {
  auto line = [](const CaseResult& result) {
    json::Array steps;
    for (const CaseOutcome::Doubt& step : result.outcome.doubts)
      steps.push_back(json::Object{
          {"pass", step.pass}, {"function", step.function}, {"verdict", nameOf(step.verdict)}});
    json::Object entry{{"steps", std::move(steps)}};
    addNames(entry, result);
    if (!result.outcome.error.empty()) entry["error"] = statusOf(result);
    if (!result.outcome.compilerFailure.empty()) entry["compiler_failure"] = statusOf(result);
    return llvm::formatv("{0}", json::Value(std::move(entry))).str();
  };
  return concat(R"({"format":)", Report::format, ",\"cases\":[\n", join(results, ",\n", line),
                "\n]}\n");
}

std::string GateReports::junit() const {
  auto isError = [](const CaseResult& result) {
    return result.failure.kind == CaseFailure::BadInput ||
           result.failure.kind == CaseFailure::Crashed;
  };
  auto errors = std::ranges::count_if(results, isError);
  std::string xml = llvm::formatv(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"plumb gate\" "
      "tests=\"{0}\" failures=\"{1}\" errors=\"{2}\" time=\"{3:F3}\">\n",
      results.size(), std::ranges::count_if(results, hasFailed) - errors, errors, seconds);
  for (const CaseResult& result : results) {
    xml += llvm::formatv(R"(<testcase classname="{0}" name="{1}" time="{2:F3}">)",
                         xmlText(result.checked.file), xmlText(result.name()), result.seconds);
    if (hasFailed(result))
      xml += llvm::formatv(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                           isError(result) ? "error" : "failure", statusOf(result),
                           xmlText(result.failure.why), xmlText(replay(result.checked)));
    xml += "</testcase>\n";
  }
  return xml + "</testsuite>\n</testsuites>\n";
}

std::string GateReports::markdown() const {
  std::string page =
      concat("## Plumb: the gate ", worstFailure() == CaseFailure::None ? "passed" : "failed",
             "\n\n", totalsOf(*this), ".\n");
  size_t rows = 0;
  for (const CaseResult& result : results) {
    if (!hasFailed(result) || ++rows > mostMarkdownRows) continue;
    if (rows == 1) page += "\n| case | why | to repeat it |\n|---|---|---|\n";
    page += concat("| ", markdownText(result.name()), " | ", markdownText(result.failure.why),
                   " | ", markdownText(replay(result.checked)), " |\n");
  }
  return rows > mostMarkdownRows ? concat(page, "\nAnd ", rows - mostMarkdownRows, " more.\n")
                                 : page;
}

} // namespace plumb::internal
