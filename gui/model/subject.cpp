#include "gui/model/subject.h"

#include "driver/files.h"
#include "driver/pipelines/traces.h"
#include "driver/saved_report.h"
#include "ir/limits.h"

#include <llvm/ADT/StringExtras.h>

namespace plumb::internal {
namespace {

void takeSettingsOfFinding(CheckRequest& request) {
  llvm::StringRef replay =
      llvm::StringRef(request.source.text).split('\n').second.split('\n').first;
  if (!replay.starts_with("# plumb ")) return;
  std::vector<std::string> bugs;
  llvm::StringRef flag;
  for (llvm::StringRef word : llvm::split(replay.rtrim(), ' ')) {
    if (flag == "--inject") bugs.push_back(word.str());
    // The file does not get to say which program is run.
    if (flag == "--compiler" && word == "halide" && !request.halide) request.halide.emplace();
    flag = word;
  }
  if (request.bugs.all().empty()) request.bugs = Bugs(bugs);
  llvm::StringRef heading = llvm::StringRef(request.source.text).split('\n').first;
  for (Device device : devices)
    if (!request.device && heading.contains(concat(") on ", nameOf(device), ": ")))
      request.device = device;
}

} // namespace

Subject Subject::read(const std::string& path, CheckRequest request) {
  std::string text = readFile(path, limits::reportBytes);
  if (llvm::StringRef(path).ends_with_insensitive(".json") ||
      llvm::StringRef(text).ltrim("\xEF\xBB\xBF \t\r\n").starts_with("{\"")) {
    Inspection saved = readSavedReport(text, displayName(path));
    request.source = saved.source;
    return {"", std::move(request), {}, std::move(saved)};
  }
  request.source = Source::of(path, std::move(text));
  takeSettingsOfFinding(request);
  return {path == "-" ? "" : path, std::move(request)};
}

Trace Subject::trace() const {
  if (original) return traceComparison(*original, request.source);
  const FrontEnd& frontEnd = request.frontEnd();
  return frontEnd.show != nullptr ? frontEnd.show(request.source) : request.trace();
}

std::span<const Example> examples() {
  static constexpr auto all = std::to_array<Example>({
#include "examples.inc"
  });
  return all;
}

} // namespace plumb::internal
