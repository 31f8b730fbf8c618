#include "driver/gate/baseline.h"

#include "driver/files.h"
#include "driver/json.h"

#include <set>

namespace plumb::internal {
namespace {

namespace json = llvm::json;

} // namespace

void Baseline::read(const std::string& file) {
  auto refuse = [&](const std::string& cause) {
    return UserError({displayName(file)}, "it is not a report of 'plumb gate --json': " + cause);
  };
  llvm::Expected<json::Value> document = parseJson(readFile(file, limits::reportBytes));
  if (!document) throw refuse(toString(document.takeError()));
  const json::Object* root = document->getAsObject();
  const json::Array* cases = root != nullptr ? root->getArray("cases") : nullptr;
  if (cases == nullptr) throw refuse("it has no cases");
  if (root->getInteger("format") != Report::format)
    throw refuse(concat("its format is not ", Report::format));
  for (auto [i, each] : llvm::enumerate(*cases)) {
    const json::Object* report = each.getAsObject();
    std::optional<CaseOutcome> outcome =
        report != nullptr ? CaseOutcome::of(*report) : std::nullopt;
    std::string name = outcome ? report->getString("name").value_or("").str() : "";
    if (!outcome || name.empty())
      throw refuse(concat("case ", i + 1, " lacks its name, or steps with verdicts"));
    outcome->endsAtRefutation = root->getBoolean(wholeCases) != true;
    if (byName.emplace(name, *outcome).second)
      namesByRelativeName.emplace(report->getString("relative_name").value_or(""), name);
  }
}

const CaseOutcome* Baseline::find(const GateCase& wanted) const {
  if (auto same = byName.find(jsonText(wanted.file + wanted.suffix())); same != byName.end())
    return &same->second;
  std::string relative = jsonText(wanted.relativeFile + wanted.suffix());
  return namesByRelativeName.count(relative) == 1
             ? &byName.at(namesByRelativeName.find(relative)->second)
             : nullptr;
}

std::vector<std::string> Baseline::missingFrom(std::span<const GateCase> cases) const {
  std::set<const CaseOutcome*> found;
  for (const GateCase& each : cases) found.insert(find(each));
  std::vector<std::string> names;
  for (const auto& [name, outcome] : byName)
    if (!found.contains(&outcome)) names.push_back(name);
  return names;
}

} // namespace plumb::internal
